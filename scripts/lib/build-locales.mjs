/** Writes www/src/widget/locales from crates/widget/locales, as modules, which any bundler can split and any host serve. */
import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { listFiles, writeAtomically } from './files.mjs';
import { ROOT } from './paths.mjs';

const SOURCES = join(ROOT, 'crates', 'widget', 'locales');
const NOTICE = '// The build writes this from crates/widget/locales. Make any change there.';

/** A page shows these before the panel has loaded, so they are a small file of their own. */
const EARLY = ['launcher', 'askAboutCode', 'loadFailed', 'searchBook'];

/** @type {(name: string, source: string) => void} */
const write = (name, source) => writeAtomically(join(ROOT, 'www/src/widget/locales', name), `${NOTICE}\n${source}\n`);

export function buildLocales() {
  const tags = listFiles(SOURCES).map((file) => basename(file, '.json'));
  for (const tag of tags) {
    const labels = JSON.parse(readFileSync(join(SOURCES, `${tag}.json`), 'utf8'));
    write(`${tag}.all.ts`, `export default ${JSON.stringify(labels)} as Record<string, string>;`);
    write(
      `${tag}.ts`,
      `export const early: Record<string, string> = ${JSON.stringify(labels, EARLY)};
export const all = () => import('./${tag}.all.js');`,
    );
  }
  const entries = tags.map((tag) => `'${tag}': () => import('./${tag}.js')`);
  write('index.ts', `export default { ${entries.join(', ')} };`);
}

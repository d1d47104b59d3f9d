/** Writes the widget's labels and the search box's styles as modules, which any bundler can split and any host serve. */
import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { listFiles, writeAtomically } from './files.mjs';
import { ROOT } from './paths.mjs';

const WIDGET = join(ROOT, 'crates', 'widget');

/** A page shows these before the panel has loaded. */
const EARLY = 'launcher askAboutCode loadFailed title close question placeholder send stop loadingBook'.split(' ');
const SEARCH_FAILURE = 'error.wasm_unavailable';
/** The search box shows these, and does not load the panel for them. */
const FOR_SEARCH =
  /^(results|resultCount|noResults|askText|\w+Searches|\w+Sharing|sharingOff|searchKeys|\w+Word|moreResults|close|retry|details|error(\.(index|wasm|csp|retriever|engine).*)?)$/;

const SEARCH_STYLES = [
  join(WIDGET, 'styles/palette.css'),
  join(WIDGET, 'styles/controls.css'),
  join(ROOT, 'www/src/search/box.css'),
];

/** @type {(path: string, source: string) => void} */
const write = (path, source) =>
  writeAtomically(join(ROOT, 'www/src', path), `// scripts/lib/build-assets.mjs writes this.\n${source}\n`);

/** @type {(path: string) => Record<string, string>} */
const readLabels = (path) => JSON.parse(readFileSync(join(WIDGET, path), 'utf8'));

function writeLocales() {
  const tags = listFiles(join(WIDGET, 'locales')).map((file) => basename(file, '.json'));
  for (const tag of tags) {
    const labels = readLabels(`locales/${tag}.json`);
    write(`widget/locales/${tag}.all.ts`, `export default ${JSON.stringify(labels)} as Record<string, string>;`);
    write(
      `widget/locales/${tag}.ts`,
      `export const early: Record<string, string> = ${JSON.stringify(labels, [...EARLY, 'searchBook', SEARCH_FAILURE])};
export const all = () => import('./${tag}.all.js');`,
    );
  }
  const entries = tags.map((tag) => `'${tag}': () => import('./${tag}.js')`);
  write('widget/locales/index.ts', `export default { ${entries.join(', ')} };`);

  const english = readLabels('labels.json');
  const forSearch = Object.keys(english).filter((key) => FOR_SEARCH.test(key));
  write(
    'widget/locales/english.ts',
    `export const EARLY_LABELS = ${JSON.stringify(english, EARLY)};
export type EarlyLabel = keyof typeof EARLY_LABELS;
export const SEARCH_FAILURE = ${JSON.stringify(english[SEARCH_FAILURE])};
export const SEARCH_LABELS: Record<string, string> = ${JSON.stringify(english, forSearch)};`,
  );
}

export function buildAssets() {
  writeLocales();
  const styles = SEARCH_STYLES.map((path) => readFileSync(path, 'utf8').replace(/\/\*[^]*?\*\/|\n */g, ' ')).join('');
  write('search/styles.ts', `export default ${JSON.stringify(styles)} as string;`);
}

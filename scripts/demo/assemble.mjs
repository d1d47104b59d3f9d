/** Trunk's hook: adds the package, the index and the book's pages to the site that Trunk is staging. */
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { hasModel } from '../lib/model.mjs';
import { DEMO_DIST, DIST, MODEL, PREBUILT_INDEX, SAMPLE_BOOK } from '../lib/paths.mjs';
import { ScriptError, main, run, runScript } from '../lib/process.mjs';
import { writePages } from './pages.mjs';

await main(() => {
  const site = process.env.TRUNK_STAGING_DIR;
  if (!site) throw new ScriptError('Trunk runs this script. Use `npm start`.');

  const [dist, ...flags] = process.env.TRUNK_PROFILE === 'release' ? [DIST] : [DEMO_DIST, '--dev'];
  runScript('build', '--out', dist, ...flags);
  cpSync(dist, join(site, 'dist'), { recursive: true });

  const index = join(site, 'askbook');
  if (hasModel()) {
    run(process.execPath, [join(dist, 'cli', 'main.js'), 'index', SAMPLE_BOOK, '--out', index, '--model', MODEL]);
  } else {
    cpSync(PREBUILT_INDEX, index, { recursive: true });
  }
  writePages(site, { hasModel: hasModel() });
});

/**
 * Writes docs/reference.md from the comments of the public types and from the command's help.
 *
 *     node scripts/reference.mjs [--no-build]
 *
 * It reads www/src/protocol and runs dist/cli/main.js, so it makes the quick build first.
 */
import { parseArgs } from 'node:util';
import { writeAtomically } from './lib/files.mjs';
import { main, runScript } from './lib/process.mjs';

await main(async () => {
  const { values } = parseArgs({ options: { 'no-build': { type: 'boolean' } } });
  if (!values['no-build']) runScript('build', '--dev');
  // Imported late, since the build may have installed node_modules.
  const { REFERENCE, renderReference } = await import('./lib/reference.mjs');
  const { page, undescribed } = await renderReference();
  writeAtomically(REFERENCE, page);
  if (undescribed.length > 0) console.error(`warning: these have no description: ${undescribed.join(', ')}`);
});

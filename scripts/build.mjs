/**
 * Builds the npm package's files.
 *
 *     node scripts/build.mjs [--dev] [--out DIR] [ts|client|widget|indexer ...]
 *
 * `--dev` compiles quickly and leaves the output large. A part whose input has not changed is not built again.
 */
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { buildTypeScript } from './lib/build-ts.mjs';
import { WASM_MODULES, buildWasm } from './lib/build-wasm.mjs';
import { DIST } from './lib/paths.mjs';
import { ScriptError, main, step } from './lib/process.mjs';
import { ensurePackages } from './lib/toolchain.mjs';

const PARTS = [...Object.keys(WASM_MODULES), 'ts'];

await main(async () => {
  const { values, positionals } = parseArgs({
    options: { dev: { type: 'boolean' }, out: { type: 'string' } },
    allowPositionals: true,
  });
  const unknown = positionals.find((part) => !PARTS.includes(part));
  if (unknown) throw new ScriptError(`There is no part "${unknown}". Choose from ${PARTS.join(', ')}.`);

  ensurePackages();
  const options = { dev: values.dev ?? false, out: resolve(values.out ?? DIST) };
  for (const part of PARTS.filter((name) => positionals.length === 0 || positionals.includes(name))) {
    await step(`build ${part}`, () => (part === 'ts' ? buildTypeScript(options) : buildWasm(part, options)));
  }
});

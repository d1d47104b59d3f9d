/**
 * Builds the npm package's files.
 *
 *     node scripts/build.mjs [--dev] [--out DIR] [client|widget|search|extras|embedder|embedder_relaxed|indexer ...]
 *
 * `--dev` compiles quickly and leaves the output large. Named wasm modules are the only ones that are built.
 * Nothing is built again unless its input has changed.
 */
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { buildTypeScript } from './lib/build-ts.mjs';
import { WASM_MODULES, buildWasm, removeStaleWasm } from './lib/build-wasm.mjs';
import { buildNotices } from './lib/notices.mjs';
import { DIST } from './lib/paths.mjs';
import { ScriptError, main, step } from './lib/process.mjs';
import { ensurePackages } from './lib/toolchain.mjs';

await main(async () => {
  const { values, positionals } = parseArgs({
    options: { dev: { type: 'boolean' }, out: { type: 'string' } },
    allowPositionals: true,
  });
  const all = Object.keys(WASM_MODULES);
  const unknown = positionals.find((name) => !all.includes(name));
  if (unknown) throw new ScriptError(`There is no module "${unknown}". Choose from ${all.join(', ')}.`);

  ensurePackages();
  const options = { dev: values.dev ?? false, out: resolve(values.out ?? DIST) };
  removeStaleWasm(options.out);
  const modules = positionals.length > 0 ? positionals : all;
  await step('build wasm', () => Promise.all(modules.map((name) => buildWasm(name, options))));
  // The scripts hold the bindings, so they follow the wasm.
  await step('build ts', () => buildTypeScript(options));
  await step('build notices', () => buildNotices(options));
});

/**
 * Builds the npm package's files.
 *
 *     node scripts/build.mjs [--dev] [--out DIR] [ts|client|client_split|extras|widget|indexer|embedder|embedder_relaxed|notices ...]
 *
 * `--dev` compiles quickly and leaves the output large. A part whose input has not changed is not built again.
 */
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { buildTypeScript } from './lib/build-ts.mjs';
import { WASM_MODULES, buildWasm } from './lib/build-wasm.mjs';
import { buildNotices } from './lib/notices.mjs';
import { DIST } from './lib/paths.mjs';
import { ScriptError, main, step } from './lib/process.mjs';
import { ensurePackages } from './lib/toolchain.mjs';

/** @type {Record<string, (options: { dev: boolean, out: string }) => Promise<void>>} */
const PARTS = {
  ...Object.fromEntries(Object.keys(WASM_MODULES).map((name) => [name, buildWasm.bind(null, name)])),
  ts: buildTypeScript,
  notices: buildNotices,
};

await main(async () => {
  const { values, positionals } = parseArgs({
    options: { dev: { type: 'boolean' }, out: { type: 'string' } },
    allowPositionals: true,
  });
  const unknown = positionals.find((part) => !Object.hasOwn(PARTS, part));
  if (unknown) throw new ScriptError(`There is no part "${unknown}". Choose from ${Object.keys(PARTS).join(', ')}.`);

  ensurePackages();
  const options = { dev: values.dev ?? false, out: resolve(values.out ?? DIST) };
  for (const [part, build] of Object.entries(PARTS)) {
    // The worker's script holds the bindings, so it follows any wasm.
    if (positionals.length === 0 || positionals.includes(part) || part === 'ts')
      await step(`build ${part}`, () => build(options));
  }
});

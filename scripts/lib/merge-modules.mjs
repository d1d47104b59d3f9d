/** Joins the library's modules, so that a page with no bundler does not fetch them one import after another. */
import { rmSync, writeFileSync } from 'node:fs';
import { join, posix } from 'node:path';

/** A relative address in `new URL()` or a lazy import. */
const ADDRESS = /(?<=(?:new URL|import)\(')\.[^']+/g;

/**
 * The code of `entry` with its static imports, and the files that it took in. Lazy imports and the wasm bindings stay
 * apart, and their addresses are left as written.
 * @param {string} entry
 */
async function merged(entry) {
  const { rollup } = await import('rollup');
  const bundle = await rollup({
    input: entry,
    external: (source) => source.startsWith('../wasm/'),
    makeAbsoluteExternalsRelative: false,
    plugins: [{ name: 'keep-lazy-imports', resolveDynamicImport: () => false }],
  });
  const [chunk] = (await bundle.generate({ format: 'es' })).output;
  await bundle.close();
  return chunk;
}

/** @param {string} folder the compiled TypeScript */
export async function mergeClientModules(folder) {
  const [index, worker] = [join(folder, 'index.js'), join(folder, 'client', 'worker.js')];
  writeFileSync(worker, (await merged(worker)).code);
  const library = await merged(index);
  // What lies outside `client/`, such as the rules for options, serves the Docusaurus plugin too.
  for (const module of library.moduleIds) if (module.startsWith(join(folder, 'client'))) rmSync(module);
  // The code was written in `client/`, and finds the worker and the wasm relative to that.
  const fromTop = (/** @type {string} */ address) => `./${posix.join('client', address)}`;
  writeFileSync(index, library.code.replace(ADDRESS, fromTop));
}

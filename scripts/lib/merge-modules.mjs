/** Joins the library's modules, so that a page with no bundler does not fetch them one import after another. */
import { rmSync, writeFileSync } from 'node:fs';
import { join, posix } from 'node:path';

/** A relative address in `new URL()` or a lazy import. */
const ADDRESS = /(?<=(?:new URL|import)\(')\.[^']+/g;

/**
 * The code of `entry` with its static imports, and the files that it took in. Lazy imports stay apart, and their
 * addresses are left as written.
 * @param {string} entry
 * @param {string} bindings The folder that holds the scripts of the wasm files.
 * @param {string[]} external Imports to leave as they are.
 */
async function merged(entry, bindings, external = []) {
  const { rollup } = await import('rollup');
  const resolveId = (/** @type {string} */ source) =>
    source.startsWith('../wasm/') ? join(bindings, posix.basename(source)) : null;
  const bundle = await rollup({
    input: entry,
    external: (source) => external.includes(source),
    makeAbsoluteExternalsRelative: false,
    plugins: [{ name: 'dist-layout', resolveId, resolveDynamicImport: () => false }],
  });
  const [chunk] = (await bundle.generate({ format: 'es' })).output;
  await bundle.close();
  return chunk;
}

/**
 * @param {string} folder The compiled TypeScript.
 * @param {string} bindings As for `merged`.
 */
export async function mergeClientModules(folder, bindings) {
  const index = join(folder, 'index.js');
  // The engine is a file of its own too, for when it runs on the caller's thread.
  const entries = ['worker.js', 'any-worker.js', 'any-engine.js'].map((name) => join(folder, 'client', name));
  const scripts = await Promise.all(entries.map((entry) => merged(entry, bindings)));
  for (const module of ['engine.js', 'serve.js']) rmSync(join(folder, 'client', module));
  entries.forEach((entry, at) => writeFileSync(entry, scripts[at]?.code ?? ''));
  const withSearch = join(folder, 'widget-with-search.js');
  writeFileSync(withSearch, (await merged(withSearch, bindings)).code);
  const panel = join(folder, 'widget', 'panel.js');
  const mergedPanel = await merged(panel, bindings, ['../index.js', '../wasm/widget.js', './language.js']);
  for (const module of mergedPanel.moduleIds) rmSync(module);
  writeFileSync(panel, mergedPanel.code);
  const library = await merged(index, bindings);
  // What lies outside `client/`, such as the rules for options, serves the Docusaurus plugin too.
  for (const module of library.moduleIds) if (module.startsWith(join(folder, 'client'))) rmSync(module);
  // The code was written in `client/`, and finds the worker and the wasm relative to that.
  const fromTop = (/** @type {string} */ address) => `./${posix.join('client', address)}`;
  writeFileSync(index, library.code.replace(ADDRESS, fromTop));
}

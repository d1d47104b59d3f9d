/** Joins the modules that browsers load, so that a page with no bundler does not fetch them one import after another. */
import { rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';

/** Each becomes one file with all that it imports, but for lazy imports and the imports that are listed with it. */
const ENTRIES = {
  'index.js': [],
  'client/worker.js': [],
  'client/engine.js': [],
  'widget.js': [],
  'widget/panel.js': ['../index.js'],
  'widget/language.js': [],
  'search.js': [],
  'search/box.js': [],
  'search/worker.js': [],
  'widget-with-search.js': [],
};

/** The Docusaurus plugin imports these too. */
const SHARED = /^(options\/|protocol\/|widget\/locales\/|widget\/markdown\.js)/;

/** A relative address in `new URL()` or a lazy import. */
const ADDRESS = /(?<=(?:new URL|import)\(')\.[^']+/g;

/** @type {(from: string, to: string) => string} */
const pathFrom = (from, to) => relative(from, to).replaceAll(sep, '/');

/**
 * @param {string} entry
 * @param {string[]} external
 * @param {string} bindings The folder that holds the scripts of the wasm files.
 */
async function bundle(entry, external, bindings) {
  // Imported late, since node_modules may have been installed by this very process.
  const { rollup } = await import('rollup');
  /** @type {import('rollup').Plugin} */
  const layout = {
    name: 'dist-layout',
    resolveId: (source) => (source.startsWith('../wasm/') ? join(bindings, basename(source)) : null),
    resolveDynamicImport: () => false,
    // An address must lead to the same file from the entry's folder.
    transform: (code, module) =>
      code.replace(ADDRESS, (address) =>
        pathFrom(dirname(entry), resolve(dirname(module), address)).replace(/^(?!\.)/, './'),
      ),
  };
  const build = await rollup({ input: entry, external, makeAbsoluteExternalsRelative: false, plugins: [layout] });
  const [{ code }] = (await build.generate({ format: 'es' })).output;
  await build.close();
  return { entry, code, modules: build.watchFiles };
}

/**
 * @param {string} folder The compiled TypeScript.
 * @param {string} bindings As for `bundle`.
 */
export async function bundleEntries(folder, bindings) {
  const bundles = await Promise.all(
    Object.entries(ENTRIES).map(([entry, external]) => bundle(join(folder, entry), external, bindings)),
  );
  for (const module of bundles.flatMap(({ modules }) => modules)) {
    if (module.startsWith(folder) && !SHARED.test(pathFrom(folder, module))) rmSync(module, { force: true });
  }
  for (const { entry, code } of bundles) writeFileSync(entry, code);
}

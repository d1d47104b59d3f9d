/** Compiles www/src to plain ES modules and their declarations. Types are checked by `npm run lint`. */
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildLocales } from './build-locales.mjs';
import { buildProtocol } from './build-protocol.mjs';
import { cached, fingerprint, listFiles, publish, writeAtomically } from './files.mjs';
import { mergeClientModules } from './merge-modules.mjs';
import { minifyFile } from './minify.mjs';
import { ROOT } from './paths.mjs';
import { runPackage } from './process.mjs';

const SOURCES = join(ROOT, 'www', 'src');

/**
 * Browsers load dist/ without a bundler, and the package depends on no other, so the libraries that it uses are copied
 * into it: each file or folder to its place there.
 * @type {Record<string, Record<string, string>>}
 */
export const VENDORED = {
  temml: { 'dist/temml.mjs': 'widget/temml.js' },
  undici: { 'index.js': 'indexer/undici/index.js', lib: 'indexer/undici/lib' },
};

/** The Docusaurus plugin offers the widget's labels for translation. */
const LABELS = join(ROOT, 'crates', 'widget', 'labels.json');

/** No reader downloads these as they are, so they stay readable for the sake of stack traces. */
const SERVER_SIDE = /^(cli|docusaurus|indexer|proxy|react)\//;

/**
 * @param {boolean} dev
 * @param {string} folder
 * @param {string} bindings The built wasm's folder, whose scripts join the worker's.
 */
async function compile(dev, folder, bindings) {
  runPackage('typescript/bin/tsc', ['--project', 'tsconfig.build.json', '--outDir', folder]);
  for (const asset of listFiles(SOURCES).filter((path) => /\.(css|json)$/.test(path))) {
    writeAtomically(join(folder, asset), readFileSync(join(SOURCES, asset)));
  }
  for (const [name, places] of Object.entries(VENDORED)) {
    for (const [from, to] of Object.entries(places)) {
      cpSync(join(ROOT, 'node_modules', name, from), join(folder, to), { recursive: true });
    }
  }
  writeAtomically(join(folder, 'docusaurus', 'labels.json'), readFileSync(LABELS));
  if (dev) return;
  await mergeClientModules(folder, bindings);
  for (const path of listFiles(folder)) {
    if (path.endsWith('.js') && !SERVER_SIDE.test(path)) await minifyFile(join(folder, path));
  }
}

/** @param {{ dev: boolean, out: string }} options */
export async function buildTypeScript({ dev, out }) {
  await buildProtocol();
  buildLocales();
  const recipe = ['package-lock.json', 'tsconfig.json', 'tsconfig.build.json', 'scripts/lib'];
  const bindings = join(out, 'wasm');
  const scripts = listFiles(bindings)
    .filter((path) => path.endsWith('.js'))
    .map((path) => join(bindings, path));
  const key = fingerprint(dev, [SOURCES, LABELS, ...scripts, ...recipe.map((path) => join(ROOT, path))]);
  const built = await cached(dev ? 'ts-dev' : 'ts', key, (folder) => compile(dev, folder, bindings));
  publish(built, out, (path) => !path.startsWith('wasm/') && /\.(js|ts|css|json)$/.test(path));
}

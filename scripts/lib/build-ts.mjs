/** Compiles www/src to plain ES modules and their declarations. Types are checked by `npm run lint`. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildProtocol } from './build-protocol.mjs';
import { cached, fingerprint, listFiles, publish, writeAtomically } from './files.mjs';
import { mergeClientModules } from './merge-modules.mjs';
import { minifyFile } from './minify.mjs';
import { ROOT } from './paths.mjs';
import { runPackage } from './process.mjs';

const SOURCES = join(ROOT, 'www', 'src');

/** Browsers load dist/ without a bundler, so the libraries that it uses are copied into it. */
export const VENDORED = [{ name: 'temml', file: 'dist/temml.mjs', to: 'widget/temml.js' }];

/** The Docusaurus plugin offers the widget's labels for translation. */
const LABELS = join(ROOT, 'crates', 'widget', 'labels.json');

/** No reader downloads these, so they stay readable for the sake of stack traces. */
const SERVER_SIDE = /^(cli|docusaurus|indexer|proxy)\//;

/**
 * @param {boolean} dev
 * @param {string} folder
 */
async function compile(dev, folder) {
  runPackage('typescript/bin/tsc', ['--project', 'tsconfig.build.json', '--outDir', folder]);
  for (const asset of listFiles(SOURCES).filter((path) => /\.(css|json)$/.test(path))) {
    writeAtomically(join(folder, asset), readFileSync(join(SOURCES, asset)));
  }
  for (const { name, file, to } of VENDORED) {
    writeAtomically(join(folder, to), readFileSync(join(ROOT, 'node_modules', name, file)));
  }
  writeAtomically(join(folder, 'docusaurus', 'labels.json'), readFileSync(LABELS));
  if (dev) return;
  await mergeClientModules(folder);
  for (const path of listFiles(folder)) {
    if (path.endsWith('.js') && !SERVER_SIDE.test(path)) await minifyFile(join(folder, path));
  }
}

/** @param {{ dev: boolean, out: string }} options */
export async function buildTypeScript({ dev, out }) {
  await buildProtocol();
  const recipe = ['package-lock.json', 'tsconfig.json', 'tsconfig.build.json', 'scripts/lib'];
  const key = fingerprint(dev, [SOURCES, LABELS, ...recipe.map((path) => join(ROOT, path))]);
  const built = await cached('ts', key, (folder) => compile(dev, folder));
  publish(built, out, (path) => !path.startsWith('wasm/') && /\.(js|ts|css|json)$/.test(path));
}

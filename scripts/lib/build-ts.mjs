/** Compiles www/src to plain ES modules and their declarations. Types are checked by `npm run lint`. */
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildAssets } from './build-assets.mjs';
import { buildProtocol } from './build-protocol.mjs';
import { bundleEntries } from './bundle.mjs';
import { cached, fingerprint, listFiles, publish, writeAtomically } from './files.mjs';
import { minifyFile } from './minify.mjs';
import { ROOT } from './paths.mjs';
import { runPackage } from './process.mjs';

const SOURCES = join(ROOT, 'www', 'src');

/** Browsers load dist/ without a bundler, so the maths renderer is copied into it. */
export const TEMML = join(ROOT, 'node_modules', 'temml');

/** The Docusaurus plugin offers the widget's labels for translation. */
const LABELS = join(ROOT, 'crates', 'widget', 'labels.json');

/** No reader downloads these as they are, so they stay readable for the sake of stack traces. */
const SERVER_SIDE = /^(cli|docusaurus|indexer|mcp|proxy|react)\//;

/**
 * @param {boolean} dev
 * @param {string} folder
 * @param {string} bindings The built wasm's folder, whose scripts join the worker's.
 */
async function compile(dev, folder, bindings) {
  runPackage('typescript/bin/tsc', ['--project', 'tsconfig.build.json', '--outDir', folder]);
  cpSync(join(TEMML, 'dist/temml.mjs'), join(folder, 'widget/temml.js'));
  writeAtomically(join(folder, 'docusaurus', 'labels.json'), readFileSync(LABELS));
  await bundleEntries(folder, bindings);
  if (dev) return;
  for (const path of listFiles(folder)) {
    if (path.endsWith('.js') && !SERVER_SIDE.test(path)) await minifyFile(join(folder, path));
  }
}

/** @param {{ dev: boolean, out: string }} options */
export async function buildTypeScript({ dev, out }) {
  await buildProtocol();
  buildAssets();
  const recipe = ['package-lock.json', 'tsconfig.json', 'tsconfig.build.json', 'scripts/lib'];
  const bindings = join(out, 'wasm');
  const scripts = listFiles(bindings)
    .filter((path) => path.endsWith('.js'))
    .map((path) => join(bindings, path));
  const key = fingerprint(dev, [SOURCES, LABELS, ...scripts, ...recipe.map((path) => join(ROOT, path))]);
  const built = await cached(dev ? 'ts-dev' : 'ts', key, (folder) => compile(dev, folder, bindings));
  publish(built, out, (path) => !path.startsWith('wasm/') && /\.(js|ts|css|json)$/.test(path));
}

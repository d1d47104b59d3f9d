/** Collects the licences of the third-party code that is compiled or copied into the package. */
import { existsSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { TEMML } from './build-ts.mjs';
import { WASM_MODULES } from './build-wasm.mjs';
import { cached, fingerprint, publish } from './files.mjs';
import { ROOT } from './paths.mjs';
import { ScriptError, output } from './process.mjs';
import { WASM_TARGET, ensureRust } from './toolchain.mjs';
import { listCrates } from './workspace.mjs';

/** @typedef {{ title: string, licence: string, folder: string }} Component */

const PREFACE = `Askbook's files hold the third-party code listed here, besides Rust's standard library
(MIT OR Apache-2.0, https://github.com/rust-lang/rust). Where a component offers the MIT licence among
others, Askbook uses it under that one. Each crate is used unchanged, and Cargo fetches its source by
the name and version given.`;

/** @returns {Component[]} */
function compiledCrates() {
  const roots = Object.values(WASM_MODULES).flatMap(({ crate }) => ['--package', crate]);
  const flags = ['--target', WASM_TARGET, '--edges', 'normal,no-proc-macro', '--prefix', 'none'];
  const tree = output('cargo', ['tree', ...roots, ...flags]);
  if (!tree) throw new ScriptError('Cargo cannot list the dependencies. `cargo tree` shows why.');
  const used = new Set(tree.split('\n').map((line) => line.split(' ', 2).join(' ')));
  return listCrates(['--filter-platform', WASM_TARGET])
    .filter(({ name, version, source }) => source !== null && used.has(`${name} v${version}`))
    .map(({ name, version, license, repository, manifest_path }) => ({
      title: [name, version, repository].filter(Boolean).join(' '),
      licence: license ?? 'see below',
      folder: dirname(manifest_path),
    }));
}

/** @returns {Component} */
function temml() {
  const { version, license } = JSON.parse(readFileSync(join(TEMML, 'package.json'), 'utf8'));
  return { title: `temml ${version}`, licence: license, folder: TEMML };
}

/** @param {string} folder */
function licenceFiles(folder) {
  return readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && /^(\w+_)?(licen[sc]e|copying|copyright|notice)(?!.*\.rs$)/i.test(entry.name))
    .map((entry) => entry.name)
    .sort();
}

/** @param {Component} component */
function licenceText({ licence, folder }) {
  const files = licenceFiles(folder);
  const mit = licence.includes(' AND ') ? [] : files.filter((name) => /mit/i.test(name));
  // The fonts and tables that a crate embeds have licences of their own.
  const ofAssets = existsSync(join(folder, 'assets')) ? licenceFiles(join(folder, 'assets')) : [];
  const chosen = [...(mit.length > 0 ? mit : files), ...ofAssets.map((name) => join('assets', name))];
  const texts = chosen.map((name) => readFileSync(join(folder, name), 'utf8').trim());
  return texts.join('\n\n').replaceAll('\r', '') || 'These name their licence but ship no copy of its text.';
}

function notices() {
  /** @type {Map<string, string[]>} */
  const titlesByText = new Map();
  for (const component of [...compiledCrates(), temml()]) {
    const text = licenceText(component);
    titlesByText.set(text, [...(titlesByText.get(text) ?? []), `${component.title} (${component.licence})`]);
  }
  const sections = [...titlesByText].map(([text, titles]) => `${titles.join('\n')}\n\n${text}`);
  return `${[PREFACE, ...sections].join(`\n\n${'='.repeat(80)}\n`)}\n`;
}

/** @param {{ out: string }} options */
export async function buildNotices({ out }) {
  ensureRust();
  const inputs = ['Cargo.lock', 'package-lock.json', 'scripts/lib'].map((path) => join(ROOT, path));
  const built = await cached('notices', fingerprint(null, inputs), (folder) =>
    writeFileSync(join(folder, 'THIRD-PARTY-NOTICES.txt'), notices()),
  );
  publish(built, out, () => false);
}

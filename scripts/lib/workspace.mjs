/** What Cargo knows about the workspace's crates. */
import { dirname } from 'node:path';
import { ScriptError, output } from './process.mjs';

/**
 * @typedef {object} Crate
 * @property {string} name
 * @property {string} version
 * @property {string | null} license
 * @property {string | null} repository
 * @property {string | null} source Null for the workspace's own crates.
 * @property {string[]} authors
 * @property {string} manifest_path
 * @property {{ name: string, kind: string | null }[]} dependencies
 */

/**
 * The workspace's own crates, or those that other flags of `cargo metadata` select.
 * @returns {Crate[]}
 */
export function listCrates(flags = ['--no-deps']) {
  const metadata = output('cargo', ['metadata', '--format-version', '1', ...flags]);
  if (!metadata)
    throw new ScriptError(`Cargo cannot read the workspace. \`cargo metadata ${flags.join(' ')}\` shows why.`);
  return JSON.parse(metadata).packages;
}

/**
 * The folders of a crate and of the workspace crates that it is built from.
 * @param {string} crate
 */
export function crateFolders(crate) {
  const members = listCrates();
  const used = new Set(members.filter(({ name }) => name === crate));
  for (const member of used) {
    const names = member.dependencies.filter(({ kind }) => kind !== 'dev').map(({ name }) => name);
    for (const other of members) if (names.includes(other.name)) used.add(other);
  }
  return [...used].map((member) => dirname(member.manifest_path));
}

/** The names of the crates whose tests also run in a browser. */
export function cratesWithWasmTests() {
  return listCrates()
    .filter(({ dependencies }) => dependencies.some(({ name }) => name === 'wasm-bindgen-test'))
    .map(({ name }) => name);
}

/** Makes the copy of a wasm that engines without relaxed SIMD load. They refuse a whole module for one instruction. */
import { readFileSync, writeFileSync } from 'node:fs';
import { wasmOpt } from './wasm-opt.mjs';
import { Reader, SECTION, findSection, list, number, readSections, sized, writeSections } from './wasm-sections.mjs';

/** The export that turns the kernel on. Without it, nothing can reach the kernel. */
const SWITCH = 'useRelaxedSimd';

/**
 * Whether `body` has the bytes of an instruction from 0x100 to 0x17f after the SIMD prefix. A constant may have them too.
 * @param {Buffer} body
 */
function mayBeRelaxed(body) {
  return body.some((byte, at) => byte === 0xfd && (body[at + 1] ?? 0) >= 0x80 && body[at + 2] === 2);
}

/** @param {import('./wasm-sections.mjs').Section[]} sections */
function functionBodies(sections) {
  const reader = new Reader(findSection(sections, SECTION.code).body);
  return reader.list(() => reader.sized());
}

/**
 * Moves the wasm at `path` to `relaxedPath`, and leaves in its place one without the relaxed kernel.
 * @param {string} path
 * @param {string} relaxedPath
 */
export function splitRelaxedSimd(path, relaxedPath) {
  // Both are written by the same tool, so that their functions can be compared.
  wasmOpt(path, ['--debuginfo', '--quiet'], relaxedPath);
  wasmOpt(path, ['--debuginfo', '--remove-relaxed-simd']);
  const sections = readSections(readFileSync(path));
  const [before, after] = [functionBodies(readSections(readFileSync(relaxedPath))), functionBodies(sections)];
  // A change alone proves nothing, since the tool also retypes endless loops.
  const cut = before.filter((body, index) => !after[index]?.equals(body) && mayBeRelaxed(body)).length;
  // LLVM allows an instruction everywhere once one function does. Any but the kernel would now trap.
  if (cut !== 1) throw new Error(`${cut} functions use relaxed SIMD, where only the encoder's kernel should.`);

  const section = findSection(sections, SECTION.exports);
  const reader = new Reader(section.body);
  const entries = reader.list(() => ({ name: reader.sized(), kind: reader.number(), index: reader.number() }));
  const kept = entries.filter(({ name }) => name.toString() !== SWITCH);
  if (kept.length === entries.length) throw new Error(`The wasm does not export ${SWITCH}.`);
  section.body = list(kept.map(({ name, kind, index }) => [sized(name), number(kind), number(index)]));
  writeFileSync(path, writeSections(sections));
}

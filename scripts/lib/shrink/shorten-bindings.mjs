/** Shortens the names that join a wasm to its JavaScript. Each ends in a hash, which gzip cannot shrink. */
import { createHash } from 'node:crypto';
import { Reader, SECTION, findSection, list, number, readSections, sized, writeSections } from './wasm-sections.mjs';

const HASHED_NAME = /\b\w+[0-9a-f]{16}\b/g;
const BINDINGS_MODULE = /\.\/\w+_bg\.js/g;
const FUNCTION = 0;

/**
 * Renames alike in both. The hashes kept a stale copy of one from linking with the other, so a single hash, in the
 * name of the imported module, now does that.
 * @param {Buffer} wasm
 * @param {string} script as wasm-bindgen wrote it
 */
export function shortenBindings(wasm, script) {
  /** @type {Map<string, string>} */
  const short = new Map();
  const shortened = (/** @type {string} */ name) => {
    if (!short.has(name)) short.set(name, `$${short.size.toString(36)}`);
    return /** @type {string} */ (short.get(name));
  };
  const version = createHash('sha256').update(script).digest('hex').slice(0, 8);
  const rename = (/** @type {Buffer | string} */ text) =>
    text.toString().replace(HASHED_NAME, shortened).replace(BINDINGS_MODULE, version);

  const sections = readSections(wasm);
  const rewrite = (/** @type {number} */ id, /** @type {number} */ names) => {
    const section = findSection(sections, id);
    const reader = new Reader(section.body);
    const entry = () => {
      const renamed = Array.from({ length: names }, () => sized(rename(reader.sized())));
      const kind = reader.number();
      if (id === SECTION.imports && kind !== FUNCTION) throw new Error('The wasm imports more than functions.');
      return [...renamed, number(kind), number(reader.number())];
    };
    section.body = list(reader.list(entry));
  };
  // An import is named by its module and its field, and an export by its field alone.
  rewrite(SECTION.imports, 2);
  rewrite(SECTION.exports, 1);
  return { wasm: writeSections(sections), script: rename(script) };
}

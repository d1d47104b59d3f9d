/** The build's own rewriting of wasm files, on modules small enough to write by hand. */
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { splitRelaxedSimd } from '../../scripts/lib/shrink/relaxed-simd.mjs';
import { shortenBindings } from '../../scripts/lib/shrink/shorten-bindings.mjs';
import { SECTION, list, number, sized, writeSections } from '../../scripts/lib/shrink/wasm-sections.mjs';
import { tempFolder } from '../support/books.mjs';

const [TYPES, FUNCTIONS] = [1, 3];
const RETURNS_NUMBER = [Buffer.of(96, 0, 1, 127)];
const CALL_FIRST = [16, 0];
const SEVEN = [65, 7];
const ZEROS = [65, 0, 253, 15];
/** The first lane of `i8x16.relaxed_swizzle`. */
const RELAXED = [...ZEROS, ...ZEROS, 253, 128, 2, 253, 27, 0];

/** A module that exports the instructions in `bodies` by name. Every function returns a number. */
function assemble(bodies, imports = []) {
  const entries = Object.entries(bodies);
  return writeSections([
    { id: TYPES, body: list([RETURNS_NUMBER]) },
    { id: SECTION.imports, body: list(imports.map((name) => [sized('./a_bg.js'), sized(name), Buffer.of(0, 0)])) },
    { id: FUNCTIONS, body: list(entries.map(() => [number(0)])) },
    { id: SECTION.exports, body: list(entries.map(([name], at) => [sized(name), Buffer.of(0, imports.length + at)])) },
    { id: SECTION.code, body: list(entries.map(([, code]) => [sized(Buffer.of(0, ...code, 11))])) },
  ]);
}

/** A shortened wasm whose `answer` calls the one function that its script provides. */
function release(hash) {
  const name = `__wbg_get_${hash}`;
  return shortenBindings(assemble({ answer: CALL_FIRST }, [name]), `return { './a_bg.js': { ${name}: () => 42 } };`);
}

function link({ wasm, script }) {
  return new WebAssembly.Instance(new WebAssembly.Module(wasm), new Function(script)()).exports;
}

test('shortened bindings link with their own wasm, and not with that of another build', () => {
  const [older, newer] = [release('0123456789abcdef'), release('fedcba9876543210')];
  assert.doesNotMatch(older.script + older.wasm.toString('latin1'), /0123456789abcdef/);
  assert.equal(link(older).answer(), 42);
  assert.throws(() => link({ wasm: newer.wasm, script: older.script }), TypeError);
});

function split(bodies) {
  const folder = tempFolder();
  const paths = ['plain.wasm', 'relaxed.wasm'].map((name) => join(folder, name));
  writeFileSync(paths[0], assemble(bodies));
  splitRelaxedSimd(...paths);
  return paths.map((path) => readFileSync(path));
}

test('the plain wasm has neither the relaxed kernel nor its switch', () => {
  const [plain, relaxed] = split({ useRelaxedSimd: SEVEN, kernel: RELAXED, other: SEVEN });
  assert.ok(relaxed.includes(Buffer.from(RELAXED)) && relaxed.includes('useRelaxedSimd'));
  const exports = link({ wasm: plain, script: '' });
  assert.deepEqual(Object.keys(exports), ['kernel', 'other']);
  assert.equal(exports.other(), 7);
  assert.throws(exports.kernel, WebAssembly.RuntimeError);
});

test('unoptimised code, which Binaryen retypes, is not taken for relaxed SIMD', () => {
  const endlessLoop = [3, 127, 12, 0, 11];
  const [plain] = split({ useRelaxedSimd: SEVEN, kernel: RELAXED, other: endlessLoop });
  assert.deepEqual(Object.keys(link({ wasm: plain, script: '' })), ['kernel', 'other']);
});

test('relaxed SIMD outside the kernel fails the build', () => {
  assert.throws(() => split({ useRelaxedSimd: SEVEN, kernel: RELAXED, other: RELAXED }), /2 functions use relaxed/);
});

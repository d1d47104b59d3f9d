/** Makes a wasm that readers download as small as it can be once gzipped. */
import { readFileSync, writeFileSync } from 'node:fs';
import { namesInSimilarityOrder } from './order-functions.mjs';
import { shortenBindings } from './shorten-bindings.mjs';
import { wasmOpt } from './wasm-opt.mjs';
import { readSections, writeSections } from './wasm-sections.mjs';

/** Plain -Oz shortens the file but makes it compress worse. These flags keep like code alike. */
const OPTIMIZE = [
  '--one-caller-inline-max-function-size=40',
  '--skip-pass=memory-packing',
  '--skip-pass=reorder-functions',
  // Rust puts the end of its stack there, so constant offsets can be folded into loads.
  '--low-memory-unused',
  '-Oz',
];

/**
 * Rewrites a wasm and its bindings in place.
 * @param {string} wasmPath
 * @param {string} scriptPath
 */
export function shrinkWasm(wasmPath, scriptPath) {
  wasmOpt(wasmPath, OPTIMIZE);
  const { wasm, script } = shortenBindings(readFileSync(wasmPath), readFileSync(scriptPath, 'utf8'));
  const sections = readSections(wasm);
  writeFileSync(scriptPath, script);
  writeFileSync(wasmPath, writeSections([...sections, namesInSimilarityOrder(sections)]));
  wasmOpt(wasmPath, ['--reorder-functions-by-name', '--strip-debug', '--strip-target-features']);
}

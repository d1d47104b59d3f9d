/** Runs Binaryen's optimiser. */
import { runPackage } from '../process.mjs';

/** What rustc turns on for the target, plus what our kernels use. Naming them keeps out newer instructions. */
const FEATURES = [
  'bulk-memory',
  'multivalue',
  'mutable-globals',
  'nontrapping-float-to-int',
  'reference-types',
  'relaxed-simd',
  'sign-ext',
  'simd',
];

/**
 * @param {string} path
 * @param {string[]} flags
 */
export function wasmOpt(path, flags, output = path) {
  const features = FEATURES.map((feature) => `--enable-${feature}`);
  runPackage('binaryen/bin/wasm-opt', [path, '--output', output, ...flags, ...features]);
}

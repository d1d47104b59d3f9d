/** What the built wasm files ask of an engine. */
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { test } from 'node:test';
import { DIST, ROOT } from '../support/books.mjs';

function features(file) {
  const tool = join(ROOT, 'node_modules/binaryen/bin/wasm-opt');
  // It validates the code against these too.
  return execFileSync(process.execPath, [tool, join(DIST, 'wasm', file), '--print-features', '--quiet']).toString();
}

test('only the relaxed copy of the client needs relaxed SIMD', () => {
  assert.doesNotMatch(features('client_bg.wasm'), /relaxed-simd/);
  assert.match(features('client_relaxed.wasm'), /relaxed-simd/);
});

/** What the built wasm files ask of an engine. */
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { test } from 'node:test';
import { DIST, ROOT, sampleIndex } from '../support/books.mjs';

function features(file) {
  const tool = join(ROOT, 'node_modules/binaryen/bin/wasm-opt');
  // It validates the code against these too.
  return execFileSync(process.execPath, [tool, join(DIST, 'wasm', file), '--print-features', '--quiet']).toString();
}

test('only the split client needs relaxed SIMD', () => {
  assert.doesNotMatch(features('client_bg.wasm'), /relaxed-simd/);
  assert.match(features('client_split_bg.wasm'), /relaxed-simd/);
});

test('each file that a release told programs to host still works alone', async () => {
  const index = await sampleIndex({ model: 'none' });
  for (const file of ['client_bg.wasm', 'client_relaxed.wasm']) {
    const script = `
      import { readFileSync } from 'node:fs';
      import { openBook } from 'askbook';
      const book = await openBook({ index: process.argv[1], wasm: readFileSync(process.argv[2]) });
      console.log((await book.ask('Summarise chapter 3')).state);`;
    const args = ['--input-type=module', '-e', script, index, join(DIST, 'wasm', file)];
    assert.equal(execFileSync(process.execPath, args, { cwd: ROOT }).toString(), 'completed\n');
  }
});

/** What the built wasm files ask of an engine. */
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { test } from 'node:test';
import { DIST, ROOT, sampleIndex } from '../support/books.mjs';

/** What the oldest supported browsers have. */
const BASELINE = ['bulk-memory', 'multivalue', 'nontrapping-float-to-int', 'reference-types', 'simd'];

function isValidWith(features, file) {
  const tool = join(ROOT, 'node_modules/binaryen/bin/wasm-opt');
  const flags = features.map((feature) => `--enable-${feature}`);
  return spawnSync(process.execPath, [tool, join(DIST, 'wasm', file), ...flags], { stdio: 'ignore' }).status === 0;
}

test('only the split client needs relaxed SIMD', () => {
  assert.ok(isValidWith(BASELINE, 'client_bg.wasm'));
  assert.ok(!isValidWith(BASELINE, 'client_split_bg.wasm'));
  assert.ok(isValidWith([...BASELINE, 'relaxed-simd'], 'client_split_bg.wasm'));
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

/** The built wasm files, as a program hosts them. */
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { DIST, ROOT, sampleIndex, tempFolder } from '../support/books.mjs';

test('a program may host the files that the docs name, and give them to their options', async () => {
  const script = `
    import { readFileSync } from 'node:fs';
    import { openBook } from 'askbook';
    const [wasm, embedderWasm] = process.argv.slice(2).map((path) => readFileSync(path));
    const book = await openBook({ index: process.argv[1], wasm, embedderWasm });
    await book.loadEncoder();
    console.log((await book.ask('What is a lidar?')).retrieval);`;
  // Only the copy's scripts are there, so no wasm can come from its default place.
  const copy = tempFolder({ 'package.json': readFileSync(join(ROOT, 'package.json')) });
  cpSync(DIST, join(copy, 'dist'), { recursive: true, filter: (path) => !path.endsWith('.wasm') });
  const files = ['client_bg.wasm', 'embedder_bg.wasm'].map((file) => join(DIST, 'wasm', file));
  const args = ['--input-type=module', '-e', script, await sampleIndex(), ...files];
  assert.equal(execFileSync(process.execPath, args, { cwd: copy }).toString(), 'hybrid\n');
});

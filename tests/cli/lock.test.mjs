/** Builds into one folder take turns. */
import assert from 'node:assert/strict';
import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { join } from 'node:path';
import { test } from 'node:test';
import { tempFolder } from '../support/books.mjs';
import { BOOK, forBoth, native, npm, numberedBook } from './commands.mjs';

const NO_MODEL = ['--model', 'none'];
const claimsIn = (folder) => readdirSync(folder).filter((name) => name.startsWith('.askbook-lock-'));

test('builds of different books at once leave one whole index', async () => {
  const books = [300, 301, 302].map((count) => tempFolder(numberedBook(count)));
  const out = tempFolder();
  for (let round = 0; round < 15; round++) {
    await Promise.all(books.map((book, n) => (n + round ? native : npm).index(book, NO_MODEL, { out })));
    assert.ok((await native.json(['inspect', out])).passages >= 300);
    assert.deepEqual(claimsIn(out), []);
  }
});

forBoth((askbook) => {
  test('a build writes nothing while another holds the folder', async () => {
    const out = tempFolder();
    const claim = join(out, '.askbook-lock-other');
    writeFileSync(claim, '0');
    const { done } = askbook.start(['index', tempFolder(BOOK), '--out', out, ...NO_MODEL]);
    for (let beat = 1; beat <= 8; beat++) {
      await sleep(250);
      writeFileSync(claim, `${beat}`);
    }
    assert.deepEqual(readdirSync(out), claimsIn(out));
    rmSync(claim);
    assert.equal((await done).code, 0);
  });
});

test('the claim of a build that was killed is cleared', async () => {
  const out = tempFolder({ '.askbook-lock-killed': '0' });
  await native.index(BOOK, NO_MODEL, { out });
  assert.deepEqual(claimsIn(out), []);
});

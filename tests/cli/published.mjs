/** Checks what an index gives away. In these books, all that must stay private speaks of a walrus. */
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { native } from './commands.mjs';

/** Indexes a book, finds no walrus anywhere in the index, and gives its paths and what the summary left out. */
export async function publish(book, flags = [], { askbook = native, ...options } = {}) {
  const { out, stderr } = await askbook.index(book, ['--model', 'none', ...flags], options);
  const [passages, outline, { hits }] = await Promise.all([
    native.passages(out),
    native.json(['inspect', out, '--outline']),
    native.json(['search', out, 'walrus']),
  ]);
  const manifest = readFileSync(join(out, 'manifest.json'), 'utf8');
  assert.doesNotMatch(JSON.stringify([passages, outline, manifest]), /walrus/i);
  assert.deepEqual(hits, []);
  /** The names on the summary's line for a reason. */
  const leftOut = (reason) =>
    new RegExp(`left out [^:]*${reason}[^:]*: ([^;\\n]*)`).exec(stderr)?.[1].split(', ') ?? [];
  return { out, stderr, passages, leftOut, paths: [...new Set(passages.map(({ path }) => path))] };
}

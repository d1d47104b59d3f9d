/** Books and indexes for tests, made by the native command. */
import { execFile } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { cached, fingerprint, writeAtomically } from '../../scripts/lib/files.mjs';
import { ASKBOOK, MODEL, SAMPLE_BOOK } from '../../scripts/lib/paths.mjs';

export { ASKBOOK, DIST, EVAL_SETS, MODEL, ROOT, SAMPLE_BOOK } from '../../scripts/lib/paths.mjs';

let scratch;

/** A new folder holding `files`, given as `{ 'a/b.md': content }`. It is removed when the process ends. */
export function tempFolder(files = {}) {
  if (!scratch) {
    scratch = mkdtempSync(join(tmpdir(), 'askbook-test-'));
    process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));
  }
  const folder = mkdtempSync(join(scratch, 'folder-'));
  for (const [path, content] of Object.entries(files)) writeAtomically(join(folder, path), content);
  return folder;
}

function command() {
  if (!existsSync(ASKBOOK)) throw new Error(`${ASKBOOK} is missing. Run \`cargo build -p askbook\`.`);
  return ASKBOOK;
}

/** Runs the native command. It resolves to `{ stdout, stderr }`, or rejects with those and `code`. */
export function askbook(args, options) {
  return promisify(execFile)(command(), args, { maxBuffer: 1 << 28, ...options });
}

/**
 * Indexes a folder, or files as `tempFolder` takes them, and resolves to the index's folder.
 * It holds keywords alone unless `model` is given, such as `MODEL`.
 */
export async function buildIndex(book, { model = 'none', args = [], out = tempFolder() } = {}) {
  await askbook(['index', typeof book === 'string' ? book : tempFolder(book), '--out', out, '--model', model, ...args]);
  return out;
}

/** Like `buildIndex` on a folder, but kept between tests and runs. Do not change what it holds. */
export function sharedIndex(folder, { model = MODEL, args = [] } = {}) {
  const key = fingerprint([model, args, statSync(command()).mtimeMs], [folder]);
  return cached('test-index', key, (out) => buildIndex(folder, { model, args, out }));
}

/** The sample book's index: hybrid, or keywords alone with `{ model: 'none' }`. */
export function sampleIndex(options) {
  return sharedIndex(SAMPLE_BOOK, options);
}

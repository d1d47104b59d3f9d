/** Listing, hashing, caching and publishing folders of files. */
import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { TARGET } from './paths.mjs';

/**
 * The files under a folder, sorted, as relative paths with `/`. A missing folder has none.
 * @param {string} folder
 * @returns {string[]}
 */
export function listFiles(folder) {
  if (!fs.existsSync(folder)) return [];
  return fs
    .readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.name !== 'node_modules')
    .flatMap((entry) =>
      entry.isDirectory() ? listFiles(join(folder, entry.name)).map((path) => `${entry.name}/${path}`) : [entry.name],
    )
    .sort();
}

/**
 * A key that changes with any of the settings, or with the content of any of the files and folders.
 * It does not depend on where the checkout is.
 * @param {unknown} settings
 * @param {string[]} paths
 */
export function fingerprint(settings, paths) {
  const hash = createHash('sha256').update(JSON.stringify(settings));
  for (const path of paths) {
    const files = fs.statSync(path).isDirectory() ? listFiles(path).map((name) => join(path, name)) : [path];
    for (const file of files) {
      const bytes = fs.readFileSync(file);
      hash.update(`${relative(path, file).replaceAll(sep, '/')}\0${bytes.length}\0`).update(bytes);
    }
  }
  return hash.digest('hex').slice(0, 16);
}

/** Another process may still be reading an older result. */
const KEEP_OLD_RESULTS_MS = 30 * 60_000;

/**
 * The folder that `make` fills for this key. It runs only if no such folder is kept.
 * @param {string} name
 * @param {string} key
 * @param {(folder: string) => unknown} make
 */
export async function cached(name, key, make) {
  const shelf = join(TARGET, 'askbook-cache', name);
  const folder = join(shelf, key);
  if (fs.existsSync(folder)) {
    fs.utimesSync(folder, new Date(), new Date());
    return folder;
  }
  fs.mkdirSync(shelf, { recursive: true });
  for (const old of fs.readdirSync(shelf).map((entry) => join(shelf, entry))) {
    const usedAt = fs.statSync(old, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (Date.now() - usedAt > KEEP_OLD_RESULTS_MS) fs.rmSync(old, { recursive: true, force: true });
  }
  const draft = fs.mkdtempSync(`${folder}-draft-`);
  try {
    await make(draft);
    fs.renameSync(draft, folder);
  } catch (error) {
    fs.rmSync(draft, { recursive: true, force: true });
    // Two processes may make the same result at once; either copy will do.
    if (!fs.existsSync(folder)) throw error;
  }
  return folder;
}

/**
 * Replaces a file in one step, so that no reader sees half of it. An equal file is left alone.
 * @param {string} path
 * @param {string | Uint8Array} content
 */
export function writeAtomically(path, content) {
  const bytes = Buffer.from(content);
  if (fs.existsSync(path) && fs.readFileSync(path).equals(bytes)) return;
  fs.mkdirSync(dirname(path), { recursive: true });
  const draft = `${path}.${process.pid}.tmp`;
  fs.writeFileSync(draft, bytes, { mode: bytes.subarray(0, 2).toString() === '#!' ? 0o755 : 0o644 });
  fs.renameSync(draft, path);
}

/**
 * Copies a folder's files into another, then removes those that `isStale` picks among the rest.
 * @param {string} from
 * @param {string} to
 * @param {(path: string) => boolean} isStale
 */
export function publish(from, to, isStale) {
  const files = new Set(listFiles(from));
  for (const path of files) writeAtomically(join(to, path), fs.readFileSync(join(from, path)));
  for (const path of listFiles(to)) {
    if (!files.has(path) && isStale(path)) fs.rmSync(join(to, path), { force: true });
  }
}

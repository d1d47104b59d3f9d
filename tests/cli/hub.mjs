/** A stand-in for Hugging Face on loopback. */
import { MODEL, tempFolder } from '../support/books.mjs';
import { serve } from '../support/server.mjs';
import { BOOK } from './commands.mjs';

export const DEFAULT = '/sentence-transformers/all-MiniLM-L6-v2/resolve/main/';
export const OTHER = '/acme/small/resolve/v2/';
export const REMEDIES = [/--model FOLDER/, /--model none/];

/** A hub, and the environment that points an empty cache at it. */
export async function startHub(t) {
  const hub = await serve({ [DEFAULT]: MODEL, [OTHER]: MODEL });
  t.after(() => hub.close());
  return { hub, env: { HF_ENDPOINT: hub.url, ASKBOOK_CACHE_DIR: tempFolder() } };
}

export const indexArgs = () => ['index', tempFolder(BOOK), '--out', tempFolder()];

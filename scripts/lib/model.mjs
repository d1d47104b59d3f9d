/** Downloads the embedding model that the tests and the demo use. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { writeAtomically } from './files.mjs';
import { MODEL } from './paths.mjs';
import { ScriptError } from './process.mjs';

const NAME = 'sentence-transformers/all-MiniLM-L6-v2';
const FILES = [
  'config.json',
  'modules.json',
  'sentence_bert_config.json',
  'tokenizer.json',
  'tokenizer_config.json',
  '1_Pooling/config.json',
  'model.safetensors',
];
const TIMEOUT_MS = 15 * 60_000;

/**
 * Fetches whichever of a model's files are missing from a folder.
 * @param {string} name
 * @param {string[]} files
 * @param {string} folder
 */
export async function downloadModel(name, files, folder) {
  const hub = (process.env.HF_ENDPOINT || 'https://huggingface.co').replace(/\/$/, '');
  for (const file of files.filter((path) => !existsSync(join(folder, path)))) {
    const url = `${hub}/${name}/resolve/main/${file}`;
    console.error(`Downloading ${url}`);
    try {
      const response = await fetch(url, { signal: AbortSignal.timeout(TIMEOUT_MS) });
      if (!response.ok) throw new Error(`HTTP ${response.status}`);
      // A captive portal answers everything with its own page, which must not be kept as the model.
      if (response.headers.get('content-type')?.startsWith('text/html')) throw new Error('it is an HTML page');
      writeAtomically(join(folder, file), new Uint8Array(await response.arrayBuffer()));
    } catch (error) {
      const cause = /** @type {Error} */ (error).message;
      throw new ScriptError(
        `Cannot download ${url} (${cause}). Set HF_ENDPOINT to a mirror, or put ${files.join(', ')} in ${folder}.`,
      );
    }
  }
}

export const ensureModel = () => downloadModel(NAME, FILES, MODEL);

export const hasModel = () => FILES.every((path) => existsSync(join(MODEL, path)));

/** all-MiniLM-L6-v2 on onnxruntime in Node: the peer for indexing, and the source of the peers' vectors. */
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { appendFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { Tokenizer } from '@huggingface/tokenizers';
import { downloadModel } from '../../../scripts/lib/model.mjs';
import { MODEL } from '../../../scripts/lib/paths.mjs';
import { DIMENSIONS, tokenize } from '../pages/minilm.js';
import { ONNX_FOLDER, VECTOR_CACHE } from './paths.mjs';

export const F32_MODEL = join(ONNX_FOLDER, 'onnx/model.onnx');
export const INT8_MODEL = join(ONNX_FOLDER, 'onnx/model_quantized.onnx');

await downloadModel('Xenova/all-MiniLM-L6-v2', ['onnx/model.onnx', 'onnx/model_quantized.onnx'], ONNX_FOLDER);

const readJson = (name) => JSON.parse(readFileSync(join(MODEL, name), 'utf8'));
const tokenizer = new Tokenizer(readJson('tokenizer.json'), readJson('tokenizer_config.json'));

export const tokenIds = (text) => tokenize(tokenizer, text);
export const uncutTokenCount = (text) => tokenizer.encode(text).ids.length;

/** Embeds lists of token ids, with a session on each core: more work a second than one session on all. */
export async function embedOnAllCores(inputs, model = F32_MODEL) {
  const vectors = new Float32Array(new SharedArrayBuffer(4 * DIMENSIONS * inputs.length));
  const workerData = { model, inputs, vectors, next: new Int32Array(new SharedArrayBuffer(4)) };
  const work = () => once(new Worker(new URL('./onnx-worker.mjs', import.meta.url), { workerData }), 'exit');
  await Promise.all(Array.from({ length: availableParallelism() }, work));
  return inputs.map((_, index) => vectors.slice(index * DIMENSIONS, (index + 1) * DIMENSIONS));
}

const KEY_BYTES = 32;
const RECORD_BYTES = KEY_BYTES + 4 * DIMENSIONS;
const TEXTS_BETWEEN_SAVES = 500;

/** The f32 vector of each text. They are kept on disk, as records of the text's hash and its vector. */
export async function cachedVectors(texts) {
  const file = join(VECTOR_CACHE, 'vectors.bin');
  const records = existsSync(file) ? readFileSync(file) : Buffer.alloc(0);
  const known = new Map();
  for (let at = 0; at + RECORD_BYTES <= records.length; at += RECORD_BYTES) {
    const vector = new Float32Array(Uint8Array.from(records.subarray(at + KEY_BYTES, at + RECORD_BYTES)).buffer);
    known.set(records.toString('hex', at, at + KEY_BYTES), vector);
  }
  const keyOf = (text) => createHash('sha256').update(text).digest('hex');
  const missing = [...new Set(texts)].filter((text) => !known.has(keyOf(text)));
  mkdirSync(VECTOR_CACHE, { recursive: true });
  while (missing.length > 0) {
    console.error(`Embedding ${missing.length} more texts for the peers`);
    const batch = missing.splice(0, TEXTS_BETWEEN_SAVES);
    for (const [index, vector] of (await embedOnAllCores(batch.map(tokenIds))).entries()) {
      const key = keyOf(batch[index]);
      known.set(key, vector);
      appendFileSync(file, Buffer.concat([Buffer.from(key, 'hex'), new Uint8Array(vector.buffer)]));
    }
  }
  return texts.map((text) => known.get(keyOf(text)));
}

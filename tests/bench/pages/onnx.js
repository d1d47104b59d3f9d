/** onnxruntime-web on one thread with the int8 model. Alone, it ranks by an exact scan of f32 vectors. */
import { Tokenizer } from '@huggingface/tokenizers';
import * as ort from 'onnxruntime-web/wasm';
import { DIMENSIONS, embed, tokenize } from './minilm.js';
import { PEER_HITS } from './shared.js';

/** Keeps the model in Cache Storage, as Transformers.js does. */
async function cached(url) {
  const cache = await caches.open('onnx');
  if (!(await cache.match(url))) await cache.add(url);
  return cache.match(url);
}

/** Resolves to a function from text to its vector. */
export async function openEncoder() {
  ort.env.wasm.numThreads = 1;
  ort.env.wasm.wasmPaths = { wasm: '/onnxruntime/ort-wasm-simd-threaded.wasm' };
  const json = async (name) => (await cached(`/tokenizer/${name}.json`)).json();
  const model = async () => new Uint8Array(await (await cached('/onnx-model/onnx/model_quantized.onnx')).arrayBuffer());
  const [tokenizer, session] = await Promise.all([
    Promise.all([json('tokenizer'), json('tokenizer_config')]).then((files) => new Tokenizer(...files)),
    model().then((bytes) => ort.InferenceSession.create(bytes)),
  ]);
  return (text) => embed(ort, session, tokenize(tokenizer, text));
}

export async function open() {
  const [encode, file] = await Promise.all([openEncoder(), fetch('/peers/vectors.bin')]);
  const vectors = new Float32Array(await file.arrayBuffer());
  return async (question) => {
    const vector = await encode(question);
    const scores = new Float32Array(vectors.length / DIMENSIONS);
    for (let row = 0; row < scores.length; row++) {
      let total = 0;
      for (let index = 0; index < DIMENSIONS; index++) total += vectors[row * DIMENSIONS + index] * vector[index];
      scores[row] = total;
    }
    return [...scores.keys()].sort((a, b) => scores[b] - scores[a]).slice(0, PEER_HITS);
  };
}

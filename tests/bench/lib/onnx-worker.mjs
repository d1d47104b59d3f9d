/** One thread of `embedOnAllCores`. */
import { workerData } from 'node:worker_threads';
import ort from 'onnxruntime-node';
import { DIMENSIONS, embed } from '../pages/minilm.js';

const { model, inputs, vectors, next } = workerData;
const session = await ort.InferenceSession.create(model, { intraOpNumThreads: 1 });
for (let index; (index = Atomics.add(next, 0, 1)) < inputs.length;) {
  vectors.set(await embed(ort, session, inputs[index]), index * DIMENSIONS);
}
await session.release();

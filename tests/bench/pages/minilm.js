/** Runs all-MiniLM-L6-v2 on either build of onnxruntime, as sentence-transformers does. */

export const DIMENSIONS = 384;
const WINDOW = 256;

/** The ids of `text`, cut to the model's window. */
export function tokenize(tokenizer, text) {
  const { ids } = tokenizer.encode(text);
  return ids.length <= WINDOW ? ids : [...ids.slice(0, WINDOW - 1), ids.at(-1)];
}

/** The mean of the tokens' states, as a unit vector. */
export async function embed(ort, session, ids) {
  const tensor = (values) => new ort.Tensor('int64', BigInt64Array.from(values, BigInt), [1, ids.length]);
  const { last_hidden_state: states } = await session.run({
    input_ids: tensor(ids),
    attention_mask: tensor(ids.map(() => 1)),
    token_type_ids: tensor(ids.map(() => 0)),
  });
  const { data } = states;
  const vector = new Float32Array(DIMENSIONS);
  for (let index = 0; index < data.length; index++) vector[index % DIMENSIONS] += data[index];
  const length = Math.hypot(...vector);
  return vector.map((value) => value / length);
}

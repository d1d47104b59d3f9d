/** Indexes of the public question sets in `../shared/eval`. */
import { join } from 'node:path';
import { EVAL_SETS, sharedIndex } from '../support/books.mjs';

/** The folder of the index of a set such as `ray-docs`, built with the default options and kept between runs. */
export function evalIndex(name, options) {
  return sharedIndex(join(EVAL_SETS, name, 'docs'), options);
}

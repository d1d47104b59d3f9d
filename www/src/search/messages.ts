/** The messages between the search box and its worker. The first that the worker is sent is the compiled wasm. */
import type { Problem, RankingOptions, ResultGroup } from '../protocol/types.js';

export interface Lookup {
  /** The index's folder. */
  index: string;
  text: string;
  options: RankingOptions;
}

/** One for each lookup. The next is sent only after it. */
export type Found = { groups: ResultGroup[] } | { problem: Partial<Problem> };

/** The messages between the search box and its worker. The first that the worker is sent is the compiled wasm. */
import type { LookupResult, Problem, RankingOptions } from '../protocol/types.js';

export interface Lookup {
  /** The index's folder. */
  index: string;
  text: string;
  options: RankingOptions;
}

/** What the box shows of a lookup. */
export type Listing = Pick<LookupResult, 'groups' | 'marks' | 'corrections' | 'completed' | 'ignored' | 'more'>;

/** One for each lookup. The next is sent only after it. */
export type Found = { listing: Listing } | { problem: Partial<Problem> };

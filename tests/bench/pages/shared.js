/**
 * What the page scripts have in common. Each exports `open`, which resolves to a search function. Askbook's gives
 * hits, and a peer's gives passage numbers. Those with a search box export `openBox`, whose function gives pages.
 */
import { stopwords } from '@orama/stopwords/english';

/** Enough to leave ten after the limit on hits from one page. */
export const PEER_HITS = 30;

export const STOP_WORDS = new Set(stopwords);

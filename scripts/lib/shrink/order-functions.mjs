/** Puts alike functions next to each other, because gzip finds a repeat only within the last 32 kB. */
import { Reader, SECTION, findSection, list, number, sized } from './wasm-sections.mjs';

/** Functions are compared by the runs of this many bytes that they share. */
const RUN_LENGTH = 8;
/** How far back a shared run counts. */
const WINDOW = 30_000;
/** A run that is in more functions than this is always near, whatever the order. */
const COMMON = 100;
const FUNCTION_NAMES = 1;

/** @typedef {{ holders: Candidate[], inWindow: number }} Run */
/** @typedef {{ index: number, size: number, runs: Run[], shared: number }} Candidate */

/**
 * @param {Buffer[]} bodies
 * @returns {Candidate[]}
 */
function withRuns(bodies) {
  /** @type {Map<string, Run>} */
  const runs = new Map();
  const candidates = bodies.map((body, index) => {
    /** @type {Candidate} */
    const candidate = { index, size: body.length, runs: [], shared: 0 };
    for (let end = RUN_LENGTH; end <= body.length; end++) {
      const bytes = body.toString('latin1', end - RUN_LENGTH, end);
      const run = runs.get(bytes) ?? { holders: [], inWindow: 0 };
      runs.set(bytes, run);
      if (run.holders.at(-1) !== candidate) run.holders.push(candidate);
    }
    return candidate;
  });
  for (const run of runs.values()) {
    if (run.holders.length > 1 && run.holders.length <= COMMON) for (const holder of run.holders) holder.runs.push(run);
  }
  return candidates;
}

/**
 * Moves a function into the window, or out of it.
 * @param {Candidate} candidate
 * @param {1 | -1} change
 */
function slide({ runs }, change) {
  for (const run of runs) {
    const wasNear = run.inWindow > 0;
    run.inWindow += change;
    if (wasNear === run.inWindow > 0) continue;
    // A rare run counts for more, since there will be fewer other chances to repeat it.
    for (const holder of run.holders) holder.shared += change / Math.sqrt(run.holders.length);
  }
}

/**
 * Each function is the one that has most in common, for its size, with those just before it.
 * @param {Buffer[]} bodies
 */
function similarityOrder(bodies) {
  const left = new Set(withRuns(bodies));
  const likeness = (/** @type {Candidate} */ { shared, size }) => shared / size;
  /** @type {Candidate[]} */
  const placed = [];
  for (let oldest = 0, span = 0; left.size > 0;) {
    const next = [...left].reduce((best, other) => (likeness(other) > likeness(best) ? other : best));
    left.delete(next);
    placed.push(next);
    slide(next, 1);
    for (span += next.size; span > WINDOW && placed[oldest] !== next; oldest++) {
      const leaving = /** @type {Candidate} */ (placed[oldest]);
      slide(leaving, -1);
      span -= leaving.size;
    }
  }
  return placed.map(({ index }) => index);
}

/**
 * A name section that `wasm-opt --reorder-functions-by-name` turns into that order.
 * @param {import('./wasm-sections.mjs').Section[]} sections of a module that imports nothing but functions
 */
export function namesInSimilarityOrder(sections) {
  const imported = new Reader(findSection(sections, SECTION.imports).body).number();
  const code = new Reader(findSection(sections, SECTION.code).body);
  const order = similarityOrder(code.list(() => code.sized()));
  const rankOf = new Map(order.map((index, rank) => [imported + index, imported + rank]));
  const name = (/** @type {number} */ index) => `f${String(rankOf.get(index) ?? index).padStart(6, '0')}`;
  const names = Array.from({ length: imported + order.length }, (_, index) => [number(index), sized(name(index))]);
  return { id: SECTION.custom, body: Buffer.concat([sized('name'), number(FUNCTION_NAMES), sized(list(names))]) };
}

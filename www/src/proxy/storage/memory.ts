/** Counters in one instance's memory. */
import type { CounterStore } from '../options.js';
import { sweeper } from './sweeper.js';

const SWEEP_MS = 60_000;

export type Counters = Map<string, { count: number; expires: number }>;

/**
 * The default `store`, which counts in memory. It forgets at a restart, and limits nothing where a host runs several
 * instances.
 */
export function memoryStore(counters: Counters = new Map()): CounterStore {
  const sweep = sweeper(() => {
    const now = Date.now();
    for (const [name, { expires }] of counters) if (expires <= now) counters.delete(name);
  }, SWEEP_MS);
  return {
    increment(key, ttlSeconds, amount) {
      sweep();
      const counter = counters.get(key) ?? { count: 0, expires: Date.now() + ttlSeconds * 1000 };
      counters.set(key, counter);
      return (counter.count += amount);
    },
  };
}

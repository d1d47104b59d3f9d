/** The default store. */
import type { CounterStore } from './options.js';

const SWEEP_MS = 60_000;

/** Counters in this instance's memory. */
export function memoryStore(): CounterStore {
  const counters = new Map<string, { count: number; expires: number }>();
  let nextSweep = 0;
  return {
    increment(key, ttlSeconds) {
      const now = Date.now();
      if (now >= nextSweep) {
        for (const [name, { expires }] of counters) if (expires <= now) counters.delete(name);
        nextSweep = now + SWEEP_MS;
      }
      const counter = counters.get(key) ?? { count: 0, expires: now + ttlSeconds * 1000 };
      counters.set(key, counter);
      return ++counter.count;
    },
  };
}

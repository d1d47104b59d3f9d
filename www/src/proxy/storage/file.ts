/** Counters that outlast a restart, for a proxy that is one process. */
import { appendFileSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type { CounterStore } from '../options.js';
import { type Counters, memoryStore } from './memory.js';

const COMPACT_MS = 600_000;
/** The keys hold readers' addresses. */
const PRIVATE = { mode: 0o600 };

/** The break comes first, so that a line which a crash cut short spoils no other. */
const line = (entry: unknown): string => `\n${JSON.stringify(entry)}`;

function readCounters(path: string): Counters {
  const counters: Counters = new Map();
  for (const text of readFileSync(path, { encoding: 'utf8', flag: 'a+', ...PRIVATE }).split('\n')) {
    if (/^\[".*\}\]$/.test(text)) counters.set(...(JSON.parse(text) as Parameters<Counters['set']>));
    else if (text && !/^(\[|\0)/.test(text)) throw new Error('it holds something other than counters');
  }
  return counters;
}

/**
 * A `store` that appends each change to the file at `path`, before the request goes on. Give each process a file of its
 * own.
 */
export function fileStore(path: string): CounterStore {
  mkdirSync(dirname(path), { recursive: true });
  const counters = readCounters(path);
  const memory = memoryStore(counters);
  let nextCompaction = 0;
  return {
    increment(key, ttlSeconds, amount) {
      const count = memory.increment(key, ttlSeconds, amount);
      if (Date.now() < nextCompaction) {
        appendFileSync(path, line([key, counters.get(key)]), PRIVATE);
      } else {
        writeFileSync(`${path}.new`, [...counters].map(line).join(''), PRIVATE);
        renameSync(`${path}.new`, path);
        nextCompaction = Date.now() + COMPACT_MS;
      }
      return count;
    },
  };
}

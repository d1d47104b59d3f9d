/** Counters and reports in Deno KV. */
import type { CounterStore, ReportSink } from '../options.js';

type Key = (string | number)[];

interface Entry {
  key: readonly unknown[];
  value: unknown;
  versionstamp: string | null;
}

interface Transaction {
  check(entry: Entry): Transaction;
  set(key: Key, value: unknown, options: { expireIn: number }): Transaction;
  commit(): Promise<{ ok: boolean }>;
}

/** What `Deno.openKv()` resolves to. */
export interface DenoKv {
  get(key: Key): Promise<Entry>;
  set(key: Key, value: unknown): Promise<unknown>;
  list(selector: { prefix: Key }): AsyncIterable<Entry>;
  atomic(): Transaction;
}

const MAX_ATTEMPTS = 60;
const REPORTS = ['askbook', 'reports'];

/** Repeats a write that lost to another instance's. It gives `undefined` then or, where they share a file, throws. */
async function retrying<T>(write: () => Promise<T | undefined>): Promise<T> {
  for (let attempt = 1; attempt <= MAX_ATTEMPTS; attempt++) {
    const written = await write().catch((error: Error) => {
      if (error.message !== 'database is locked') throw error;
    });
    if (written !== undefined) return written;
    await new Promise((resolve) => setTimeout(resolve, Math.random() * 5 * attempt));
  }
  throw new Error('Too many requests wrote to Deno KV at once.');
}

/** A `store` that counts in Deno KV. Give it what `Deno.openKv()` resolves to. */
export function denoKvStore(kv: DenoKv): CounterStore {
  return {
    // KV's own `sum` neither returns the sum nor lets it expire.
    increment: (name, ttlSeconds, amount) =>
      retrying(async () => {
        const key = ['askbook', 'counters', name];
        const entry = await kv.get(key);
        const count = Number(entry.value) + amount;
        const { ok } = await kv
          .atomic()
          .check(entry)
          .set(key, count, { expireIn: ttlSeconds * 1000 })
          .commit();
        return ok ? count : undefined;
      }),
  };
}

/** A sink for `reports` that keeps them in Deno KV. */
export function denoKvSink(kv: DenoKv): ReportSink {
  const sink: ReportSink = (report) =>
    retrying(() => kv.set([...REPORTS, Date.now(), crypto.randomUUID()], JSON.stringify(report)));
  sink.list = async function* () {
    for await (const { value } of kv.list({ prefix: REPORTS })) yield String(value);
  };
  return sink;
}

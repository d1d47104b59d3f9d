/** The rate for each client and the budget for each day. Answers, plans and embeddings are counted apart. */
import type { CounterStore, Settings } from './options.js';
import { Refusal } from './refusal.js';

type Kind = 'chat' | 'plan' | 'embeddings';

const MINUTE = 60;
const DAY = 86_400;

/** Counters in this instance's memory. */
export function memoryStore(): CounterStore {
  const counters = new Map<string, { count: number; expires: number }>();
  let nextSweep = 0;
  return {
    increment(key, ttlSeconds) {
      const now = Date.now();
      if (now >= nextSweep) {
        for (const [name, { expires }] of counters) if (expires <= now) counters.delete(name);
        nextSweep = now + MINUTE * 1000;
      }
      const counter = counters.get(key) ?? { count: 0, expires: now + ttlSeconds * 1000 };
      counters.set(key, counter);
      return ++counter.count;
    },
  };
}

/** One household holds a whole /64 of IPv6 addresses, so that counts as one client. */
function network(address: string): string {
  if (!address.includes(':') || address.includes('.')) return address;
  const [head = [], tail = []] = address.split('::').map((half) => half.split(':').filter(Boolean));
  const groups = [...head, ...Array<string>(Math.max(0, 8 - head.length - tail.length)).fill('0'), ...tail];
  return groups
    .slice(0, 4)
    .map((group) => parseInt(group, 16).toString(16))
    .join(':');
}

/** Who is calling. No header is trusted unless the author names it, or the request shows that Cloudflare set it. */
export async function clientOf(request: Request, host: unknown, { client }: Settings): Promise<string> {
  if (typeof client === 'function') return client(request);
  const header = client ?? ('cf' in request ? 'cf-connecting-ip' : undefined);
  // In a list, only the last address was written by the nearest proxy.
  const forwarded = header && request.headers.get(header)?.split(',').at(-1)?.trim();
  const connected = (host as { remoteAddr?: { hostname?: string } } | undefined)?.remoteAddr?.hostname;
  return network(forwarded || connected || 'unknown');
}

/** Counts a request in the current window. If that is one too many, returns the seconds until the next. */
async function overLimit(store: CounterStore, name: string, window: number, limit: number): Promise<number> {
  const now = Math.floor(Date.now() / 1000);
  const count = Number(await store.increment(`askbook:${name}:${Math.floor(now / window)}`, window));
  if (!(count >= 1)) throw new Error('store.increment must return the new count.');
  return count > limit ? window - (now % window) : 0;
}

export async function checkRate({ store, requestsPerMinute }: Settings, kind: Kind, client: string): Promise<void> {
  const wait = await overLimit(store, `rate:${kind}:${client}`, MINUTE, requestsPerMinute);
  const message = `This site allows ${requestsPerMinute} requests a minute.`;
  if (wait) throw new Refusal(429, 'rate_limited', message, { 'retry-after': String(wait) });
}

export async function checkDailyBudget({ store, requestsPerDay }: Settings, kind: Kind): Promise<void> {
  const wait = await overLimit(store, `day:${kind}`, DAY, requestsPerDay);
  if (wait) throw new Refusal(429, 'budget_spent', 'It renews at midnight UTC.', { 'retry-after': String(wait) });
}

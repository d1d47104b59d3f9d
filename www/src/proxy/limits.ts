/** The rate and the daily share of each client, and the budget of all. Each kind of request is counted apart. */
import type { CounterStore } from './options.js';
import { Refusal } from './refusal.js';
import type { Settings } from './settings.js';

/** Each kind's multiple of the limits. A question makes up to three reports, and a search box searches as one types. */
const ALLOWANCE = { chat: 1, embeddings: 1, pass: 1, report: 3, search: 20 };

export type Kind = keyof typeof ALLOWANCE;

/** The name of all the callers of a host that gives no address. */
const EVERYONE = 'unknown';
const MINUTE = 60;
const DAY = 86_400;

/** A port changes with each connection, and one household holds a whole /64 of IPv6 addresses, so neither counts. */
function network(written: string): string {
  const address = /^\[(.*)\](:\d+)?$/.exec(written)?.[1] ?? written;
  const ipv4 = /(?:^|:)(\d+(?:\.\d+){3})(?::\d+)?$/.exec(address)?.[1];
  if (ipv4 || !address.includes(':')) return ipv4 ?? address;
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
  return network(forwarded || connected || EVERYONE);
}

/** Counts a request in the current window. If that is one too many, returns the seconds until the next. */
async function overLimit(store: CounterStore, name: string, window: number, limit: number): Promise<number> {
  const now = Math.floor(Date.now() / 1000);
  const count = Number(await store.increment(`askbook:${name}:${Math.floor(now / window)}`, window));
  if (!(count >= 1)) throw new Error('store.increment must return the new count.');
  return count > limit ? window - (now % window) : 0;
}

export async function checkRate({ store, requestsPerMinute }: Settings, kind: Kind, client: string): Promise<void> {
  const limit = ALLOWANCE[kind] * requestsPerMinute;
  const wait = await overLimit(store, `rate:${kind}:${client}`, MINUTE, limit);
  const message = `This site allows ${limit} requests a minute.`;
  if (wait) throw new Refusal(429, 'rate_limited', message, { 'retry-after': String(wait) });
}

export async function checkDailyBudget(settings: Settings, kind: Kind, client: string): Promise<void> {
  const spend = async (name: string, limit: number, message: string): Promise<void> => {
    const wait = await overLimit(settings.store, name, DAY, ALLOWANCE[kind] * limit);
    if (wait) throw new Refusal(429, 'budget_spent', message, { 'retry-after': String(wait) });
  };
  // The share comes first, so that a client which is over it takes nothing more from the others.
  if (client !== EVERYONE) {
    await spend(
      `share:${kind}:${client}`,
      settings.requestsPerClientPerDay,
      'Your share of it renews at midnight UTC.',
    );
  }
  await spend(`day:${kind}`, settings.requestsPerDay, 'It renews at midnight UTC.');
}

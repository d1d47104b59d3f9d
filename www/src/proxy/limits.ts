/** The rate and the daily share of each client, and the budget of all. Each kind of request is counted apart. */
import { EVERYONE } from './client.js';
import { inTime } from './deadline.js';
import { Refusal } from './refusal.js';
import type { Access } from './settings.js';

/** Each kind's multiple of the limits. A question makes up to three reports, and a search box searches as one types. */
const ALLOWANCE = { chat: 1, embeddings: 1, pass: 1, report: 3, search: 20, mcp: 1 };

export type Kind = keyof typeof ALLOWANCE;

/** Replaces the tokens that were reserved for a call with those that it used. */
export type Settle = (used: number) => Promise<void>;

const MINUTE = 60;
const DAY = 86_400;
/** Room for a hundred ordinary calls. */
const LEAST_TOKEN_SHARE = 500_000;

/** A counter of the current minute or day. */
class Counter {
  readonly #key: string;
  readonly #secondsLeft: number;

  constructor(
    private readonly settings: Access,
    name: string,
    private readonly window: number,
  ) {
    const now = Math.floor(Date.now() / 1000);
    this.#key = `askbook:${name}:${Math.floor(now / window)}`;
    this.#secondsLeft = window - (now % window);
  }

  async add(amount: number): Promise<number> {
    const sum = Number(await inTime('store', this.settings.store.increment(this.#key, this.window, amount)));
    if (!(sum >= Math.min(amount, 1))) throw new Error('store.increment must return the new count.');
    return sum;
  }

  refusal(code: string, message: string): Refusal {
    return new Refusal(429, code, message, { 'retry-after': String(this.#secondsLeft) });
  }
}

export async function checkRate(settings: Access, kind: Kind, client: string): Promise<void> {
  const [counter, limit] = [new Counter(settings, `rate:${kind}:${client}`, MINUTE), settings.requestsPerMinute];
  if ((await counter.add(1)) > ALLOWANCE[kind] * limit) {
    throw counter.refusal('rate_limited', `This site allows ${ALLOWANCE[kind] * limit} requests a minute.`);
  }
}

/** The share comes first, so that a client which is over it takes nothing more from the others. */
function budgets(settings: Access, name: string, client: string, share: number, whole: number) {
  const budget = (key: string, limit: number, what: string) => {
    const counter = new Counter(settings, key, DAY);
    const message = `${what} of ${name === 'tokens' ? name : 'requests'} renews at midnight UTC.`;
    return { counter, limit, spent: () => counter.refusal('budget_spent', message) };
  };
  const own = client === EVERYONE ? [] : [budget(`share:${name}:${client}`, share, 'Your share')];
  return [...own, budget(`day:${name}`, whole, 'The budget')];
}

export async function spendRequest(settings: Access, kind: Kind, client: string): Promise<void> {
  const { requestsPerClientPerDay: share, requestsPerDay: whole } = settings;
  for (const { counter, limit, spent } of budgets(settings, kind, client, share, whole)) {
    if ((await counter.add(1)) > ALLOWANCE[kind] * limit) throw spent();
  }
}

/** Takes the `most` that a call can cost from the budget, so that calls which run at once cannot overspend it. */
export async function reserveTokens(settings: Access, client: string, most: number): Promise<Settle> {
  const { tokensPerDay: whole, requestsPerClientPerDay, requestsPerDay } = settings;
  const share = Math.max(LEAST_TOKEN_SHARE, (whole * requestsPerClientPerDay) / requestsPerDay);
  const reserved: Counter[] = [];
  const settle: Settle = async (used) => {
    const changes = reserved.splice(0).map((counter) => counter.add(used - most));
    // The reservation then stands, which errs on the safe side.
    await Promise.all(changes).catch((error: unknown) => console.error('askbook proxy:', error));
  };
  for (const { counter, limit, spent } of budgets(settings, 'tokens', client, share, whole)) {
    const sum = await counter.add(most);
    // A store that always adds 1 has counted calls, and each is taken to have cost as much as this one may.
    const countsCalls = sum < most;
    if (!countsCalls) reserved.push(counter);
    if ((countsCalls ? sum * most : sum) > limit) {
      await settle(0);
      throw spent();
    }
  }
  return settle;
}

/** What the worst day can cost, in words. */
export function describeBudget({ requestsPerDay, tokensPerDay }: Access): string {
  const [tokens, calls] = [tokensPerDay, requestsPerDay].map((limit) => limit.toLocaleString('en'));
  return `The worst day costs ${tokens} tokens, input and output together, in at most ${calls} calls of the model.`;
}

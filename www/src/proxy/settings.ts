/** Checks the proxy's options, and fills in their defaults. No message repeats a value, which may be a misplaced key. */
import { DIALECTS } from '../protocol/tables.js';
import type { Dialect } from '../protocol/types.js';
import { memoryStore } from './memory-store.js';
import type { CounterStore, ProxyOptions } from './options.js';

/** How to reach another server. */
export interface Server {
  upstream: URL;
  apiKey: string | undefined;
}

/** A model at one. */
export interface Service extends Server {
  model: string;
}

/** The model that answers. */
export interface ChatService extends Service {
  dialect: Dialect;
  /** Whether the model has refused the dialect's effort. Each instance of the proxy learns this for itself. */
  refusesEffort: boolean;
}

type Given = Partial<ProxyOptions>;
type Limit = keyof typeof LIMITS | 'requestsPerClientPerDay';

export interface Settings extends Record<Limit, number>, Pick<ProxyOptions, 'client' | 'reports' | 'botCheck'> {
  chat: ChatService | undefined;
  embeddings: Service | undefined;
  qdrant: (Server & { collections: string[] }) | undefined;
  origins: string[];
  store: CounterStore;
}

const LIMITS = {
  maxTokens: 1024,
  // A question's last call holds about 35,000 characters, and most scripts of Asia take three bytes for each.
  maxBodyBytes: 131_072,
  requestsPerMinute: 10,
  requestsPerDay: 1000,
};
const OTHER_OPTIONS = [
  ...['upstream', 'apiKey', 'model', 'provider', 'botCheck'],
  ...['origins', 'embeddings', 'reports', 'qdrant', 'store', 'client'],
];

function demand(condition: unknown, message: string): asserts condition {
  if (!condition) throw new TypeError(`askbook proxy: ${message}`);
}

function server(address: string | undefined, apiKey: string | undefined, of: string, field = 'upstream'): Server {
  const url = address && URL.canParse(address) ? new URL(address) : undefined;
  demand(
    url && /^https?:$/.test(url.protocol) && !url.username && !url.password,
    `${of}${field} must be a base URL such as https://example.org/v1, with no user name or password.`,
  );
  demand(
    apiKey === undefined || (typeof apiKey === 'string' && /^[!-~]*$/.test(apiKey.trim())),
    `${of}apiKey holds a character that no key has. Copy it again from the provider.`,
  );
  return { upstream: url, apiKey: apiKey?.trim() || undefined };
}

function service({ upstream, apiKey, model }: Given, of = ''): Service {
  const reached = server(upstream, apiKey, of);
  demand(typeof model === 'string' && model, `${of}model must name the model to use.`);
  return { ...reached, model };
}

function guessDialect({ hostname, port }: URL): Dialect {
  const isHost = (known: string) => (known.startsWith('.') ? hostname.endsWith(known) : hostname === known);
  return (
    DIALECTS.find(({ hosts }) => hosts.some(isHost)) ?? DIALECTS.find((it) => `${it.port}` === port) ?? DIALECTS[0]!
  );
}

function origin(given: string): string {
  if (given === '*') return given;
  const [, base = '', anyPort = ''] = /^(.*?)(:\*)?\/?$/.exec(given) ?? [];
  const url = URL.canParse(base) ? new URL(base) : undefined;
  demand(
    url && url.href === `${url.origin}/` && !base.includes('*'),
    'each origin must be like https://example.org or http://localhost:*, with no path.',
  );
  return url.origin + anyPort;
}

function limitsOf(options: Given): Record<Limit, number> {
  const share = Math.max(100, Math.ceil((options.requestsPerDay ?? LIMITS.requestsPerDay) / 10));
  const limits = { ...LIMITS, requestsPerClientPerDay: share };
  for (const name of Object.keys(limits) as Limit[]) {
    limits[name] = options[name] ?? limits[name];
    demand(Number.isSafeInteger(limits[name]) && limits[name] > 0, `${name} must be a whole number above 0.`);
  }
  return limits;
}

function chatOf(options: Given): Settings['chat'] {
  const hasOtherWork = options.reports ?? options.qdrant ?? options.embeddings;
  if (hasOtherWork && !options.upstream && !options.model) return undefined;
  const chat = service(options);
  const { provider = guessDialect(chat.upstream).provider } = options;
  const dialect = DIALECTS.find((it) => it.provider === provider);
  demand(dialect, `provider must be one of: ${DIALECTS.map((it) => it.provider).join(', ')}.`);
  return { ...chat, dialect, refusesEffort: false };
}

function embeddingsOf({ embeddings, upstream }: Given, chat: Service | undefined): Service | undefined {
  if (!embeddings) return undefined;
  const own = service({ ...embeddings, upstream: embeddings.upstream ?? upstream }, 'embeddings.');
  return own.upstream.origin === chat?.upstream.origin ? { ...own, apiKey: own.apiKey ?? chat.apiKey } : own;
}

function qdrantOf({ qdrant }: Given): Settings['qdrant'] {
  if (!qdrant) return undefined;
  const { url, apiKey, collections } = qdrant;
  demand(
    Array.isArray(collections) && collections.length > 0 && collections.every((name) => /^[\w-]+$/.test(name)),
    'qdrant.collections must list the names that `askbook qdrant` was given.',
  );
  return { ...server(url, apiKey, 'qdrant.', 'url'), collections };
}

export function checkOptions(options: Given): Settings {
  demand(typeof options === 'object' && options, 'createProxy takes { upstream, apiKey, model, origins }.');
  const limits = limitsOf(options);
  // A misspelt limit would silently leave the default in force.
  const unknown = Object.keys(options).find((name) => !(name in limits) && !OTHER_OPTIONS.includes(name));
  demand(!unknown, `there is no option "${unknown}". Remove it, or look up its name in docs/proxy.md.`);

  const chat = chatOf(options);
  const { origins, store = memoryStore(), client, reports, botCheck } = options;
  demand(
    Array.isArray(origins) && origins.length > 0,
    "origins must list the book's sites, such as https://example.org.",
  );
  demand(typeof store?.increment === 'function', 'store must have an increment(key, ttlSeconds) method.');
  demand(
    client === undefined || typeof client === 'function' || /^[\w-]+$/.test(client),
    "client must be a header's name or a function.",
  );
  demand(
    reports === undefined || typeof reports === 'function',
    'reports must be a function, such as jsonlSink(path).',
  );
  demand(
    botCheck === undefined || (typeof botCheck?.verify === 'function' && botCheck.secret?.length >= 16),
    'botCheck needs a verify(token) function, and a secret of at least 16 characters.',
  );
  const services = { chat, embeddings: embeddingsOf(options, chat), qdrant: qdrantOf(options) };
  return { ...limits, ...services, origins: origins.map(origin), store, client, reports, botCheck };
}

/** Checks the proxy's options, and fills in their defaults. No message repeats a value, which may be a misplaced key. */
import { DIALECTS } from '../protocol/tables.js';
import type { Dialect } from '../protocol/types.js';
import { runsManyInstances } from './host.js';
import type { CounterStore, Fallback, ProxyOptions } from './options.js';
import { memoryStore } from './storage/memory.js';

/** How to reach another server. */
export interface Server {
  upstream: URL;
  apiKey: string | undefined;
}

/** A model at one. */
export interface Service extends Server {
  model: string;
}

/** A model that answers. */
export interface ChatService extends Service {
  dialect: Dialect;
  /** Whether the model has refused the dialect's effort. Each instance of the proxy learns this for itself. */
  refusesEffort: boolean;
}

type Given = Partial<ProxyOptions>;
export type Limit = keyof typeof LIMITS;

/** Who may call, and how much. The MCP handler has this too. */
export interface Access extends Record<Limit, number>, Pick<ProxyOptions, 'client'> {
  origins: string[];
  store: CounterStore;
}

export interface Settings extends Access, Pick<ProxyOptions, 'book' | 'reports' | 'reportsKey' | 'botCheck'> {
  /** In the order in which they are tried. */
  models: ChatService[];
  embeddings: Service | undefined;
  qdrant: (Server & { collections: string[] }) | undefined;
}

const LIMITS = {
  // A model that reasons can spend 1,500 before it writes.
  maxTokens: 4096,
  // A question's last call holds about 35,000 characters, and most scripts of Asia take three bytes for each.
  maxBodyBytes: 131_072,
  requestsPerMinute: 10,
  requestsPerDay: 1000,
  requestsPerClientPerDay: 100,
  tokensPerDay: 5_000_000,
};
export const LIMIT_NAMES = Object.keys(LIMITS) as Limit[];
const MAX_BOOK_CHARS = 200;
const OTHER_OPTIONS = [
  ...['upstream', 'apiKey', 'model', 'provider', 'fallbacks', 'book', 'botCheck'],
  ...['origins', 'embeddings', 'reports', 'reportsKey', 'qdrant', 'store', 'client'],
];

export function demand(condition: unknown, message: string): asserts condition {
  if (!condition) throw new TypeError(`askbook: ${message}`);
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
    'origins must give each origin like https://example.org or http://localhost:*, with no path.',
  );
  return url.origin + anyPort;
}

function limitsOf(options: Given, defaults: Record<Limit, number>): Record<Limit, number> {
  const tenth = Math.ceil((options.requestsPerDay ?? defaults.requestsPerDay) / 10);
  const limits = { ...defaults, requestsPerClientPerDay: Math.max(defaults.requestsPerClientPerDay, tenth) };
  for (const name of LIMIT_NAMES) {
    limits[name] = options[name] ?? limits[name];
    demand(Number.isSafeInteger(limits[name]) && limits[name] > 0, `${name} must be a whole number above 0.`);
  }
  return limits;
}

/** A further service, which is at the first model's provider unless it names its own. The key goes to no other. */
function besideFirst(given: Fallback, first: Service | undefined, of: string): Service {
  const own = service({ ...given, upstream: given?.upstream ?? first?.upstream.href }, of);
  return own.upstream.origin === first?.upstream.origin ? { ...own, apiKey: own.apiKey ?? first.apiKey } : own;
}

function withDialect(model: Service, provider = guessDialect(model.upstream).provider): ChatService {
  const dialect = DIALECTS.find((it) => it.provider === provider);
  demand(dialect, `provider must be one of: ${DIALECTS.map((it) => it.provider).join(', ')}.`);
  return { ...model, dialect, refusesEffort: false };
}

function modelsOf(options: Given): ChatService[] {
  const { provider, fallbacks = [] } = options;
  demand(Array.isArray(fallbacks), "fallbacks must be a list such as [{ model: 'NAME' }].");
  const hasOtherWork = options.reports ?? options.qdrant ?? options.embeddings;
  if (hasOtherWork && !options.upstream && !options.model && fallbacks.length === 0) return [];
  const first = withDialect(service(options), provider);
  const further = fallbacks.map((it, at) =>
    withDialect(besideFirst(it, first, `fallbacks[${at}].`), it.provider ?? (it.upstream ? undefined : provider)),
  );
  return [first, ...further];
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

/** `defaults` replace the proxy's own limits. */
export function accessOf(options: Given, defaults: Partial<Record<Limit, number>> = {}): Access {
  const limits = limitsOf(options, { ...LIMITS, ...defaults });
  const { origins = [], store = memoryStore(), client } = options;
  demand(Array.isArray(origins), 'origins must be a list of sites, such as https://example.org.');
  demand(
    options.store || !runsManyInstances(),
    'this host runs several instances, so without a shared store there would be no limit. Give it one, as the recipes ' +
      'in docs/proxy.md do, or `store: memoryStore()` to let each count alone.',
  );
  demand(typeof store?.increment === 'function', 'store must have an increment(key, ttlSeconds, amount) method.');
  demand(
    client === undefined || typeof client === 'function' || /^[\w-]+$/.test(client),
    "client must be a header's name or a function.",
  );
  return { ...limits, origins: origins.map(origin), store, client };
}

export function checkOptions(options: Given): Settings {
  demand(typeof options === 'object' && options, 'createProxy takes { upstream, apiKey, model, origins }.');
  // A misspelt limit would silently leave the default in force.
  const unknown = Object.keys(options).find((name) => !(name in LIMITS) && !OTHER_OPTIONS.includes(name));
  demand(!unknown, `there is no option "${unknown}". Remove it, or look up its name in docs/reference.md.`);

  const models = modelsOf(options);
  const { origins, book, reports, reportsKey, botCheck } = options;
  demand(
    Array.isArray(origins) && origins.length > 0,
    "origins must list the book's sites, such as https://example.org.",
  );
  demand(
    book === undefined || (typeof book === 'string' && book.length <= MAX_BOOK_CHARS),
    `book must name the book in at most ${MAX_BOOK_CHARS} characters.`,
  );
  demand(
    reports === undefined || typeof reports === 'function',
    'reports must be a function, such as jsonlSink(path).',
  );
  demand(
    reportsKey === undefined || /^[!-~]{16,}$/.test(reportsKey),
    'reportsKey must have at least 16 characters, and no spaces.',
  );
  demand(!reportsKey || reports?.list, 'reportsKey needs a sink that can list its reports.');
  demand(
    botCheck === undefined || (typeof botCheck?.verify === 'function' && botCheck.secret?.length >= 16),
    'botCheck needs a verify(token) function, and a secret of at least 16 characters.',
  );
  const embeddings = options.embeddings && besideFirst(options.embeddings, models[0], 'embeddings.');
  const services = { models, embeddings, qdrant: qdrantOf(options) };
  return { ...accessOf(options), ...services, book, reports, reportsKey, botCheck };
}

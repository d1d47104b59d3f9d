/** The proxy's options, their defaults and their checks. */
import type { Provider } from '../types/llm.js';
import { memoryStore } from './limits.js';

/** Counters that every instance of the proxy shares. */
export interface CounterStore {
  /** Adds 1 to a counter that starts at 0, atomically, and returns the sum. It may be dropped after `ttlSeconds`. */
  increment(key: string, ttlSeconds: number): number | Promise<number>;
}

export interface ProxyOptions {
  /** The provider's base URL, such as `https://openrouter.ai/api/v1`. */
  upstream: string;
  /** Read it from the host's secrets. */
  apiKey?: string;
  /** Used whatever model a request names. */
  model: string;
  /** Guessed from `upstream` when left out. */
  provider?: Provider;
  /** The pages that may call, such as `https://example.org` or `http://localhost:*`. `*` admits any caller. */
  origins: string[];
  /** The most tokens in one answer. Default 1,024. */
  maxTokens?: number;
  /** Plans the searches, at the same provider. A small, quick model will do. By default, `model`. */
  planModel?: string;
  /** The most tokens in one plan, reasoning included. Default 512. */
  planMaxTokens?: number;
  /** Default 65,536. */
  maxBodyBytes?: number;
  /** For each client. Default 10. */
  requestsPerMinute?: number;
  /** The daily budget, for all clients together, from midnight UTC. Default 1,000. */
  requestsPerDay?: number;
  /** Turns on `/embeddings`. The key above is used only if the upstream's origin is the same. */
  embeddings?: { model: string; upstream?: string; apiKey?: string };
  /** By default each instance counts in its own memory. */
  store?: CounterStore;
  /** What tells clients apart: a header that the host sets to their address, or a function. */
  client?: string | ((request: Request) => string | Promise<string>);
}

/** A model, and how to reach it. */
export interface Service {
  upstream: URL;
  apiKey: string | undefined;
  model: string;
}

type Limit = 'maxTokens' | 'planMaxTokens' | 'maxBodyBytes' | 'requestsPerMinute' | 'requestsPerDay';

export interface Settings extends Record<Limit, number> {
  chat: Service;
  plan: Service;
  embeddings: Service | undefined;
  provider: Provider;
  origins: string[];
  store: CounterStore;
  client: ProxyOptions['client'];
}

const LIMITS: Record<Limit, number> = {
  maxTokens: 1024,
  planMaxTokens: 512,
  maxBodyBytes: 65_536,
  requestsPerMinute: 10,
  requestsPerDay: 1000,
};
const OTHER_OPTIONS = [
  'upstream',
  'apiKey',
  'model',
  'planModel',
  'provider',
  'origins',
  'embeddings',
  'store',
  'client',
];
const HOSTS: Record<string, Provider> = {
  'api.openai.com': 'openai',
  'openrouter.ai': 'openrouter',
  'generativelanguage.googleapis.com': 'gemini',
  'api.anthropic.com': 'anthropic',
};
const PROVIDERS: Provider[] = ['openai-compatible', ...Object.values(HOSTS), 'ollama', 'llama.cpp'];

function demand(condition: unknown, message: string): asserts condition {
  if (!condition) throw new TypeError(`askbook proxy: ${message}`);
}

/** No message repeats a value, which may be a key in the wrong place. */
function service({ upstream, apiKey, model }: Pick<ProxyOptions, 'upstream' | 'apiKey' | 'model'>, of = ''): Service {
  const url = URL.canParse(upstream) ? new URL(upstream) : undefined;
  demand(
    url && /^https?:$/.test(url.protocol) && !url.username && !url.password,
    `${of}upstream must be a base URL such as https://example.org/v1, with no user name or password.`,
  );
  demand(typeof model === 'string' && model, `${of}model must name the model to use.`);
  demand(
    apiKey === undefined || (typeof apiKey === 'string' && /^[!-~]*$/.test(apiKey.trim())),
    `${of}apiKey holds a character that no key has. Copy it again from the provider.`,
  );
  return { upstream: url, model, apiKey: apiKey?.trim() || undefined };
}

function guessProvider({ hostname, port }: URL): Provider {
  if (hostname.endsWith('.openai.azure.com')) return 'openai';
  return HOSTS[hostname] ?? (port === '11434' ? 'ollama' : 'openai-compatible');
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

/** Checks the options and fills in their defaults. */
export function settle(options: ProxyOptions): Settings {
  demand(typeof options === 'object' && options, 'createProxy takes { upstream, apiKey, model, origins }.');
  // A misspelt limit would silently leave the default in force.
  const unknown = Object.keys(options).find((name) => !(name in LIMITS) && !OTHER_OPTIONS.includes(name));
  demand(!unknown, `there is no option "${unknown}". See docs/proxy.md.`);

  const limits = { ...LIMITS };
  for (const name of Object.keys(LIMITS) as Limit[]) {
    limits[name] = options[name] ?? LIMITS[name];
    demand(Number.isSafeInteger(limits[name]) && limits[name] > 0, `${name} must be a whole number above 0.`);
  }
  const chat = service(options);
  const { planModel = chat.model } = options;
  demand(typeof planModel === 'string' && planModel, 'planModel must name a model, or be left out.');
  const plan = { ...chat, model: planModel };
  const { provider = guessProvider(chat.upstream), origins, store = memoryStore(), client } = options;
  demand(PROVIDERS.includes(provider), `provider must be one of: ${PROVIDERS.join(', ')}.`);
  demand(
    Array.isArray(origins) && origins.length > 0,
    "origins must list the book's sites, such as https://example.org.",
  );
  demand(typeof store?.increment === 'function', 'store must have an increment(key, ttlSeconds) method.');
  demand(
    client === undefined || typeof client === 'function' || /^[\w-]+$/.test(client),
    "client must be a header's name or a function.",
  );

  const embeddings =
    options.embeddings &&
    service({ ...options.embeddings, upstream: options.embeddings.upstream ?? options.upstream }, 'embeddings.');
  if (embeddings?.upstream.origin === chat.upstream.origin) embeddings.apiKey ??= chat.apiKey;
  return { ...limits, chat, plan, embeddings, provider, origins: origins.map(origin), store, client };
}

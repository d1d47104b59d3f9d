/** The options that a host's variables hold, which every recipe reads alike. */
import type { Fallback, ProxyOptions } from './options.js';
import { LIMIT_NAMES, type Settings, checkOptions, demand } from './settings.js';

/** A host's variables and secrets, by name. */
export type Environment = Record<string, unknown>;

/**
 * The environment variables that `createProxyFromEnv`, and so every recipe for a host, reads. Separate the items of a
 * list with spaces or commas.
 */
export interface ProxyVariables {
  /** The sites that may call, such as `https://example.org`. `http://localhost:*` allows any port. */
  ORIGINS: string;
  /** The provider's base URL. Leave out both this and `MODEL` to take only reports. */
  UPSTREAM?: string;
  /** Your key for the provider. */
  API_KEY?: string;
  /** The provider's models, in the order in which they are tried. */
  MODEL?: string;
  /** The base URL of a second provider, to try after every model of the first. It needs `FALLBACK_MODEL`. */
  FALLBACK_UPSTREAM?: string;
  /** Your key for the second provider. */
  FALLBACK_API_KEY?: string;
  /** The second provider's models, in the order in which they are tried. */
  FALLBACK_MODEL?: string;
  /** The book's title and subject, in up to 200 characters. The proxy tells the model to help only with this book. */
  BOOK?: string;
  /** A password for downloading the reports. It needs at least 16 characters, and no spaces. */
  REPORTS_KEY?: string;
  /** Sets the option `tokensPerDay`. */
  TOKENS_PER_DAY?: string;
  /** Sets the option `requestsPerDay`. */
  REQUESTS_PER_DAY?: string;
  /** Sets the option `requestsPerClientPerDay`. */
  REQUESTS_PER_CLIENT_PER_DAY?: string;
  /** Sets the option `requestsPerMinute`. */
  REQUESTS_PER_MINUTE?: string;
  /** Sets the option `maxTokens`. */
  MAX_TOKENS?: string;
  /** Sets the option `maxBodyBytes`. */
  MAX_BODY_BYTES?: string;
}

type Variable = keyof ProxyVariables;

const variableFor = (option: string) => option.replace(/[A-Z]/g, '_$&').toUpperCase() as Variable;

function optionsFrom(env: Environment): Partial<ProxyOptions> {
  const read = (name: Variable): string | undefined => String(env[name] ?? '').trim() || undefined;
  const list = (name: Variable): string[] =>
    read(name)
      ?.split(/[\s,]+/)
      .filter(Boolean) ?? [];
  for (const prefix of ['', 'FALLBACK_'] as const) {
    demand(!read(`${prefix}UPSTREAM`) === !read(`${prefix}MODEL`), `set both ${prefix}UPSTREAM and ${prefix}MODEL.`);
  }
  demand(read('ORIGINS'), "set ORIGINS to the book's sites, such as https://example.org, parted by spaces.");

  const [model, ...further] = list('MODEL');
  const elsewhere = { upstream: read('FALLBACK_UPSTREAM'), apiKey: read('FALLBACK_API_KEY') };
  const fallbacks: Fallback[] = [
    ...further.map((model) => ({ model })),
    ...list('FALLBACK_MODEL').map((model) => ({ model, ...elsewhere })),
  ];
  const limits = LIMIT_NAMES.map((name) => {
    const value = read(variableFor(name));
    return [name, value && Number(value)];
  });
  return {
    ...(Object.fromEntries(limits) as Partial<ProxyOptions>),
    upstream: read('UPSTREAM'),
    apiKey: read('API_KEY'),
    model,
    fallbacks,
    book: read('BOOK'),
    origins: list('ORIGINS'),
    reportsKey: read('REPORTS_KEY'),
  };
}

/** `options` outrank the variables. A message calls a wrong setting by the name that the author gave it under. */
export function settingsFrom(env: Environment, options: Partial<ProxyOptions>): Settings {
  const given = optionsFrom(env);
  const rename = (option: string): string => {
    if (option.includes('.')) return `FALLBACK_${variableFor(option.replace(/.*\./, ''))}`;
    return option in given && !(option in options) ? variableFor(option) : option;
  };
  try {
    return checkOptions({ ...given, ...options });
  } catch (error) {
    throw new TypeError((error as Error).message.replace(/(?<=^askbook: )(fallbacks\[\d+\]\.)?\w+/, rename), {
      cause: error,
    });
  }
}

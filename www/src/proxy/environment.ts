/** The options that a host's variables hold, which every recipe reads alike. */
import type { Fallback, ProxyOptions } from './options.js';
import { LIMIT_NAMES, type Settings, checkOptions, demand } from './settings.js';

/** A host's variables and secrets, by name. */
export type Environment = Record<string, unknown>;

const variableFor = (option: string): string => option.replace(/[A-Z]/g, '_$&').toUpperCase();

function optionsFrom(env: Environment): Partial<ProxyOptions> {
  const read = (name: string): string | undefined => String(env[name] ?? '').trim() || undefined;
  const list = (name: string): string[] =>
    read(name)
      ?.split(/[\s,]+/)
      .filter(Boolean) ?? [];
  for (const prefix of ['', 'FALLBACK_']) {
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

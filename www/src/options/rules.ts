/**
 * Checks values from untyped callers. Each rule returns a plain copy that can be sent to a worker, or throws a `Refusal`.
 * Which option has which rule is declared in crates/protocol.
 */

/** Why the value at `path` was refused. The library and the plugin each word it for their own users. */
export class Refusal {
  constructor(
    readonly path: string,
    /** What it should have been or, if there is no such option, which there are. Only `word` may be shown as text. */
    readonly fault: { wanted: string; value: unknown; word?: string } | { known: string[] },
  ) {}
}

export type Rule = (value: unknown, path: string) => unknown;
export type Fields = Record<string, Rule>;

function refuse(path: string, wanted: string, value: unknown): never {
  throw new Refusal(path, { wanted, value });
}

const within = (path: string, key: string): string => (path ? `${path}.${key}` : key);

export function when(wanted: string, test: (value: unknown) => boolean): Rule {
  return (value, path) => (test(value) ? value : refuse(path, wanted, value));
}

/** Half of a surrogate pair, as left by cutting a string, is replaced: Rust's strings cannot hold one. */
export const text: Rule = (value, path) =>
  typeof value === 'string' ? value.replace(/\p{Surrogate}/gu, '\uFFFD') : refuse(path, 'text', value);
export const name: Rule = (value, path) =>
  typeof value === 'string' && value.trim() ? text(value, path) : refuse(path, 'text that is not empty', value);
export const flag = when('true or false', (value) => typeof value === 'boolean');
export const callback = when('a function', (value) => typeof value === 'function');
export const object = when('an object', (value) => Object.prototype.toString.call(value) === '[object Object]');
export const address = when(
  'a URL or a path',
  (value) => value instanceof URL || (typeof value === 'string' && !!value),
);
export const signal = when('an AbortSignal', (value) => typeof (value as AbortSignal).addEventListener === 'function');

export const bytes: Rule = (value, path) =>
  ArrayBuffer.isView(value) && 'BYTES_PER_ELEMENT' in value
    ? new Uint8Array(value as Uint8Array)
    : refuse(path, 'a Uint8Array', value);

/** A mistyped choice is a short word or two, where a misplaced key is long or has digits. */
const WORD = /^[\p{L}\p{M} _-]{1,20}$/u;

export function oneOf(choices: string[]): Rule {
  const wanted = choices.length > 2 ? `one of ${choices.join(', ')}` : `"${choices.join('" or "')}"`;
  return (value, path) => {
    if (choices.includes(value as string)) return value;
    const word = typeof value === 'string' && WORD.test(value) ? value : undefined;
    throw new Refusal(path, { wanted, value, word });
  };
}

export function listOf(rule: Rule): Rule {
  return (value, path) =>
    Array.isArray(value)
      ? Array.from(value, (item, index) => rule(item, `${path}[${index}]`))
      : refuse(path, 'a list', value);
}

export function recordOf(rule: Rule): Rule {
  return (value, path) => {
    const entries = Object.entries(object(value, path) as object);
    return Object.fromEntries(entries.map(([key, item]) => [text(key, path), rule(item, within(path, key))]));
  };
}

const MAX_JSON_DEPTH = 64;

const fits = (value: unknown, depth: number): boolean =>
  typeof value !== 'object' || !value || (depth > 0 && Object.values(value).every((item) => fits(item, depth - 1)));

export const json: Rule = (value, path) => {
  try {
    const copy = JSON.parse(JSON.stringify(value)) as unknown;
    if (fits(copy, MAX_JSON_DEPTH)) return copy;
  } catch {
    // It holds a cycle, a BigInt or nothing.
  }
  return refuse(path, `JSON of at most ${MAX_JSON_DEPTH} levels`, value);
};

/** An object of data. Only the named fields are copied, and `null` counts as absent unless a field takes any JSON. */
export function data(fields: Fields, required: string[] = []): Rule {
  return (value, path) => {
    if (typeof value !== 'object' || !value || Array.isArray(value)) refuse(path, 'an object', value);
    const copy: Record<string, unknown> = {};
    for (const [key, rule] of Object.entries(fields)) {
      const field = (value as Record<string, unknown>)[key];
      const isGiven = rule === json ? field !== undefined : field != null;
      if (isGiven || required.includes(key)) copy[key] = rule(field, within(path, key));
    }
    return copy;
  };
}

/** An object of options, in which an unknown field is a mistake. */
export function options(fields: Fields, required?: string[]): Rule {
  return (value, path) => {
    const given = object(value ?? {}, path) as Record<string, unknown>;
    const unknown = Object.keys(given).find((key) => given[key] !== undefined && !Object.hasOwn(fields, key));
    if (unknown !== undefined) throw new Refusal(within(path, unknown), { known: Object.keys(fields) });
    return data(fields, required)(given, path);
  };
}

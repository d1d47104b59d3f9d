/** Checks values from untyped callers. Each rule returns a plain copy that can be sent to a worker. */
import { AskbookError } from './error.js';

export type Rule = (value: unknown, name: string) => unknown;

/** Applies `rule` to a value that is only claimed to be a `T`. */
export function check<T>(rule: Rule, value: T, name: string): T {
  return rule(value, name) as T;
}

/** Text is never echoed, since a misplaced key would end up in a log. */
function refuse(name: string, wanted: string, value: unknown): never {
  const kind = Array.isArray(value) ? 'a list' : typeof value === 'object' ? 'an object' : `a ${typeof value}`;
  const shown = value == null || typeof value === 'number' || typeof value === 'boolean' ? String(value) : kind;
  throw new AskbookError('invalid_option', `${name} must be ${wanted}, but is ${value === '' ? 'empty' : shown}.`);
}

export function when(wanted: string, test: (value: unknown) => boolean): Rule {
  return (value, name) => (test(value) ? value : refuse(name, wanted, value));
}

const isRecord = (value: unknown): value is Record<string, unknown> =>
  Object.prototype.toString.call(value) === '[object Object]';

/** Half of a surrogate pair, as left by cutting a string, is replaced: Rust's strings cannot hold one. */
export const text: Rule = (value, name) =>
  typeof value === 'string' ? value.replace(/\p{Surrogate}/gu, '\uFFFD') : refuse(name, 'text', value);
export const name: Rule = (value, label) =>
  typeof value === 'string' && value.trim() ? text(value, label) : refuse(label, 'text that is not empty', value);
export const flag = when('true or false', (value) => typeof value === 'boolean');
export const callback = when('a function', (value) => typeof value === 'function');
export const object = when('an object', isRecord);
export const address = when(
  'a URL or a path',
  (value) => value instanceof URL || (typeof value === 'string' && !!value),
);
export const signal = when('an AbortSignal', (value) => typeof (value as AbortSignal).addEventListener === 'function');

export function between(min: number, max: number): Rule {
  return when(`a number from ${min} to ${max}`, (value) => typeof value === 'number' && value >= min && value <= max);
}

export function whole(min: number, max = 1_000_000_000): Rule {
  const test = (value: unknown) => Number.isInteger(value) && (value as number) >= min && (value as number) <= max;
  return when(`a whole number from ${min} to ${max}`, test);
}

export function oneOf(...choices: string[]): Rule {
  return when(choices.map((choice) => `"${choice}"`).join(' or '), (value) => choices.includes(value as string));
}

export function listOf(rule: Rule): Rule {
  return (value, name) =>
    Array.isArray(value)
      ? Array.from(value, (item, index) => rule(item, `${name}[${index}]`))
      : refuse(name, 'a list', value);
}

export function recordOf(rule: Rule): Rule {
  return (value, name) =>
    Object.fromEntries(
      Object.entries(object(value, name) as object).map(([k, v]) => [text(k, name) as string, rule(v, `${name}.${k}`)]),
    );
}

const MAX_JSON_DEPTH = 64;

const fits = (value: unknown, depth: number): boolean =>
  typeof value !== 'object' || !value || (depth > 0 && Object.values(value).every((item) => fits(item, depth - 1)));

export const json: Rule = (value, name) => {
  try {
    const copy = JSON.parse(JSON.stringify(value)) as unknown;
    if (fits(copy, MAX_JSON_DEPTH)) return copy;
  } catch {
    // It holds a cycle, a BigInt or nothing.
  }
  return refuse(name, `JSON of at most ${MAX_JSON_DEPTH} levels`, value);
};

/** An object of data. Only the named fields are copied, and `null` counts as absent. */
export function data(fields: Record<string, Rule>, ...required: string[]): Rule {
  return (value, name) => {
    if (typeof value !== 'object' || !value || Array.isArray(value)) refuse(name, 'an object', value);
    const copy: Record<string, unknown> = {};
    for (const [key, rule] of Object.entries(fields)) {
      const field = (value as Record<string, unknown>)[key];
      if (field != null || required.includes(key)) copy[key] = rule(field, `${name}.${key}`);
    }
    return copy;
  };
}

/** An object of options, in which an unknown field is a mistake. */
export function options(fields: Record<string, Rule>, ...required: string[]): Rule {
  return (value, name) => {
    const given = object(value ?? {}, name) as Record<string, unknown>;
    const unknown = Object.keys(given).find((key) => given[key] !== undefined && !Object.hasOwn(fields, key));
    if (unknown === undefined) return data(fields, ...required)(given, name);
    const message = `${name}.${unknown} is not an option. The options are ${Object.keys(fields).join(', ')}.`;
    throw new AskbookError('invalid_option', message);
  };
}

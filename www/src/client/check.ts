/** Applies the rules for options, and words a refusal for the library's callers. */
import { type Changes, ruleForRequest } from '../options/index.js';
import * as is from '../options/rules.js';
import type { Requests } from '../protocol/types.js';
import { AskbookError } from './error.js';

const wasm = is.when(
  'a URL, bytes or a WebAssembly.Module',
  (value) => typeof value === 'string' || /URL|Array\w*]|Module/.test(Object.prototype.toString.call(value)),
);

/** The rules for `RuntimeOptions`, which never reach the engine. */
export const RUNTIME = { wasm, extrasWasm: wasm, embedderWasm: wasm, worker: is.flag };

export const STOPPABLE = { signal: is.signal };

/** Applies `rule` to a value that is only claimed to be a `T`. */
export function check<T>(rule: is.Rule, value: T, path: string): T {
  try {
    return rule(value, path) as T;
  } catch (error) {
    throw error instanceof is.Refusal ? new AskbookError('invalid_option', explain(error)) : error;
  }
}

/** Checks a method's arguments. `ownOptions` has the rules for those options that stay on this side, such as `signal`. */
export function checkRequest<Args>(method: keyof Requests, args: Args, ownOptions?: Changes): Args {
  return check(ruleForRequest(method, ownOptions), args, '');
}

function explain({ path, fault }: is.Refusal): string {
  if ('known' in fault) return `${path} is not an option. The options are ${fault.known.join(', ')}.`;
  return `${path} must be ${fault.wanted}, but is ${fault.word ? `"${fault.word}"` : show(fault.value)}.`;
}

/** Other text is never echoed, since a misplaced key would end up in a log. */
function show(value: unknown): string {
  if (value == null || typeof value === 'number' || typeof value === 'boolean') return String(value);
  if (value === '') return 'empty';
  return Array.isArray(value) ? 'a list' : typeof value === 'object' ? 'an object' : `a ${typeof value}`;
}

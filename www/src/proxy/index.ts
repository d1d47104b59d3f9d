/**
 * The author's proxy: it keeps keys off the page, limits what readers can spend, and takes their reports.
 * It uses only web standards, so it runs on Cloudflare Workers, Vercel, Deno and Node.
 */
import type { ProxyHandler } from './cors.js';
import { type Environment, settingsFrom } from './environment.js';
import { handlerFor } from './handler.js';
import { describeBudget } from './limits.js';
import type { BaseProxyOptions, ProxyOptions } from './options.js';
import { checkOptions } from './settings.js';

export type { QuestionReport } from '../protocol/types.js';
export type * from './options.js';
export type { Environment, ProxyHandler };
export { type DenoKv, denoKvSink, denoKvStore } from './storage/deno-kv.js';
export { type DurableSql, durableObjectSink, durableObjectStore } from './storage/durable-object.js';
export { memoryStore } from './storage/memory.js';
export { type PostgresQuery, postgresSink, postgresStore } from './storage/postgres.js';

/**
 * Makes the proxy as a `fetch` handler. It throws a `TypeError` if an option is wrong or unknown. The handler itself
 * always responds.
 */
export function createProxy(options: ProxyOptions | BaseProxyOptions): ProxyHandler {
  return handlerFor(checkOptions(options));
}

/**
 * Makes the proxy from the `ProxyVariables` in `env`, and logs what the worst day can cost. `options` win over the
 * variables.
 */
export function createProxyFromEnv(env: Environment, options: Partial<ProxyOptions> = {}): ProxyHandler {
  const settings = settingsFrom(env, options);
  if (settings.models.length > 0) console.log(describeBudget(settings));
  return handlerFor(settings);
}

/** What differs between a browser and Node. */
import { AskbookError } from './error.js';

/** True in Node, Deno and Bun, which have files but no IndexedDB. */
export function isServer(): boolean {
  return typeof document === 'undefined' && globalThis.process?.versions?.node !== undefined;
}

/** The name is a variable so that bundlers for the browser leave it alone. */
async function builtin<T>(name: string): Promise<T> {
  return (await import(/* webpackIgnore: true */ /* @vite-ignore */ name)) as T;
}

/** Reads a `file:` address. */
export async function readFile(url: string): Promise<Uint8Array<ArrayBuffer>> {
  const files = await builtin<typeof import('node:fs/promises')>('node:fs/promises');
  const { fileURLToPath } = await builtin<typeof import('node:url')>('node:url');
  return files.readFile(fileURLToPath(url));
}

/** Resolves an address against the page, or a path against the working folder. */
export async function absolute(address: string | URL, option: string): Promise<URL> {
  if (isServer() && typeof address === 'string' && !/^(https?|file):/i.test(address)) {
    return (await builtin<typeof import('node:url')>('node:url')).pathToFileURL(address);
  }
  try {
    return new URL(address, globalThis.document?.baseURI ?? globalThis.location?.href);
  } catch {
    throw new AskbookError('invalid_option', `${option} must be an address, but "${String(address)}" is not one.`);
  }
}

/** The address of an index's folder, however it was written. */
export async function indexFolder(address: string | URL, option: string): Promise<string> {
  const url = await absolute(address, option);
  url.pathname = url.pathname.replace(/(\/manifest\.json|\/)?$/, '/');
  url.search = url.hash = '';
  return url.href;
}

/** Resolves a service's `endpoint` against the page, since a worker would resolve it against its own script. */
export function withAbsoluteEndpoint<T extends object | undefined>(service: T): T {
  const endpoint = (service as { endpoint?: string } | undefined)?.endpoint;
  if (!endpoint || !/^\.{0,2}\//.test(endpoint) || typeof document === 'undefined') return service;
  try {
    return { ...service, endpoint: new URL(endpoint, document.baseURI).href };
  } catch {
    return service;
  }
}

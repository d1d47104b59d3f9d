/** What the client's tests share: small books, and a site that serves the package. */
import { test as base, expect } from '@playwright/test';
import { DIST, sampleIndex } from '../support/books.mjs';
import { startLlmServer } from '../support/llm-server.mjs';
import { serve } from '../support/server.mjs';

export { expect };

export const LIDAR = 'How does a lidar measure distance?';
export const WINDUP = 'What is integral windup?';

/** The page has no inline script, so that it also works under a strict policy. */
const PAGE = '<!doctype html><title>Test</title><script type="module" src="/page.js"></script>';
const SCRIPT = `
  import * as askbook from '/dist/index.js';
  window.askbook = askbook;
  window.events = [];
  window.start = async (options) => {
    window.book = await askbook.openBook({ index: '/askbook/', onEvent: (event) => events.push(event), ...options });
    return book.status;
  };
  window.failure = (promise) => promise.then(
    () => 'no failure',
    (error) => ({ code: error.code, message: error.message, isOurs: error instanceof askbook.AskbookError }),
  );`;

export async function startSite(index, options) {
  const site = await serve({ '/dist/': DIST, '/askbook/': index }, options);
  site.route('/', PAGE);
  site.route('/page.js', SCRIPT);
  /** The index files that were requested, other than the manifest. */
  site.indexRequests = () => site.requests.map(({ path }) => path).filter((path) => path.endsWith('.bin'));
  /** Loads the page, on which `start(options)` opens `book`. */
  site.visit = (page) => page.goto(site.url);
  site.open = async (page, bookOptions) => {
    await site.visit(page);
    return page.evaluate((given) => globalThis.start(given), bookOptions);
  };
  return site;
}

/** `site` serves the sample book with keywords alone, and `hybridSite` with its encoder. Uncaught errors fail a test. */
export const test = base.extend({
  site: async ({ context }, use) => useSite(context, await sampleIndex({ model: 'none' }), use),
  hybridSite: async ({ context }, use) => useSite(context, await sampleIndex(), use),
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  llm: async ({}, use) => {
    const llm = await startLlmServer();
    llm.options = { llm: { endpoint: llm.endpoint, model: 'scripted', maxRetries: 0 } };
    await use(llm);
    await llm.close();
  },
});

async function useSite(context, index, use) {
  const errors = [];
  context.on('weberror', (event) => errors.push(event.error().message));
  const site = await startSite(index);
  await use(site);
  await site.close();
  expect(errors).toEqual([]);
}

export const ask = (page, question, options) =>
  page.evaluate(([text, given]) => globalThis.book.ask(text, given), [question, options]);

export const search = (page, question, options) =>
  page.evaluate(([text, given]) => globalThis.book.search(text, given), [question, options]);

export const sessions = (page, method, ...args) =>
  page.evaluate(([name, given]) => globalThis.book.sessions[name](...given), [method, args]);

export const status = (page) => page.evaluate(() => globalThis.book.status);

/** Starts an answer that the server holds open, and resolves to its turn once text has come. */
export function askAndLeaveOpen(page, question, options) {
  return page.evaluate(
    ([text, given]) =>
      new Promise((resolve) => {
        let turn;
        const hooks = { onTurn: (latest) => (turn = latest), onText: () => resolve(turn) };
        globalThis.answer = globalThis.book.ask(text, { ...given, ...hooks });
      }),
    [question, options],
  );
}

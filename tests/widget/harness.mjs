/** Playwright fixtures for the widget. Every test also fails on an uncaught error or an unexpected CSP violation. */
import { test as base, expect } from '@playwright/test';
import { chromiumOptions } from '../../scripts/lib/browsers.mjs';
import { startLlmServer } from '../support/llm-server.mjs';
import { openChat } from '../support/reader.mjs';
import { selectText, startSite } from './site.mjs';

export { expect };
export { ask, launcher, openChat, openInBook, questionField } from '../support/reader.mjs';

export const PHONE = { viewport: { width: 375, height: 740 }, hasTouch: true, isMobile: true };
export const BACKLASH = 'What is backlash in a gearbox?';
export const BACKLASH_ANSWER = 'Backlash is the free play between meshing teeth [1].';

/** Tests play hosted providers themselves, and a request that they miss must reach nobody. */
const LOOPBACK_ONLY = '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1';

export const test = base.extend({
  launchOptions: [{ ...chromiumOptions(), args: [...chromiumOptions().args, LOOPBACK_ONLY] }, { scope: 'worker' }],
  viewport: { width: 1440, height: 900 },
  permissions: ['clipboard-read', 'clipboard-write'],
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  llm: async ({}, use) => {
    const llm = await startLlmServer();
    llm.always({ text: BACKLASH_ANSWER });
    await use(llm);
    await llm.close();
  },
  site: async ({ llm }, use) => {
    const site = await startSite(llm);
    await use(site);
    await site.close();
  },
  /** What went wrong in the page. A test that expects something empties it. */
  problems: [
    async ({ page }, use) => {
      const problems = [];
      page.on('pageerror', (error) => problems.push(error.stack ?? error.message));
      page.on('console', (message) => /Content Security Policy/.test(message.text()) && problems.push(message.text()));
      await use(problems);
      expect(problems).toEqual([]);
    },
    { auto: true },
  ],
  /** The page `/gears`, with the chat open. */
  chat: async ({ page, site }, use) => {
    await page.goto(`${site.url}/gears`);
    await openChat(page);
    await use(page);
  },
});

export const button = (scope, name) => scope.getByRole('button', { name, exact: true });
export const log = (page) => page.getByRole('log');
export const panel = (page) => page.getByRole('dialog');
export const badge = (page, number = 1) => log(page).getByRole('button', { name: new RegExp(`^Source ${number}:`) });
export const passage = (page) => page.getByRole('region', { name: /^Source \d/ });
export const clipboard = (page) => page.evaluate(() => navigator.clipboard.readText());

/** Sends a question without waiting for its answer. */
export async function send(page, question) {
  await page.getByRole('textbox', { name: 'Your question' }).fill(question);
  await page.keyboard.press('Enter');
}

/** Selects text in the page and attaches it to the next question. */
export async function attach(page, first, last) {
  await page.evaluate(selectText, [first, last]);
  await button(page, 'Ask about this').click();
  await expect(panel(page)).toBeVisible();
}

/** Resolves to the next finished turn after `action`. */
export async function turnAfter(page, action) {
  const pending = await page.evaluateHandle(() => ({
    turn: new Promise((resolve) => addEventListener('askbook:answer', (event) => resolve(event.detail.turn))),
  }));
  await action();
  return pending.evaluate(({ turn }) => turn);
}

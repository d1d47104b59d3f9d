/** Playwright fixtures for the widget. Every test also fails on an uncaught error or an unexpected CSP violation. */
import { readFileSync } from 'node:fs';
import { test as base, expect } from '@playwright/test';
import { chromiumOptions } from '../../scripts/lib/browsers.mjs';
import { startLlmServer } from '../support/llm-server.mjs';
import { ask, openChat } from '../support/reader.mjs';
import { startDocusaurusSite } from './docusaurus-host.mjs';
import { selectText, startSite } from './site.mjs';

export { expect };
export { ask, launcher, openChat, openInBook, questionField } from '../support/reader.mjs';

export const PHONE = { viewport: { width: 375, height: 740 }, hasTouch: true, isMobile: true };
export const BACKLASH = 'What is backlash in a gearbox?';
export const GREASE = 'How often is grease renewed?';
export const LIDAR = 'How does a lidar measure distance?';
export const BACKLASH_ANSWER = 'Backlash is the free play between meshing teeth [1].';

/** Tests play hosted providers themselves, and a request that they miss must reach nobody. */
const LOOPBACK_ONLY = '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1';

/** Playwright turns the back-forward cache off, and readers have it on. */
const LAUNCH = {
  ...chromiumOptions(),
  args: [...chromiumOptions().args, LOOPBACK_ONLY],
  ignoreDefaultArgs: ['--disable-back-forward-cache'],
};

export const test = base.extend({
  launchOptions: [LAUNCH, { scope: 'worker' }],
  viewport: { width: 1440, height: 900 },
  permissions: ['clipboard-read', 'clipboard-write'],
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  llm: async ({}, use) => {
    const llm = await startLlmServer();
    llm.always({ text: BACKLASH_ANSWER });
    await use(llm);
    await llm.close();
  },
  /** The configuration runs each `*.hosts.spec.mjs` once on the plain site and once on Docusaurus. */
  host: ['plain', { option: true }],
  site: async ({ llm, host }, use) => {
    const site = await (host === 'plain' ? startSite : startDocusaurusSite)(llm);
    await use(site);
    await site.close();
  },
  /** What went wrong in the page. A test that expects something empties it. */
  problems: [
    async ({ page }, use) => {
      const problems = [];
      page.on('pageerror', (error) => problems.push(error.stack ?? error.message));
      page.on(
        'console',
        (message) => /Content Security Policy|reactive_graph/.test(message.text()) && problems.push(message.text()),
      );
      await use(problems);
      expect(problems).toEqual([]);
    },
    { auto: true },
  ],
  /** The page `/gears`, with the chat open. */
  chat: async ({ page, site }, use) => {
    await visit(page, `${site.url}/gears`);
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

/** Presses an item of the header's menu. */
export async function choose(page, name, menu = 'More') {
  await button(panel(page), menu).click();
  await button(panel(page), name).click();
}

/** Sends a question without waiting for its answer. */
export async function send(page, question) {
  await page.getByRole('textbox', { name: 'Your question' }).fill(question);
  await page.keyboard.press('Enter');
}

/** Asks, and leaves the answer unfinished until `llm.release`. */
export async function holdAnswer(page, llm, question) {
  llm.reply({ pieces: ['Partly said'], hold: true });
  await send(page, question);
  await expect(log(page)).toContainText('Partly said');
}

/** Holds a file back until the result is called. */
export function hold(site, path) {
  let release;
  const held = new Promise((resolve) => (release = resolve));
  site.route(path, ({ file }) => held.then(() => file));
  return release;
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

/** Loads a page, and waits until its framework has added the element. */
export async function visit(page, url) {
  await page.goto(url);
  await page.locator('ask-book').waitFor({ state: 'attached' });
  // Docusaurus draws its code blocks anew once it has hydrated. Until that has settled, its own code throws on a resize.
  await page.locator('html:not([data-has-hydrated=false])').waitFor({ state: 'attached' });
  await page.evaluate(() => document.documentElement.dataset.hasHydrated && new Promise(requestIdleCallback));
}

export const overlap = (a, b) =>
  a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

export const chatTitles = (page) => page.locator('.session .name');
export const chatRow = (page, title) => page.getByRole('group', { name: title });

/** Chooses a file in History. */
export const upload = (page, text) =>
  page
    .locator('[type=file]')
    .setInputFiles({ name: 'chats.json', mimeType: 'application/json', buffer: Buffer.from(text) });

/** Presses a button of History, and resolves to the text of the file that it saves. */
export async function download(page, name) {
  const [file] = await Promise.all([page.waitForEvent('download'), button(page, name).click()]);
  return readFileSync(await file.path(), 'utf8');
}

/** Asks two questions in two chats, and opens History. */
export async function twoChats(page) {
  await ask(page, BACKLASH);
  await button(page, 'New chat').click();
  await expect(log(page)).toBeEmpty();
  await ask(page, GREASE);
  await button(page, 'History').click();
  await expect(chatTitles(page)).toHaveText([GREASE, BACKLASH]);
}

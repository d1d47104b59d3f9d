/** What becomes of a question, and of a temporary chat, when the page is reloaded, left or returned to. */
import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import {
  BACKLASH,
  GREASE,
  LIDAR,
  ask,
  attach,
  button,
  chatTitles,
  choose,
  expect,
  holdAnswer,
  log,
} from './harness.mjs';
import { launcher, openChat, panel, questionField, send, test, visit } from './harness.mjs';
import { selectText } from './site.mjs';

const QUOTE = 'Grease keeps the teeth';
const BANNER = 'Temporary chat:';
const questions = (page) => log(page).locator('.question');
const quotes = (page) => panel(page).locator('.quotes li');
const toggleTemporary = (page) => choose(page, 'Temporary chat');

// Chromium drops a cached page when one of its finalizers comes due, which is a matter of chance.
test.beforeEach(({ page }) => page.addInitScript(() => delete self.FinalizationRegistry));

/** Holds back the files that match until the result is called. */
function hold(site, path) {
  let release;
  const held = new Promise((resolve) => (release = resolve));
  const restore = site.route(path, ({ file }) => held.then(() => file));
  return () => [restore(), release()];
}

/** Loads a page that can later tell whether it came from the back-forward cache, and opens its chat. */
async function arrive(page, url) {
  await visit(page, url);
  await page.evaluate(() => addEventListener('pageshow', ({ persisted }) => (window.isRestored = persisted)));
  await openChat(page);
  await expect(panel(page)).not.toContainText('Opening the book');
}

/** Goes back or forward, to a page that must come from that cache or must not. */
async function travel(page, way, isRestored) {
  await page[way]({ waitUntil: isRestored ? 'commit' : 'load' });
  await expect.poll(() => page.evaluate(() => Boolean(window.isRestored))).toBe(isRestored);
  if (!isRestored) await openChat(page);
}

test('a question that waits for the book, or behind another, is in the field after a reload', async ({
  page,
  site,
  llm,
}) => {
  const release = hold(site, /manifest\.json$/);
  await visit(page, `${site.url}/gears`);
  await openChat(page);
  await attach(page, QUOTE);
  await send(page, 'Why is that?');
  await expect(questions(page)).toHaveText(['Why is that?']);
  await page.keyboard.type('And then');
  await visit(page, `${site.url}/gears?ask=Linked`);
  release();
  await expect(quotes(page)).toContainText([QUOTE]);
  await expect(questionField(page)).toHaveValue('Why is that?\nAnd then\nLinked');

  await holdAnswer(page, llm, BACKLASH);
  await page.locator('ask-book').evaluate((element, question) => void element.ask(question), GREASE);
  await page.reload();
  await openChat(page);
  await expect(questions(page)).toHaveText([BACKLASH]);
  await expect(questionField(page)).toHaveValue(GREASE);
  await expect(quotes(page)).toHaveCount(0);
});

test('a question that was stored before the page heard of it is not doubled', async ({ page, site, llm }) => {
  await page.addInitScript(() => {
    window.Worker = class extends Worker {
      constructor(...given) {
        super(...given);
        this.addEventListener('message', (event) => event.data.progress && event.stopImmediatePropagation());
      }
    };
  });
  await arrive(page, `${site.url}/gears`);
  await button(page, 'New chat').click();
  await attach(page, QUOTE);
  llm.reply({ pieces: ['Partly said'], hold: true });
  await send(page, BACKLASH);
  await expect.poll(() => llm.requests.length).toBe(1);
  await page.reload();
  await openChat(page);
  await expect(questions(page)).toHaveText([BACKLASH]);
  await expect(questionField(page)).toHaveValue('');
  await expect(quotes(page)).toHaveCount(0);
});

test('a question that is sent before the code has come keeps its quote over a reload', async ({ page, site }) => {
  const release = hold(site, /widget_bg.*\.wasm$/);
  await visit(page, `${site.url}/gears`);
  await page.evaluate(selectText, [QUOTE]);
  await page.keyboard.press('Control+i');
  await send(page, 'Why is that?');
  await page.reload();
  release();
  await openChat(page);
  await expect(questionField(page)).toHaveValue('Why is that?');
  await expect(quotes(page)).toContainText([QUOTE]);
});

test('a page that comes back from the cache follows the tab', async ({ page, site }) => {
  await arrive(page, `${site.url}/gears`);
  await arrive(page, `${site.url}/sensors`);
  await toggleTemporary(page);
  await ask(page, BACKLASH);
  await questionField(page).fill('Half a thought');

  await travel(page, 'goBack', true);
  await expect(panel(page)).toContainText(BANNER);
  await expect(questions(page)).toHaveText([BACKLASH]);
  await expect(questionField(page)).toHaveValue('Half a thought');
  await ask(page, GREASE);

  await travel(page, 'goForward', true);
  await expect(questions(page)).toHaveText([BACKLASH, GREASE]);
  await expect(questionField(page)).toHaveValue('');
  await toggleTemporary(page);

  await travel(page, 'goBack', true);
  await expect(panel(page)).not.toContainText(BANNER);
  await expect(log(page)).toBeEmpty();
  await ask(page, LIDAR);
  await button(page, 'History').click();
  await expect(chatTitles(page)).toHaveText([LIDAR]);
});

test('a temporary chat goes on in a page that was not cached', async ({ page, site }) => {
  await arrive(page, `${site.url}/gears`);
  await toggleTemporary(page);
  await ask(page, BACKLASH);
  await page.evaluate(() => void ((self.channel = new BroadcastChannel('drop')).onmessage = () => {}));
  await arrive(page, `${site.url}/sensors`);
  // Chromium drops a cached page to which a message is broadcast.
  await page.evaluate(() => new BroadcastChannel('drop').postMessage(''));
  await ask(page, GREASE);
  await travel(page, 'goBack', false);
  await expect(panel(page)).toContainText(BANNER);
  await expect(questions(page)).toHaveText([BACKLASH, GREASE]);
});

test('a cached page does not ask what another has sent since, and shows how a saved chat went on', async ({
  page,
  site,
  llm,
}) => {
  // Without the history's broadcasts, Chromium keeps the page.
  await page.addInitScript(() => (BroadcastChannel.prototype.postMessage = () => {}));
  await visit(page, `${site.url}/gears`);
  // The book opens only once the page is back. A download that was held instead would have it dropped.
  await page.evaluate(() => {
    const back = new Promise((resolve) => addEventListener('pageshow', () => resolve((window.isRestored = true))));
    window.Worker = class extends Worker {
      constructor(...given) {
        super(...given);
        const delay = (event) => {
          event.stopImmediatePropagation();
          window.isHeld = true;
          void back.then(() => this.onmessage(event));
        };
        this.addEventListener('message', delay, { once: true });
      }
    };
  });
  await openChat(page);
  await send(page, BACKLASH);
  await expect(questions(page)).toHaveText([BACKLASH]);
  await page.waitForFunction(() => window.isHeld);
  await arrive(page, `${site.url}/sensors`);
  await expect(questionField(page)).toHaveValue(BACKLASH);
  await ask(page, BACKLASH);
  await travel(page, 'goBack', true);
  await expect(log(page)).toContainText('free play');
  await expect(questionField(page)).toHaveValue('');
  await ask(page, GREASE);
  await travel(page, 'goForward', true);
  await expect(questions(page)).toHaveText([BACKLASH, GREASE]);
  expect(llm.requests).toHaveLength(2);
});

test('no text of a temporary chat reaches the profile, and its key ends with it', async ({
  playwright,
  launchOptions,
  site,
  llm,
}, info) => {
  // Words unlike any other, so that compression cannot hide them.
  const [asked, answered, waiting, typed, saved] = ['Qzx7Kw', 'Jvy3Hb', 'Wfk9Zp', 'Xgq5Dm', 'Ybj2Nv'];
  const profile = info.outputPath('profile');
  const browser = await playwright.chromium.launchPersistentContext(profile, launchOptions);
  const page = await browser.newPage();
  await arrive(page, `${site.url}/gears`);
  await browser.newPage().then((other) => arrive(other, page.url()).then(() => questionField(other).fill(saved)));
  await page.bringToFront();
  await toggleTemporary(page);
  llm.reply({ text: `${answered} [1].` });
  await ask(page, `${BACKLASH} ${asked}`);
  await attach(page, QUOTE);
  await holdAnswer(page, llm, GREASE);
  await page.locator('ask-book').evaluate((element, question) => void element.ask(question), waiting);
  await attach(page, QUOTE);
  await questionField(page).fill(typed);
  await page.reload();
  await launcher(page).click();
  await expect(log(page)).toContainText(answered);
  await expect(questionField(page)).toHaveValue(`${waiting}\n${typed}`);
  await expect(quotes(page)).toContainText([QUOTE]);
  expect(await page.evaluate(() => JSON.stringify({ ...sessionStorage }))).not.toContain(QUOTE);
  expect(await browser.cookies()).toMatchObject([{ expires: -1 }]);

  await toggleTemporary(page);
  await expect(questionField(page)).toHaveValue(`${waiting}\n${typed}`);
  expect(await browser.cookies()).toEqual([]);
  const closed = await browser.newPage();
  await arrive(closed, page.url());
  await toggleTemporary(closed);
  await closed.goto('about:blank');
  const minutesLeft = async () => Math.round(((await browser.cookies())[0].expires - Date.now() / 1000) / 60);
  await expect.poll(minutesLeft).toBe(15);
  await browser.close();
  const files = readdirSync(profile, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const contents = files.map(({ parentPath, name }) => readFileSync(join(parentPath, name)));
  const isOnDisk = (text) =>
    contents.some((bytes) => bytes.includes(text) || bytes.includes(Buffer.from(text, 'utf16le')));
  // The draft of a saved chat shows that the search can find such text.
  expect([asked, answered, waiting, typed, saved].filter(isOnDisk)).toEqual([saved]);
});

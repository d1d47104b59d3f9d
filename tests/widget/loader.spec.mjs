/** The loader, and the element's interface for the host page. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { DIST, ROOT } from '../support/books.mjs';
import { BACKLASH, ask, button, expect, launcher, log, openChat, panel, questionField, test } from './harness.mjs';
import { STRICT } from './site.mjs';

const LABELS = JSON.parse(readFileSync(join(ROOT, 'crates/widget/labels.json'), 'utf8'));
const ours = (site) => site.requests.map(({ path }) => path).filter((path) => /^\/(dist|askbook)\//.test(path));

test('a reader who never asks gets one small file and no layout shift', async ({ page, site }) => {
  await page.goto(`${site.url}/gears`);
  await expect(launcher(page)).toBeVisible();
  await page.locator('pre').hover();
  await expect(button(page, LABELS.askAboutCode)).toBeVisible();
  await page.waitForLoadState('networkidle');
  expect(ours(site)).toEqual(['/dist/widget.js']);
  const shifts = await page.evaluate(() => {
    const observer = new PerformanceObserver(() => {});
    observer.observe({ type: 'layout-shift', buffered: true });
    return observer.takeRecords().length;
  });
  expect(shifts).toBe(0);
});

for (const intent of ['hover', 'focus']) {
  test(`${intent} on the launcher loads the code and the index`, async ({ page, site }) => {
    await page.goto(`${site.url}/gears`);
    await launcher(page)[intent]();
    await expect.poll(() => ours(site)).toContain('/askbook/manifest.json');
    await expect(panel(page)).toBeHidden();
  });
}

test('it can be imported where there is no DOM', async () => {
  expect(Object.keys(await import(pathToFileURL(join(DIST, 'widget.js'))))).toEqual([]);
});

for (const file of ['/dist/widget/panel.js', '/dist/wasm/widget_bg.wasm']) {
  test(`a failed download of ${file} is reported and can be retried`, async ({ page, site }) => {
    const restore = site.route(file, { status: 503 });
    await page.goto(`${site.url}/gears`);
    await page.evaluate(() => addEventListener('askbook:error', () => (window.reported = true)));
    await launcher(page).click();
    await expect(page.getByRole('alert')).toHaveText(LABELS.loadFailed);
    expect(await page.evaluate(() => window.reported)).toBe(true);
    restore();
    await button(page, 'Close').click();
    await openChat(page);
    await expect(page.getByRole('alert')).toHaveCount(0);
  });
}

for (const [csp, directive] of [
  ["default-src 'self'", "script-src 'wasm-unsafe-eval'"],
  [`${STRICT}; connect-src 'none'`, "connect-src 'self'"],
]) {
  test(`a policy without ${directive} is told so`, async ({ page, site, problems }) => {
    site.csp = csp;
    await page.goto(`${site.url}/gears`);
    await launcher(page).click();
    await expect(page.getByRole('alert')).toHaveText(LABELS.loadBlocked.replace('{directive}', directive));
    problems.splice(0, Infinity, ...problems.filter((problem) => !/Content Security Policy/.test(problem)));
  });
}

test('open, ask and close work from the page, and fire their events', async ({ page, site, llm }) => {
  llm.reply({ text: 'First [1].' }, { text: 'Second [1].' });
  await page.goto(`${site.url}/gears`);
  const seen = await page.evaluate(async (question) => {
    const events = [];
    for (const name of ['open', 'answer', 'close']) addEventListener(`askbook:${name}`, () => events.push(name));
    const element = document.querySelector('ask-book');
    await element.open();
    const selectedText = 'Backlash is the free play.';
    const turns = await Promise.all([element.ask(question), element.ask('Explain this', { selectedText })]);
    const refusal = await element.ask('x'.repeat(4100)).catch((error) => error.code);
    element.close();
    await new Promise((resolve) => addEventListener('askbook:close', resolve));
    return { events, turns: turns.map((turn) => [turn.text, turn.mode]), refusal };
  }, BACKLASH);
  expect(seen).toEqual({
    events: ['open', 'answer', 'answer', 'close'],
    turns: [
      ['First [1].', 'full_book'],
      ['Second [1].', 'selected_text'],
    ],
    refusal: 'question_too_long',
  });
});

test('a note with nothing to do, as the plugin leaves before a reload, reopens the chat', async ({ chat }) => {
  await chat.evaluate(() => (sessionStorage['askbook:resume'] = JSON.stringify({ at: Date.now() })));
  await chat.reload();
  await expect(panel(chat)).toBeVisible();
});

test('an ?ask= link fills in the question and does not send it', async ({ page, site, llm }) => {
  await page.goto(`${site.url}/gears?tab=1&ask=${encodeURIComponent('Why <b>grease</b>?')}`);
  await expect(questionField(page)).toHaveValue('Why <b>grease</b>?');
  await expect(page).toHaveURL(`${site.url}/gears?tab=1`);
  await expect(page.getByRole('button', { name: /^Tell me about/ }).first()).toBeVisible();
  await expect(log(page)).toBeEmpty();
  expect(llm.requests).toEqual([]);
});

test('the shortcut can be changed, and the launcher hidden', async ({ page, site }) => {
  Object.assign(site.attributes, { shortcut: 'alt+k', launcher: 'none' });
  await page.goto(`${site.url}/gears`);
  await expect(launcher(page)).toBeHidden();
  await page.keyboard.press('Control+i');
  await page.keyboard.press('Alt+k');
  await expect(questionField(page)).toBeFocused();
  await page.keyboard.press('Alt+k');
  await expect(panel(page)).toBeHidden();
});

test('properties that are set before the upgrade count', async ({ page, site }) => {
  const script = `Object.assign(document.querySelector('ask-book'), {
    labels: { launcher: 'Frag das Buch' },
    suggestions: ['${BACKLASH}'],
    options: { llm: () => 'From a function [1].' },
  });`;
  site.route('/site.js', script);
  site.attributes = { index: '/askbook/' };
  await page.goto(`${site.url}/gears`);
  await button(page, 'Frag das Buch').click();
  await button(page, BACKLASH).click();
  await expect(log(page)).toContainText('From a function');
});

test('another index or user gets its own chats, and the first gets its own back', async ({ chat, site }) => {
  site.mounts['/v2/'] = site.mounts['/askbook/'];
  const set = (name, value) => chat.locator('ask-book').evaluate((at, pair) => at.setAttribute(...pair), [name, value]);
  await ask(chat, BACKLASH);
  await set('index', '/v2/');
  await expect.poll(() => site.requests.map(({ path }) => path)).toContain('/v2/manifest.json');
  await expect(log(chat)).toBeEmpty();
  await set('index', '/askbook/');
  await expect(log(chat)).toContainText(BACKLASH);
  await set('user-id', 'someone-else');
  await expect(log(chat)).toBeEmpty();
});

test('an element that leaves the page gives it back, and works when it returns', async ({ chat }) => {
  await ask(chat, BACKLASH);
  const element = await chat.locator('ask-book').elementHandle();
  await element.evaluate((widget) => widget.remove());
  await expect(chat.locator('html')).not.toHaveAttribute('data-askbook');
  await element.evaluate((widget) => document.body.append(widget));
  await openChat(chat);
  await expect(log(chat)).toContainText(BACKLASH);
});

test('the passages download while a question is typed, but not under Save-Data', async ({ page, site }) => {
  const isShard = (path) => /\/terms-/.test(path);
  await page.goto(`${site.url}/gears`);
  await page.evaluate(() => Object.defineProperty(navigator, 'connection', { value: { saveData: true } }));
  await openChat(page);
  await expect(page.locator('.suggestion').first()).toBeVisible();
  await questionField(page).pressSequentially('What is backlash in ', { delay: 20 });
  expect(ours(site).filter(isShard)).toEqual([]);

  await page.evaluate(() => (navigator.connection.saveData = false));
  await questionField(page).pressSequentially('a gearbox?');
  await expect.poll(() => ours(site).some(isShard)).toBe(true);
  await expect(log(page)).toBeEmpty();
});

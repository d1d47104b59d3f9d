/** What a reader and a site choose for studying: who is reading, the selection alone, and the actions on a page. */
import { readFileSync } from 'node:fs';
import { text as readText } from 'node:stream/consumers';
import AxeBuilder from '@axe-core/playwright';
import { BACKLASH, GREASE, PHONE, ask, attach, button, choose, download, expect, log } from './harness.mjs';
import { hold, openChat, panel, questionField, send, test, turnAfter } from './harness.mjs';
import { selectText } from './site.mjs';

const STORED = JSON.parse(readFileSync(new URL('../fixtures/widget-reader-v1/storage.json', import.meta.url)));
const WIDGET = '/dist/wasm/widget_bg.wasm';
const QUOTE = 'Grease keeps the teeth';

const element = (page) => page.locator('ask-book');
const lastPrompt = (llm) => JSON.stringify(llm.requests.at(-1).body);
const expectAccessible = async (page) =>
  expect((await new AxeBuilder({ page }).include('ask-book').analyze()).violations).toEqual([]);

test("a reader's words win over the site's, stay with their user, and reach only the prompt", async ({
  page,
  site,
  llm,
}) => {
  const reports = [];
  site.attributes.report = '/reports';
  site.route('/reports', async ({ request }) => (reports.push(await readText(request)), { status: 204 }));
  const requests = [];
  page.context().on('request', (request) => requests.push(request));
  let workers = 0;
  page.on('worker', () => workers++);
  // This runs before the loader, so the properties are set before the element is defined.
  site.route('/site.js', () => ({
    headers: { 'content-type': 'text/javascript' },
    body: `window.events = [];
      localStorage['askbook:reader:amna'] = '${JSON.stringify(STORED['askbook:reader:amna'])}';
      localStorage['askbook:reader:bilal'] = '{"background":5';
      addEventListener('askbook:answer', ({ detail }) => events.push(detail));
      Object.assign(document.querySelector('ask-book'), {
        reader: { background: 'I keep bees.' },
        options: { reader: { background: 'Overruled', language: 'Welsh' }, onEvent: (event) => events.push(event) },
      });`,
  }));
  await page.goto(`${site.url}/gears`);
  await openChat(page);
  await ask(page, BACKLASH);
  expect(lastPrompt(llm)).toMatch(/I keep bees.*Welsh/);

  await choose(page, 'Settings');
  const background = page.getByRole('textbox', { name: 'Your background' });
  await expect(background).toHaveAccessibleDescription('If left empty, this site uses: I keep bees.');
  await background.fill('I repair bicycles.');
  await expectAccessible(page);
  await button(page, 'Save').click();
  expect(await page.evaluate(() => JSON.parse(localStorage['askbook:reader:']))).toEqual(STORED['askbook:reader:']);
  await element(page).evaluate((it) => (it.options = { ...it.options, reader: { language: 'Maltese' } }));
  await turnAfter(page, () => button(page, 'Regenerate').click());
  expect(lastPrompt(llm)).toMatch(/I repair bicycles.*Maltese/);
  expect(workers).toBe(1);

  await button(page, 'History').click();
  await expect.poll(() => reports.length).toBe(2);
  const elsewhere = [
    await download(page, 'Export'),
    await download(page, 'Markdown'),
    await page.evaluate(() => JSON.stringify([window.events, sessionStorage])),
    reports,
    requests.filter((it) => !it.url().startsWith(llm.endpoint)).map((it) => it.url() + it.postData()),
  ];
  expect(`${elsewhere}`).toContain(BACKLASH);
  expect(`${elsewhere}`).not.toMatch(/bees|bicycles|Welsh|Maltese/);

  for (const [user, words] of Object.entries({ amna: 'I weave carpets.', bilal: '' })) {
    await element(page).evaluate((it, user) => it.setAttribute('user-id', user), user);
    await expect(questionField(page)).toBeVisible();
    await choose(page, 'Settings');
    await expect(background).toHaveValue(words);
  }
  const complaint = page.waitForEvent('console', (message) => message.text().includes('reader.level is not an option'));
  await element(page).evaluate((it) => (it.reader = { level: 1 }));
  await complaint;
});

test('the switch on a quote starts as the author says, and keeps what the reader chose', async ({
  page,
  site,
  llm,
}) => {
  const alone = page.getByRole('switch', { name: 'From the selection alone' });
  site.attributes['selection-only'] = '';
  const release = hold(site, WIDGET);
  await page.goto(`${site.url}/gears`);
  await page.evaluate(selectText, [QUOTE]);
  await page.keyboard.press('Control+i');
  await send(page, BACKLASH);
  llm.reply({ text: 'NOT IN THE BOOK' });
  expect((await turnAfter(page, release)).options.selectionOnly).toBe(true);
  expect(lastPrompt(llm)).not.toContain('free play');

  const widened = await turnAfter(page, () => button(log(page), 'Ask the whole book').click());
  expect(widened.options).toEqual({ selectionOnly: false, search: { currentPage: '/gears' } });
  expect(lastPrompt(llm)).toContain('free play');
  expect((await ask(page, GREASE)).options.selectionOnly).toBeUndefined();

  await attach(page, QUOTE);
  await expect(alone).toBeChecked();
  await alone.press('Space');
  await expectAccessible(page);
  await send(page, 'why '.repeat(3000));
  await expect(page.getByRole('alert')).toContainText('too long');
  await expect(alone).not.toBeChecked();
  await page.reload();
  await openChat(page);
  await expect(alone).not.toBeChecked();
  expect((await ask(page, 'Why is that?')).options.selectionOnly).toBeUndefined();

  await attach(page, QUOTE);
  llm.reply({ text: 'It keeps the teeth [1].\n\nCHOICE: From what?' });
  await turnAfter(page, () => button(page, 'Explain').click());
  const followUp = await turnAfter(page, () => button(log(page), 'From what?').click());
  expect(followUp).toMatchObject({ selectedText: QUOTE, options: { selectionOnly: true } });

  await attach(page, QUOTE);
  const quiz = await turnAfter(page, () => button(page.locator('.ready-made'), 'Quiz me').click());
  expect(quiz).toMatchObject({ question: 'Quiz me on this', options: { quiz: true, selectionOnly: true } });

  const askBy = (options) =>
    element(page).evaluate((it, options) => it.ask('What is it for?', options).catch(({ code }) => code), options);
  const options = { selectionOnly: false, quiz: false, force: true, search: { topK: 1 } };
  expect(await askBy({ selectedText: QUOTE, ...options })).toMatchObject({ selectedText: QUOTE, options });
  expect(await askBy({ selectionOnly: true })).toBe('selection_required');
  expect(await askBy({ selectedTxt: QUOTE })).toBe('invalid_option');
});

test.describe('on a phone', () => {
  test.use(PHONE);

  test("a page's own button starts an action, even before the chat's code has come", async ({ page, site }) => {
    const release = hold(site, WIDGET);
    await page.goto(`${site.url}/gears`);
    await page.evaluate(() =>
      document
        .querySelector('main')
        .insertAdjacentHTML(
          'afterbegin',
          '<button data-askbook-study="quiz">Test me</button><button data-askbook-open>Help</button>',
        ),
    );
    await button(page, 'Test me').tap();
    await expect(panel(page)).toContainText('Opening the book');
    const quiz = { question: 'Quiz me on this page', options: { quiz: true, search: { currentPage: '/gears' } } };
    expect(await turnAfter(page, release)).toMatchObject(quiz);
    expect(await turnAfter(page, () => choose(page, 'Quiz me'))).toMatchObject(quiz);

    const actions = page.getByRole('group', { name: 'Study this page' }).getByRole('button');
    await button(page, 'Close').click();
    await button(page, 'Help').tap();
    await button(page, 'New chat').click();
    await expect(actions).toHaveText(['Quiz me', 'Translate', 'Adapt for me']);
    // The book has a section of this name, but no such page.
    await page.evaluate(() => history.replaceState(history.state, '', '/lubrication'));
    await expect(actions).toHaveCount(0);
    await page.evaluate(() => history.replaceState(history.state, '', '/gears'));
    await expect(actions).toHaveCount(3);

    const study = (...args) => element(page).evaluate((it, args) => it.study(...args).catch(({ code }) => code), args);
    expect([await study('exam'), await study('quiz', { language: 'ur' })]).toEqual([
      'invalid_option',
      'invalid_option',
    ]);
    await element(page).evaluate((it) => it.removeAttribute('endpoint'));
    await expect(actions).toHaveCount(0);
    await study('quiz');
    await expect(page.getByRole('alert')).toContainText('A quiz needs an AI model');
    await button(page, 'Open Settings').click();
    await expect(page.getByRole('textbox', { name: 'Your language' })).toBeVisible();
  });
});

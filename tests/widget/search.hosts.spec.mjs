/** The search box. */
import AxeBuilder from '@axe-core/playwright';
import { buildIndex } from '../support/books.mjs';
import { PHONE, button, chatTitles, expect, log, openChat, panel, test as base, visit } from './harness.mjs';
import { highlightedSentence } from './site.mjs';

const test = base.extend({
  site: ({ site }, use) => use(Object.assign(site, { hasSearch: true })),
  /** The page `/gears`, with the box open. */
  box: async ({ page, site }, use) => {
    await visit(page, `${site.url}/gears`);
    await page.keyboard.press('Control+k');
    await expect(field(page)).toBeFocused();
    await use(page);
  },
});

const field = (page) => page.getByRole('combobox', { name: 'Search the book' });
const options = (page) => page.getByRole('option');
const active = (page) => page.getByRole('option', { selected: true });

test('results come from the first letters, under their page, with the match marked', async ({ box, llm }) => {
  await box.keyboard.type('lu');
  const row = box.getByRole('group', { name: 'Gears' }).getByRole('option').first();
  await expect(row.locator('.name')).toHaveText('Lubrication');
  await expect(row.locator('mark').first()).toHaveText('Lubrication');
  await expect(field(box)).toHaveAttribute('aria-activedescendant', await row.getAttribute('id'));

  await field(box).fill('output torq');
  await expect(options(box).first()).toContainText('The output torque is N_2/N_1 times');
  for (const typo of ['gyroscpoe', 'gyors', 'tempreature bia']) {
    await field(box).fill('');
    await expect(options(box)).toHaveCount(0);
    await field(box).fill(typo);
    await expect(options(box).first()).toHaveAttribute('href', /\/sensors#drift$/);
  }
  await field(box).fill('<b>zebra');
  await expect(panel(box).getByRole('status')).toHaveText('Nothing was found for “<b>zebra”.');
  expect(llm.requests).toEqual([]);
});

test('a result lands as a citation does, leaves the chat closed and stores no turn', async ({ box }) => {
  await box.keyboard.type('laser');
  await box.keyboard.press('Enter');
  await expect(box).toHaveURL(/\/sensors#ranging$/);
  await expect.poll(() => box.evaluate(highlightedSentence)).toContain('timing a pulse of laser light');
  await expect(panel(box)).toHaveCount(0);

  await box.keyboard.press('Control+k');
  await expect(box.getByRole('group', { name: 'Recent searches' }).getByRole('option')).toHaveText(['laser']);
  await box.keyboard.press('Enter');
  await expect(field(box)).toHaveValue('laser');
  await field(box).clear();
  await button(box, 'Clear recent searches').click();
  await expect(options(box)).toHaveCount(0);
  await box.keyboard.press('Escape');
  await openChat(box);
  await button(box, 'History').click();
  await expect(panel(box)).toContainText('No chats here yet.');
  await expect(chatTitles(box)).toHaveCount(0);
});

test('the arrows go round, and the last row hands the text to the chat', async ({ box }) => {
  await box.keyboard.type('What is backlash');
  await expect(active(box)).toContainText('free play');
  await box.keyboard.press('ArrowUp');
  await expect(active(box)).toHaveText('Ask the book: “What is backlash”');
  await box.keyboard.press('ArrowDown');
  await expect(active(box)).toContainText('free play');
  await options(box).last().click();
  await expect(log(box).locator('.question')).toHaveText('What is backlash');
  await expect(log(box)).toContainText('free play between meshing teeth');
});

test('the chat is asked what the results took the text for, and a corrected or ignored word is said', async ({
  box,
}) => {
  const status = panel(box).getByRole('status');
  for (const [typed, asked, said] of [
    ['How is grease renewed?', 'How is grease renewed?', /^Results/],
    ['Zebra grease', 'Zebra grease', /^“Zebra” is not in the book, and was ignored/],
    ['gyors', 'gyors', /^Searched for “gyroscopes” instead of “gyors”/],
    ['What is backl', 'What is backlash', /^Results/],
  ]) {
    await field(box).fill(typed);
    await expect(field(box)).not.toHaveAttribute('data-waiting');
    await expect(options(box).last()).toHaveText(`Ask the book: “${asked}”`);
    await expect(status).toHaveText(said);
    expect((await status.boundingBox()).height > 10).toBe(!said.test('Results'));
  }
  // The rows that are on show stay as they are until the next ones come.
  const isKept = await field(box).evaluate((input) => {
    const row = input.parentNode.querySelector('[role=option]');
    input.value += 'a';
    input.dispatchEvent(new Event('input'));
    return row.isConnected;
  });
  expect(isKept).toBe(true);
  await options(box).last().click();
  await expect(log(box).locator('.question')).toHaveText('What is backlash');
  await expect(log(box)).toContainText('free play between meshing teeth');
});

test('a result that is opened in a new tab is highlighted there, and the box stays', async ({ box, context }) => {
  await box.keyboard.type('laser');
  const row = options(box).filter({ hasText: 'laser light' });
  for (const open of [
    () => box.keyboard.press('Control+Enter'),
    () => row.click({ modifiers: ['Control'] }),
    () => row.click({ button: 'middle' }),
  ]) {
    const [tab] = await Promise.all([context.waitForEvent('page'), open()]);
    await expect(tab).toHaveURL(/\/sensors#ranging$/);
    await expect.poll(() => tab.evaluate(highlightedSentence)).toContain('timing a pulse of laser light');
    expect(context.pages()).toHaveLength(2);
    await tab.close();
  }
  await expect(box).toHaveURL(/\/gears$/);
  await expect(field(box)).toHaveValue('laser');
});

test("a page's title lands at its top, from that page or another", async ({ box }) => {
  await box.setViewportSize({ width: 1440, height: 300 });
  for (const title of ['Gears', 'Sensors']) {
    await box.evaluate(() => scrollTo(0, 1e6));
    await field(box).fill(title);
    await box.keyboard.press('Enter');
    await expect(box.getByRole('heading', { name: title, level: 1 })).toBeInViewport();
    await expect.poll(() => box.evaluate(() => scrollY)).toBe(0);
    await box.locator('ask-book').waitFor({ state: 'attached' });
    await button(box, 'Search the book').click();
  }
  expect(await box.evaluate(() => CSS.highlights.size)).toBe(0);
});

test.describe('on a phone', () => {
  test.use(PHONE);

  test('more results come by keyboard, a trail keeps its end, and Urdu runs its own way', async ({ page, site }) => {
    const [english, urdu] = ['A long name that takes up room '.repeat(3), 'ایک لمبا نام جو جگہ لیتا ہے '.repeat(4)];
    const pages = Array.from({ length: 20 }, (_, at) => [`${at}.md`, `# ${at % 2 ? urdu : english}${at}\n\nA bolt.`]);
    site.mounts[site.indexPath] = await buildIndex(Object.fromEntries(pages), { args: ['--language', 'en'] });
    await visit(page, `${site.url}/gears`);
    await page.keyboard.press('Control+k');
    await page.keyboard.type('bolt');
    await expect(field(page)).not.toHaveAttribute('data-waiting');
    await expect(page.getByRole('group')).toHaveCount(12);
    await page.keyboard.press('ArrowUp');
    await page.keyboard.press('ArrowUp');
    await expect(active(page)).toHaveText('More results');
    await page.keyboard.press('Enter');
    await expect(options(page)).toHaveCount(21);
    await expect(options(page).nth(12)).toHaveAttribute('aria-selected', 'true');
    await expect(active(page)).toBeInViewport();

    const endsShown = await page.locator('.trail').evaluateAll((trails) =>
      trails.map((trail) => {
        const [text, line] = [trail.firstChild.firstChild, trail.getBoundingClientRect()];
        return [0, text.length - 1].map((at) => {
          const letter = new Range();
          letter.setStart(text, at);
          letter.setEnd(text, at + 1);
          const { left, right } = letter.getBoundingClientRect();
          return left >= line.left - 1 && right <= line.right + 1;
        });
      }),
    );
    expect(endsShown).toEqual(Array(20).fill([false, true]));

    await page
      .locator('ask-book')
      .evaluate((element) => (element.labels = { noResults: '”{text}“ کے لیے کچھ نہیں ملا۔' }));
    await field(page).fill('zebra');
    await expect(panel(page).getByRole('status')).toContainText('”zebra“ کے لیے');
    await expect(panel(page).getByRole('status')).toHaveCSS('direction', 'rtl');
  });
});

test('letters that are typed before the code has loaded count', async ({ page, site }) => {
  let release;
  const held = new Promise((resolve) => (release = resolve));
  site.route(/\.wasm$/, ({ file }) => held.then(() => file));
  await visit(page, `${site.url}/gears`);
  await page.keyboard.press('/');
  await page.keyboard.type('grease/');
  await expect(field(page)).toHaveValue('grease/');
  release();
  await expect(options(page).first()).toContainText('Grease keeps the teeth');
});

const wasmFetched = (site) => site.requests.flatMap(({ path }) => /(\w+)_bg\.wasm$/.exec(path)?.[1] ?? []);

test('searching loads nothing of the chat, and landing nothing of its engine', async ({ box, site }) => {
  await box.keyboard.type('laser');
  await expect(options(box).first()).toContainText('laser light');
  expect(wasmFetched(site)).toEqual(['search']);
  await box.keyboard.press('Enter');
  await expect(box).toHaveURL(/\/sensors#ranging$/);
  await expect.poll(() => box.evaluate(highlightedSentence)).toContain('laser light');
  await box.waitForLoadState('networkidle');
  expect(wasmFetched(site)).toEqual(['search', 'widget']);
});

for (const file of [/search_bg\.wasm$/, /search\/worker\.js$/]) {
  test(`without ${file.source}, the library gives the same rows`, async ({ box, site }) => {
    await box.keyboard.type('teeth');
    await expect(field(box)).not.toHaveAttribute('data-waiting');
    const rows = await box.getByRole('listbox').innerHTML();
    site.route(file, { status: 404 });
    await visit(box, `${site.url}/gears`);
    await box.keyboard.press('Control+k');
    await box.keyboard.type('teeth');
    await expect.poll(() => box.getByRole('listbox').innerHTML()).toBe(rows);
    expect(wasmFetched(site)).toContain('client');
  });
}

test('a book in a language whose stemmer the small module lacks is searched all the same', async ({ page, site }) => {
  const book = { 'gears.md': '# Getriebe\n\nDie Schmierungen der Zahnräder werden jährlich erneuert.' };
  site.mounts[site.indexPath] = await buildIndex(book, { args: ['--language', 'de'] });
  await visit(page, `${site.url}/gears`);
  await page.keyboard.press('Control+k');
  await page.keyboard.type('schmierung ');
  await expect(options(page).first().locator('mark')).toHaveText('Schmierungen');
});

test('a slash that is typed in a field stays there', async ({ chat }) => {
  await chat.keyboard.type('a/b');
  await expect(chat.getByRole('textbox', { name: 'Your question' })).toHaveValue('a/b');
  await chat.keyboard.press('Control+k');
  await expect(field(chat)).toBeFocused();
  await chat.keyboard.press('Escape');
  await expect(chat.getByRole('textbox', { name: 'Your question' })).toBeFocused();
});

test("if the box's own code does not come, it says so and keeps the text, and typing tries again", async ({
  page,
  site,
}) => {
  const restore = site.route(/search\/box\.js$/, { status: 503 });
  await visit(page, `${site.url}/gears`);
  await page.keyboard.press('Control+k');
  await page.keyboard.type('greas');
  await expect(panel(page).getByRole('alert')).toContainText('The search engine could not be downloaded');
  restore();
  await expect(async () => {
    await field(page).fill('grease');
    await expect(options(page).first()).toContainText('Grease keeps the teeth', { timeout: 5000 });
  }).toPass();
  await expect(panel(page).getByRole('alert')).toHaveCount(0);
});

test('a missing index is said, and can be tried again', async ({ page, site }) => {
  const restore = site.route(/manifest\.json$/, { status: 503 });
  await visit(page, `${site.url}/gears`);
  await button(page, 'Search the book').click();
  await page.keyboard.type('grease');
  await expect(panel(page).getByRole('alert')).toContainText('The book could not be downloaded');
  restore();
  await button(page, 'Try again').click();
  await expect(options(page).first()).toContainText('Grease keeps the teeth');
});

for (const [name, use] of Object.entries({ wide: {}, phone: PHONE })) {
  test.describe(name, () => {
    test.use(use);

    test('axe-core finds nothing, in light or dark', async ({ box }) => {
      const violations = async () => (await new AxeBuilder({ page: box }).include('ask-book').analyze()).violations;
      await expect(button(box, 'Close')).toBeVisible();
      for (const theme of ['light', 'dark']) {
        await box.evaluate((theme) => (document.documentElement.dataset.theme = theme), theme);
        for (const [text, hasResults] of Object.entries({ '': false, zebra: false, teeth: true })) {
          await field(box).fill(text);
          await expect(field(box)).not.toHaveAttribute('data-waiting');
          expect((await options(box).count()) > 1).toBe(hasResults);
          expect(await violations()).toEqual([]);
        }
      }
    });
  });
}

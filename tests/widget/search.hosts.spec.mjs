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

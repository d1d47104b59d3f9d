/** The reading screen's less usual ways. */
import AxeBuilder from '@axe-core/playwright';
import { PHONE, button, chatTitles, choose, expect, log, openChat, panel, send, test, visit } from './harness.mjs';
import {
  chapter,
  heading,
  inUrdu,
  isWriting,
  originals,
  publish,
  scrollToEnd,
  scrollTop,
  study,
} from './reading-book.mjs';

const URDU = { language: 'ur' };

test.beforeEach(async ({ page, site }) => {
  await publish(site);
  await visit(page, `${site.url}/motors`);
});

test('with no model or no such page the reader is told what to do', async ({ page, site, llm }) => {
  site.attributes = { index: '/askbook/' };
  await visit(page, `${site.url}/about`);
  await study(page, 'translate', URDU);
  await expect(panel(page).getByRole('alert')).toContainText('This page is not in the book.');
  await study(page, 'translate', { page: '/motors' });
  await expect(panel(page).getByRole('alert')).toContainText('needs an AI model');
  await study(page, 'translate', { page: '/motors', ...URDU });
  await button(chapter(page), 'Open Settings').click();
  llm.reply(inUrdu(0));
  await page.getByRole('radio', { name: 'A local server' }).check();
  await page.getByLabel('Server URL').fill(llm.endpoint);
  await page.getByLabel('Model', { exact: true }).fill('scripted');
  await button(page, 'Save').click();
  await expect(originals(page)).toHaveCount(1);
  await expect(chapter(page)).toBeFocused();
});

test('a typed request with no language asks for one, which can be changed', async ({ page, llm }) => {
  llm.reply(inUrdu(0), { text: '# Moteurs' }, { silent: true });
  await openChat(page);
  await send(page, 'Translate this chapter');
  await log(page).getByLabel('Your language').fill('اردو');
  await page.keyboard.press('Enter');
  await expect(originals(page)).toHaveCount(1);
  expect(llm.requests).toHaveLength(1);
  await button(panel(page), 'Language').click();
  await page.keyboard.press('Escape');
  await expect(chapter(page)).toBeFocused();
  await button(panel(page), 'Language').click();
  await panel(page).getByLabel('Your language').fill('Français');
  await page.keyboard.press('Enter');
  await expect(chapter(page).locator('[lang=fr] h3')).toHaveText('Moteurs');
  await study(page, 'translate', { language: 'English' });
  await expect(panel(page).getByLabel('Your language')).toBeFocused();
});

test('a part that was cut off by a reload goes on, and one that is refused can be skipped', async ({ page, llm }) => {
  llm.reply({ ...inUrdu(0), hold: true }, inUrdu(0), { status: 400 }, inUrdu(2));
  await study(page, 'translate', URDU);
  await expect(heading(page, 0)).toBeVisible();
  await page.reload();
  await expect(originals(page)).toHaveCount(1);
  await scrollToEnd(page);
  await button(chapter(page), 'Skip this part').click();
  await expect(chapter(page)).toContainText('Fact 1 of Windings');
  await expect(originals(page)).toHaveCount(3);
  expect(llm.requests).toHaveLength(4);

  llm.reply(inUrdu(1));
  await page.reload();
  await expect(heading(page, 1)).toBeAttached();
  await expect(chapter(page).getByRole('alert')).toHaveCount(0);
});

test('a rate limit that never ends is not asked for ever', async ({ page, llm }) => {
  await page.clock.install();
  llm.always({ status: 429, headers: { 'retry-after': '50' } });
  await study(page, 'translate', URDU);
  for (const count of [1, 2, 3]) {
    await llm.request(count - 1);
    await expect(chapter(page)).toContainText('It goes on by itself');
    await page.clock.fastForward(60_000);
  }
  await expect(button(chapter(page), 'Try again')).toBeVisible();
  await page.clock.fastForward(600_000);
  expect([await isWriting(page), llm.requests.length]).toEqual([false, 4]);
});

test('the chapter follows its link to another page, and comes back with Back', async ({ page, site, llm }) => {
  llm.reply(inUrdu(0), inUrdu(1));
  await visit(page, `${site.url}/wheels`);
  await study(page, 'translate', { page: '/motors', ...URDU });
  await expect(originals(page)).toHaveCount(1);
  await scrollToEnd(page);
  await expect(originals(page)).toHaveCount(2);
  const top = await scrollTop(page);
  await originals(page).first().click();
  await expect(page).toHaveURL(/motors/);
  await expect.poll(() => scrollTop(page)).toBe(top);

  await visit(page, `${site.url}/about`);
  await expect(panel(page)).toBeHidden();
  await page.goBack({ waitUntil: 'commit' });
  await expect
    .poll(() =>
      page.evaluate(() => document.querySelector('ask-book')?.shadowRoot?.querySelector('[role=article]')?.scrollTop),
    )
    .toBe(top);
  expect(llm.requests).toHaveLength(2);
});

test('a chapter outlasts its page, and is not written again once deleted', async ({ page, site, llm }) => {
  llm.reply(inUrdu(0));
  await study(page, 'translate', URDU);
  await expect(originals(page)).toHaveCount(1);
  await page.keyboard.press('Escape');
  await button(page, 'Back to the chapter').click();
  await expect(heading(page, 0)).toBeVisible();

  await publish(site, () => '');
  await visit(page, `${site.url}/wheels`);
  await openChat(page);
  await expect(log(page).getByRole('button', { name: 'Read the translation' })).toHaveCount(1);
  await button(page, 'History').click();
  await chatTitles(page).click();
  await expect(heading(page, 0)).toBeVisible();
  await expect(chapter(page)).toContainText('The book no longer has this page');

  await button(page, 'History').click();
  await button(page, 'Delete').click();
  await button(page, 'Delete').click();
  await button(page, 'Back to the chat').click();
  await expect(chapter(page)).toHaveCount(0);
  expect(llm.requests).toHaveLength(1);
});

test('a chapter that is adapted in a temporary chat is kept from the disk', async ({ page, llm }) => {
  llm.reply(inUrdu(0));
  await openChat(page);
  await choose(page, 'Temporary chat');
  await study(page, 'adapt');
  await page.getByLabel('Your background').fill('I repair bicycles.');
  await button(panel(page), 'Adapt for me').click();
  await expect(originals(page)).toHaveCount(1);
  expect(JSON.stringify(llm.requests[0].body)).toContain('I repair bicycles.');

  await page.reload();
  await expect(originals(page)).toHaveCount(1);
  expect(llm.requests).toHaveLength(1);
  const stored = await page.evaluate(async () => {
    const result = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const all = [{ ...sessionStorage, 'askbook:reading': '' }, { ...localStorage }];
    for (const { name } of await indexedDB.databases()) {
      const database = await result(indexedDB.open(name));
      for (const store of database.objectStoreNames)
        all.push(await result(database.transaction(store).objectStore(store).getAll()));
    }
    return JSON.stringify(all);
  });
  expect(stored).not.toMatch(/motor|موٹر/i);
});

test.describe('on a phone', () => {
  test.use(PHONE);

  test('figures and links to originals stand in their places', async ({ page, site, llm }) => {
    site.route(
      '/rotor.svg',
      '<svg xmlns="http://www.w3.org/2000/svg" width="600" height="900"><circle cx="300" cy="450" r="280"/></svg>',
    );
    const figure = '![A rotor](/rotor.svg)\n\nFigure 1: A rotor from above';
    await publish(site, (text) =>
      text.replace('## Windings', `${figure}\n\n## Brushes\n\nBrushes wear.\n\n## Windings`),
    );
    await page.reload();
    const text =
      '# موٹریں\n\n@@1@@\n\n@@2@@\n\n![روٹر](/rotor.svg)\nشکل 1: اوپر سے\n\n![دوسرا](/other.png)\n\n## برش\n\nبرش گھستے ہیں۔';
    llm.reply({ pieces: [text, ' بس۔'], hold: true }, { silent: true });
    await study(page, 'translate', URDU);
    const image = chapter(page).getByRole('img');
    await expect(image).toHaveAttribute('src', /rotor\.svg$/);
    llm.release();
    await expect(originals(page)).toHaveText(['Original: Motors', 'Original: Brushes']);
    await expect(originals(page).last()).toHaveAttribute('href', /#brushes$/);
    expect(JSON.stringify(llm.requests[0].body)).toContain('![A rotor](/rotor.svg)\\nFigure 1: A rotor from above');
    await expect(image).toHaveAttribute('alt', 'روٹر');
    await expect(chapter(page).locator('figcaption')).toHaveText('شکل 1: اوپر سے');
    await expect(chapter(page)).toContainText(/اوپر سے\s*دوسرا\s*Written by AI\s*Original: Motors\s*برش/);
    await image.scrollIntoViewIfNeeded();
    await expect.poll(async () => (await image.boundingBox()).width).toBeGreaterThan(300);
    expect((await new AxeBuilder({ page }).include('ask-book').analyze()).violations).toEqual([]);
  });

  test('Back returns to the chapter from its original on another page', async ({ page, site, llm }) => {
    llm.reply(inUrdu(0), inUrdu(1));
    await visit(page, `${site.url}/wheels`);
    await study(page, 'translate', { page: '/motors', ...URDU });
    await originals(page).scrollIntoViewIfNeeded();
    await expect(originals(page)).toHaveCount(2);
    await originals(page).first().click();
    await expect(button(page, 'Back to the chapter')).toBeVisible();
    await page.goBack({ waitUntil: 'commit' });
    await expect(page).toHaveURL(/wheels/);
    await expect(originals(page).first()).toBeInViewport();
  });
});

test('a second tab follows the part that the first is writing', async ({ page, site, llm, context }) => {
  llm.reply({ ...inUrdu(0), hold: true });
  await study(page, 'translate', URDU);
  await expect(heading(page, 0)).toBeVisible();
  const other = await context.newPage();
  await visit(other, `${site.url}/motors`);
  await study(other, 'translate', URDU);
  await expect(heading(other, 0)).toBeVisible();
  llm.release();
  await expect(originals(other)).toHaveCount(1);
  expect(llm.requests).toHaveLength(1);
});

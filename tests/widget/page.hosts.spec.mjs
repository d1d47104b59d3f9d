/** The widget does no harm to the page around it. */
import { BACKLASH, LIDAR, PHONE, ask, button, choose, expect, launcher, openInBook, overlap } from './harness.mjs';
import { panel, passage, questionField, test, visit } from './harness.mjs';

const oneLineBlock = (page) => page.locator('pre').last();

/** Runs in the page: the box of the highlighted sentence. */
function sentenceBox() {
  const [range] = CSS.highlights.get('askbook-sentence') ?? [];
  return range?.getBoundingClientRect().toJSON();
}

async function expectSentenceInTheClear(page) {
  await expect(async () => {
    const box = await page.evaluate(sentenceBox);
    expect(box.height).toBeGreaterThan(0);
    expect(box.top >= 0 && box.bottom <= page.viewportSize().height).toBe(true);
    expect(overlap(box, await panel(page).boundingBox())).toBe(false);
  }).toPass({ timeout: 20_000 });
}

test('“Ask about code” leaves the buttons of a one-line block free', async ({ page, site }) => {
  await visit(page, `${site.url}/sensors`);
  await oneLineBlock(page).hover();
  const copy = page.getByRole('button', { name: 'Copy code to clipboard' });
  expect(overlap(await button(page, 'Ask about code').boundingBox(), await copy.boundingBox())).toBe(false);
  await copy.click();
  await expect(panel(page)).toBeHidden();
  await oneLineBlock(page).hover();
  await button(page, 'Ask about code').click();
  await expect(panel(page).locator('.quotes')).toContainText('debounce_switch');
});

for (const name of ['Ask about code', 'Ask the book']) {
  test(`a selection that is dragged onto “${name}” does not run to the end of the page`, async ({ page, site }) => {
    await page.setViewportSize({ width: 1440, height: 1400 });
    await visit(page, `${site.url}/gears`);
    await page.locator('pre').hover();
    const [code, target] = [await page.locator('pre').boundingBox(), await button(page, name).boundingBox()];
    await page.mouse.move(code.x + 20, code.y + 24);
    await page.mouse.down();
    await page.mouse.move(code.x + 120, code.y + 24);
    const before = await page.evaluate(() => getSelection().toString());
    await page.mouse.move(target.x + target.width / 2, target.y + 8);
    const overButton = await page.evaluate(() => getSelection().toString());
    await page.locator('ask-book').evaluate((element) => (element.style.display = 'none'));
    await page.mouse.move(target.x + target.width / 2 + 1, target.y + 8);
    expect([before, await page.evaluate(() => getSelection().toString())]).toContain(overButton);
  });
}

test('the article stays readable at every width, beside the wide panel too', async ({ chat }) => {
  const text = chat.locator('main p').first();
  for (const isWide of [false, true]) {
    await chat.setViewportSize({ width: 1920, height: 800 });
    if (isWide) await choose(chat, 'Wide panel');
    for (const width of [1920, 1600, 1440, 1280, 1100, 1024, 900, 820]) {
      await chat.setViewportSize({ width, height: 800 });
      await expect(async () => {
        const box = await text.boundingBox();
        expect(box.width, `at ${width}`).toBeGreaterThanOrEqual(width > 1000 ? 540 : 440);
        expect(overlap(box, await panel(chat).boundingBox())).toBe(false);
        expect(await chat.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(width);
        for (const contents of await chat.locator('.table-of-contents:visible').all()) {
          expect((await contents.boundingBox()).width).toBeGreaterThan(150);
        }
      }).toPass({ timeout: 5000 });
    }
  }
});

for (const [width, height] of [
  [820, 1180],
  [844, 390],
  [700, 900],
]) {
  test(`“Open in book” leaves the passage in the clear at ${width}x${height}`, async ({ chat }) => {
    await chat.setViewportSize({ width, height });
    await ask(chat, BACKLASH);
    await openInBook(chat);
    await expectSentenceInTheClear(chat);
  });
}

test('a panel that the site lays over the page gives way to a passage under it', async ({ chat }) => {
  await chat.setViewportSize({ width: 900, height: 700 });
  await chat.locator('ask-book').evaluate((element) => element.setAttribute('overlay', ''));
  await ask(chat, BACKLASH);
  await openInBook(chat);
  await expectSentenceInTheClear(chat);
  await button(chat, 'Back to the chat').click();
  await expect(passage(chat)).toBeFocused();
});

test.describe('on a phone', () => {
  test.use(PHONE);

  test('a tap anywhere on a code block opens nothing, and then offers the button', async ({ page, site }) => {
    await visit(page, `${site.url}/gears`);
    // The block runs off the screen, which is where the button lies over it.
    const code = await page.locator('pre').boundingBox();
    await page.setViewportSize({ width: 375, height: Math.round(code.y + code.height - 6) });
    await page.locator('ask-book').evaluate((element) => element.setAttribute('launcher', 'none'));
    await page.evaluate(() => document.querySelector('.theme-back-to-top-button')?.remove());
    await page.touchscreen.tap(code.x + code.width - 60, code.y + code.height - 20);
    await expect(button(page, 'Ask about code')).toBeVisible();
    await expect(page.locator('ask-book .launcher')).not.toHaveAttribute('aria-busy');
    await expect(panel(page)).toBeHidden();
  });

  test('the launcher keeps to the edge, and under a menu', async ({ page, site, host }) => {
    await visit(page, `${site.url}/gears`);
    const box = await launcher(page).boundingBox();
    expect(box.x).toBeGreaterThan(PHONE.viewport.width - 60);
    if (host === 'docusaurus') await page.getByRole('button', { name: 'Toggle navigation bar' }).tap();
    else await page.locator('nav').evaluate((menu) => (menu.style.cssText = 'position: fixed; inset: 0; z-index: 100'));
    const onTop = () => page.evaluate(({ x, y }) => document.elementFromPoint(x + 8, y + 20).localName, box);
    await expect.poll(onTop).not.toBe('ask-book');
  });

  test('“Back to the chat” raises no keyboard', async ({ chat }) => {
    await ask(chat, LIDAR);
    await openInBook(chat);
    await expectSentenceInTheClear(chat);
    await button(chat, 'Back to the chat').tap();
    await expect(questionField(chat)).toBeVisible();
    await expect(panel(chat).locator(':focus')).toHaveCount(1);
    await expect(questionField(chat)).not.toBeFocused();
  });
});

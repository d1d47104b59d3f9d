/** Opening the chat costs the reader neither their place in the page, nor its menus, nor the Back button. */
import { BACKLASH, LIDAR, PHONE, ask, attach, button, expect, launcher, openChat, openInBook } from './harness.mjs';
import { hold, overlap, panel, questionField, test, visit } from './harness.mjs';
import { selectText } from './site.mjs';

/** Gives the page 150 long paragraphs, and scrolls the hundredth to just under the site's header. */
async function readFarDown(page) {
  await page
    .locator('main p')
    .first()
    .evaluate((first) => {
      const words = 'The teeth of a gear carry the load in turn, and wear where they slide. '.repeat(6);
      const paragraph = (_, at) => Object.assign(document.createElement('p'), { textContent: `No. ${at}: ${words}` });
      first.after(...Array.from({ length: 150 }, paragraph));
    });
  const paragraph = page.locator('main p', { hasText: 'No. 100:' });
  await paragraph.evaluate((it) => scrollBy(0, it.getBoundingClientRect().top - 110));
  return paragraph;
}

async function expectAt(text, y) {
  await text.evaluate(() => Promise.allSettled(document.getAnimations().map((motion) => motion.finished)));
  await expect.poll(async () => Math.abs((await text.boundingBox()).y - y)).toBeLessThan(12);
}

const isOnTop = (control) =>
  control.evaluate((it) => {
    const { x, y, width, height } = it.getBoundingClientRect();
    return it.contains(document.elementFromPoint(x + width / 2, y + height / 2));
  });

test('the text stays where it was as the panel opens, widens and closes', async ({ page, site }) => {
  await visit(page, `${site.url}/gears`);
  let text;
  for (const width of [1024, 1280, 820]) {
    await page.setViewportSize({ width, height: 800 });
    await expect(launcher(page)).toBeVisible();
    text ??= await readFarDown(page);
    await text.evaluate((it) => scrollBy(0, it.getBoundingClientRect().top - 110));
    await openChat(page);
    await expectAt(text, 110);
    await page.getByRole('separator', { name: 'Panel width' }).press('End');
    await expectAt(text, 110);
    await button(panel(page), 'Close').click();
    await expectAt(text, 110);
  }

  const selected = page.locator('main p', { hasText: 'No. 103:' });
  const { y } = await selected.boundingBox();
  await attach(page, 'No. 103: The teeth');
  await expectAt(selected, y);
});

test('Reload and Back return to the place, whether or not the panel is open by then', async ({ page, site }) => {
  // Styles make the page long, so that it is so after each load and each redraw.
  const long = `main :is(p, pre)::after { content: '${'Gears wear where they slide. '.repeat(300)}'; white-space: normal }`;
  site.route(/\.css$/, ({ file }) => `${file}${long}`);
  await page.setViewportSize({ width: 900, height: 700 });
  await visit(page, `${site.url}/gears`);
  const heading = page.getByRole('heading', { name: 'Lubrication' });
  await heading.evaluate((it) => scrollBy(0, it.getBoundingClientRect().top - 110));
  await openChat(page);
  await page.reload();
  await expectAt(heading, 110);

  await openChat(page);
  await ask(page, LIDAR);
  await openInBook(page);
  await expect(page).toHaveURL(/sensors/);
  await button(panel(page), 'Close').click();
  await page.goBack({ waitUntil: 'commit' });
  await expectAt(heading, 110);
});

test('the site’s own navigation stays within reach at every width', async ({ chat, host }) => {
  const links = chat.locator(host === 'plain' ? 'nav input' : '.navbar__inner :is(a, button):visible');
  for (const width of [1366, 1240, 1100, 1024, 820]) {
    await chat.setViewportSize({ width, height: 800 });
    await expect(async () => {
      const boxes = await Promise.all([panel(chat), ...(await links.all())].map((it) => it.boundingBox()));
      expect(boxes.filter((a, at) => boxes.slice(0, at).some((b) => overlap(a, b)))).toEqual([]);
    }).toPass({ timeout: 5000 });
    if (host === 'plain') continue;

    const name = chat.url().endsWith('gears') ? 'Sensors' : 'Gears';
    if (width < 1366) await button(chat, 'Toggle navigation bar').click();
    if (width < 997) await expect.poll(() => isOnTop(button(chat, 'Close navigation bar'))).toBe(true);
    await chat.locator('.menu__link:visible', { hasText: name }).click();
    await expect(chat.getByRole('heading', { level: 1 })).toHaveText(name);
    await expect.poll(() => isOnTop(chat.getByRole('heading', { level: 1 }))).toBe(true);
  }
});

test('Tab reaches “Ask about code”, and goes on from its block', async ({ page, site }) => {
  await visit(page, `${site.url}/gears`);
  const ask = button(page, 'Ask about code');
  const hasFocus = () => page.locator('ask-book .on-code:focus').count();
  for (let presses = 0; presses < 40 && !(await hasFocus()); presses++) await page.keyboard.press('Tab');
  await expect(ask).toBeFocused();
  await page.keyboard.press('Shift+Tab');
  await expect(page.locator('pre')).toBeFocused();
  await page.keyboard.press('Tab');
  await page.keyboard.press('Tab');
  await expect(page.locator('body :focus:not(pre, ask-book)')).toHaveCount(1);
  await page.locator('pre').press('Tab');
  await page.keyboard.press('Enter');
  await expect(panel(page).locator('.quotes')).toContainText('output_torque');
});

for (const isLoaded of [true, false]) {
  test(`closing ${isLoaded ? 'the panel' : 'its stand-in'} returns to the text that was being read`, async ({
    page,
    site,
  }) => {
    if (!isLoaded) hold(site, /widget_bg.*\.wasm$/);
    await visit(page, `${site.url}/gears`);
    const [text, code] = [page.locator('main p', { hasText: 'Grease keeps' }), page.locator('main pre')];
    if (isLoaded) {
      await openChat(page);
      await page.keyboard.press('Escape');
    }
    for (const [place, start] of [
      [text, () => text.click()],
      [code, () => code.press('Tab')],
      [text, () => page.evaluate(selectText, ['Grease keeps'])],
    ]) {
      await start();
      await page.keyboard.press('Control+i');
      await expect(questionField(page)).toBeFocused();
      await page.keyboard.press('Escape');
      await expect(place).toBeFocused();
    }
  });
}

test.describe('on a phone', () => {
  test.use(PHONE);

  test('the launcher lies on no text', async ({ page, site }) => {
    await visit(page, `${site.url}/gears`);
    const [text, tab] = [await (await readFarDown(page)).boundingBox(), await launcher(page).boundingBox()];
    expect(tab.x).toBeGreaterThanOrEqual(text.x + text.width);
    // A finger that lands a little short still opens it.
    await page.touchscreen.tap(tab.x - 10, tab.y + 20);
    await expect(panel(page)).toBeVisible();
  });

  test('Back closes the sheet or the search box, and then leaves the page', async ({ page, site }) => {
    site.hasSearch = true;
    const back = () => page.goBack({ waitUntil: 'commit' });
    const settled = () => page.waitForFunction(() => !history.state?.askbookDialog);
    const held = () => page.waitForFunction(() => history.state?.askbookDialog);
    await visit(page, `${site.url}/sensors`);
    await visit(page, `${site.url}/gears#ratio`);
    const text = await readFarDown(page);
    for (const opener of [launcher(page), page.locator('ask-book-search button')]) {
      for (const close of [back, () => button(panel(page), 'Close').tap()]) {
        await opener.dispatchEvent('click');
        await held();
        await close();
        await expect(panel(page)).toBeHidden();
        await settled();
        await expect(page).toHaveURL(/gears#ratio$/);
        await expectAt(text, 110);
      }
    }
    await openChat(page);
    await held();
    await page.reload();
    await settled();
    await back();
    await expect(page.getByRole('heading', { level: 1 })).toHaveText('Sensors');
  });

  test('one Back returns from a cited passage', async ({ page, site }) => {
    await visit(page, `${site.url}/sensors`);
    await visit(page, `${site.url}/gears`);
    await openChat(page);
    await ask(page, BACKLASH);
    await ask(page, LIDAR);
    await openInBook(page);
    await expect(button(page, 'Back to the chat')).toBeVisible();
    await expect(page).toHaveURL(/sensors#ranging$/);
    for (const title of ['Gears', 'Sensors']) {
      await page.goBack({ waitUntil: 'commit' });
      await expect(page.locator('h1')).toHaveText(title);
    }
  });
});

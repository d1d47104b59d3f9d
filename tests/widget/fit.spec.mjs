/** Fitting into a site: theme, layout, hotkeys, language and direction. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../support/books.mjs';
import { BACKLASH, PHONE, ask, attach, button, choose, expect, launcher, log, openChat, panel } from './harness.mjs';
import { overlap, questionField, test } from './harness.mjs';

const width = async (page) => Math.round((await panel(page).boundingBox()).width);

test('it follows the page’s theme and colours, unless told otherwise', async ({ chat }) => {
  await expect(panel(chat)).toHaveCSS('background-color', 'rgb(255, 255, 255)');
  const light = await button(chat, 'Send').evaluate((send) => getComputedStyle(send).backgroundColor);
  await chat.evaluate(() => (document.documentElement.dataset.theme = 'dark'));
  await expect(panel(chat)).toHaveCSS('background-color', 'rgb(36, 37, 38)');
  await expect(button(chat, 'Send')).not.toHaveCSS('background-color', light);
  await chat.locator('ask-book').evaluate((element) => element.setAttribute('theme', 'light'));
  await expect(panel(chat)).toHaveCSS('background-color', 'rgb(255, 255, 255)');

  await chat.evaluate(() => {
    document.querySelector('ask-book').removeAttribute('theme');
    delete document.documentElement.dataset.theme;
    document.body.className = 'night';
  });
  await expect(panel(chat)).toHaveCSS('color-scheme', 'dark');
});

test('variables and parts restyle it', async ({ page, site }) => {
  const css = `ask-book { --askbook-background: rgb(1, 2, 3); --askbook-width: 500px }
    ask-book::part(launcher), ask-book::part(field) { letter-spacing: 3px }`;
  site.route('/site.css', css);
  await page.goto(`${site.url}/gears`);
  await expect(launcher(page)).toHaveCSS('letter-spacing', '3px');
  await openChat(page);
  await expect(panel(page)).toHaveCSS('background-color', 'rgb(1, 2, 3)');
  await expect(questionField(page)).toHaveCSS('letter-spacing', '3px');
  expect(await width(page)).toBe(500);
});

for (const dir of ['ltr', 'rtl']) {
  test(`it covers neither the back-to-top button nor the text (${dir})`, async ({ page, site }) => {
    site.html.dir = dir;
    await page.goto(`${site.url}/gears`);
    const top = button(page, 'Top');
    expect(overlap(await launcher(page).boundingBox(), await top.boundingBox())).toBe(false);
    await openChat(page);
    const box = await panel(page).boundingBox();
    expect(box.x === 0).toBe(dir === 'rtl');
    for (const other of [top, page.locator('main')]) expect(overlap(box, await other.boundingBox())).toBe(false);
    await page.locator('ask-book').evaluate((element) => element.setAttribute('overlay', ''));
    await expect(page.locator('html')).toHaveCSS('padding-inline-end', '0px');
  });
}

test('the panel is resized by dragging, keys or a button, and remembers', async ({ chat }) => {
  const handle = chat.getByRole('separator', { name: 'Panel width' });
  await handle.hover();
  await chat.mouse.down();
  await chat.mouse.move(900, 400);
  await chat.mouse.up();
  expect(await width(chat)).toBe(540);
  await handle.press('ArrowLeft');
  await expect(handle).toHaveAttribute('aria-valuenow', '572');
  await chat.reload();
  await openChat(chat);
  expect(await width(chat)).toBe(572);
  await choose(chat, 'Wide panel');
  expect(await width(chat)).toBe(720);
  await choose(chat, 'Wide panel');
  expect(await width(chat)).toBe(420);
});

test('the page’s hotkeys do not steal typing', async ({ chat }) => {
  await questionField(chat).pressSequentially('a/b');
  await expect(questionField(chat)).toHaveValue('a/b');
  await button(chat, 'Close').click();
  await chat.locator('#last').click();
  await chat.keyboard.press('/');
  await expect(chat.locator('#site-search')).toBeFocused();
});

test('each block has its own direction, and code and maths run left to right', async ({ chat, llm }) => {
  llm.reply({
    text: 'Backlash دانتوں کے درمیان 2 ملی میٹر `free_play()` ہے $a-b$ [1]۔\n\nAn English line.\n\n- پہلا gear',
  });
  await attach(chat, 'A gearbox trades speed');
  await ask(chat, 'Backlash کیا ہے اور gearbox میں کیوں ہوتا ہے؟');
  const directions = {
    '.question': 'rtl',
    '.answer p >> nth=0': 'rtl',
    '.answer p >> nth=1': 'ltr',
    '.prose li': 'rtl',
  };
  for (const [selector, direction] of Object.entries({ ...directions, code: 'ltr', math: 'ltr' })) {
    await expect(log(chat).locator(selector)).toHaveCSS('direction', direction);
  }
});

test('every string can be translated, errors too', async ({ page, site, llm }) => {
  const english = JSON.parse(readFileSync(join(ROOT, 'crates/widget/labels.json'), 'utf8'));
  const key = (name) => `«${name}»`;
  site.route('/labels.json', JSON.stringify(Object.fromEntries(Object.keys(english).map((name) => [name, key(name)]))));
  site.attributes['labels-url'] = '/labels.json';
  const untranslated = () =>
    panel(page).evaluate((dialog) => {
      const fromOthers = '.prose, .names, .question, dd, .number, option, [name], .session-row, [lang=en], .announcer';
      const own = [...dialog.querySelectorAll('*')].filter((element) => !element.closest(fromOthers));
      const texts = own.flatMap((element) => [
        ...[...element.childNodes].filter((node) => node instanceof Text).map((node) => node.data),
        ...['aria-label', 'title', 'placeholder'].map((name) => element.getAttribute(name)),
      ]);
      return texts.filter((text) => text?.trim() && !text.startsWith('«'));
    });

  await page.goto(`${site.url}/gears`);
  await launcher(page).click();
  await expect(button(page, key('suggestion')).first()).toBeVisible();
  expect(await untranslated()).toEqual([]);
  llm.reply({ status: 401 });
  for (let count = 0; count < 2; count++) await ask(page, BACKLASH, { question: key('question') });
  await expect(log(page)).toContainText(key('error.llm_unauthorized'));
  await expect(log(page).locator('[lang=en]')).toBeHidden();
  for (const name of ['badge', 'history', 'more', 'settings']) {
    await button(page, key(name)).last().click();
    expect(await untranslated()).toEqual([]);
  }
  await page.locator('ask-book').evaluate((element) => (element.labels = { save: 'محفوظ کریں' }));
  await expect(button(page, 'محفوظ کریں')).toBeVisible();
});

test.describe('on a phone', () => {
  test.use(PHONE);

  test('the sheet fills the screen and stays above the keyboard', async ({ chat }) => {
    await expect.poll(() => panel(chat).boundingBox()).toEqual({ x: 0, y: 0, ...PHONE.viewport });
    expect(await panel(chat).evaluate((dialog) => dialog.matches(':modal'))).toBe(true);
    // A headless browser has no keyboard, so this does what one does: it shrinks the visual viewport alone.
    await chat.evaluate(() => {
      Object.defineProperty(visualViewport, 'height', { value: 400 });
      visualViewport.dispatchEvent(new Event('resize'));
    });
    const field = await questionField(chat).boundingBox();
    expect(field.y + field.height).toBeLessThanOrEqual(400);
  });
});

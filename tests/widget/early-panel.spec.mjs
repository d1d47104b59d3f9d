/** What a reader can do while the chat's code is on its way, and once the network is gone. */
import {
  BACKLASH,
  PHONE,
  ask,
  badge,
  button,
  choose,
  expect,
  hold,
  launcher,
  log,
  panel,
  passage,
  questionField,
  send,
  test,
  turnAfter,
} from './harness.mjs';
import { selectText } from './site.mjs';

const [WIDGET, CLIENT] = ['/dist/wasm/widget_bg.wasm', '/dist/wasm/client_bg.wasm'];

async function openEarly(page, site) {
  const release = hold(site, WIDGET);
  await page.goto(`${site.url}/gears`);
  await launcher(page).click();
  await expect(questionField(page)).toBeFocused();
  return async () => {
    release();
    await expect(button(page, 'History')).toBeVisible();
  };
}

for (const [name, use] of Object.entries({ wide: {}, phone: PHONE })) {
  test.describe(name, () => {
    test.use(use);

    test('typing goes on where it was when the panel comes, and closing returns the focus', async ({ page, site }) => {
      const arrive = await openEarly(page, site);
      await page.keyboard.type('What backlash?');
      for (let left = 'backlash?'.length; left > 0; left--) await page.keyboard.press('ArrowLeft');
      await arrive();
      await page.keyboard.type('is ');
      await expect(questionField(page)).toHaveValue('What is backlash?');
      await page.keyboard.press('Escape');
      await expect(launcher(page)).toBeFocused();
    });

    test('a question that is sent early is shown, and then asked once', async ({ page, site, llm }) => {
      const arrive = await openEarly(page, site);
      await send(page, BACKLASH);
      await expect(panel(page)).toContainText(BACKLASH);
      await page.keyboard.type('And grease?');
      expect((await turnAfter(page, arrive)).question).toBe(BACKLASH);
      await expect(log(page)).toContainText('free play between meshing teeth');
      await page.keyboard.type('!');
      await expect(questionField(page)).toHaveValue('And grease?!');
      expect(llm.requests).toHaveLength(1);
    });
  });
}

test('a word that an input method is composing is not broken off', async ({ page, site }) => {
  const release = hold(site, WIDGET);
  await page.goto(`${site.url}/gears`);
  await launcher(page).click();
  const keyboard = await page.context().newCDPSession(page);
  await keyboard.send('Input.imeSetComposition', { text: 'はぐ', selectionStart: 2, selectionEnd: 2 });
  release();
  await expect(page.locator('ask-book .panel')).toBeAttached();
  await keyboard.send('Input.insertText', { text: '歯車' });
  await expect(button(page, 'History')).toBeVisible();
  await expect(questionField(page)).toHaveValue('歯車');
});

test('Stop, and a reload, give an early question back unasked', async ({ page, site, llm }) => {
  const arrive = await openEarly(page, site);
  await send(page, BACKLASH);
  await button(page, 'Stop').click();
  await expect(questionField(page)).toHaveValue(BACKLASH);
  await page.keyboard.press('Enter');
  await page.reload();
  await launcher(page).click();
  await arrive();
  await expect(questionField(page)).toHaveValue(BACKLASH);
  await expect(log(page)).toBeEmpty();
  expect(llm.requests).toEqual([]);
});

test('a panel that was closed early stays closed', async ({ page, site }) => {
  const release = hold(site, WIDGET);
  await page.goto(`${site.url}/gears`);
  await launcher(page).click();
  await page.keyboard.press('Escape');
  release();
  await expect.poll(() => site.requests.map(({ path }) => path)).toContain('/askbook/manifest.json');
  await expect(panel(page)).toHaveCount(0);
  await expect(launcher(page)).toBeFocused();
});

test('the shortcut keeps its selection for a question that is sent early', async ({ page, site }) => {
  const release = hold(site, WIDGET);
  await page.goto(`${site.url}/gears`);
  await page.evaluate(selectText, ['Grease keeps the teeth']);
  await page.keyboard.press('Control+i');
  await send(page, 'Why is that?');
  await page.locator('pre').hover();
  await button(page, 'Ask about code').click();
  await expect(panel(page)).toContainText('Grease keeps the teeth');
  expect((await turnAfter(page, release)).selectedText).toBe('Grease keeps the teeth');
  await expect(page.getByRole('list', { name: 'Selected text' }).getByRole('listitem')).toHaveCount(1);
});

for (const isSent of [false, true]) {
  test(`closing returns the focus to text that was ${isSent ? 'asked about' : 'attached'} early`, async ({
    page,
    site,
  }) => {
    const release = hold(site, WIDGET);
    await page.goto(`${site.url}/gears`);
    await page.evaluate(selectText, ['Grease keeps the teeth']);
    await page.keyboard.press('Control+i');
    if (isSent) await send(page, 'Why is that?');
    release();
    await expect(button(page, 'History')).toBeVisible();
    await page.keyboard.press('Escape');
    await expect(page.locator('#last')).toBeFocused();
  });
}

test('the page makes room at once, and a double click on Send does not stop', async ({ page, site }) => {
  const arrive = await openEarly(page, site);
  const width = () => page.evaluate(() => document.body.offsetWidth);
  const early = await width();
  await page.keyboard.type(BACKLASH);
  await button(page, 'Send').dblclick();
  expect((await turnAfter(page, arrive)).question).toBe(BACKLASH);
  expect(Math.abs((await width()) - early)).toBeLessThan(3);
});

test('a search that is under way when the panel comes goes on, and its question is asked too', async ({
  page,
  site,
}) => {
  site.hasSearch = true;
  const release = hold(site, WIDGET);
  await page.goto(`${site.url}/gears`);
  await launcher(page).click();
  await send(page, BACKLASH);
  await page.keyboard.press('Control+k');
  await page.keyboard.type('gre');
  release();
  await expect(page.locator('ask-book .panel')).toBeAttached();
  await page.waitForLoadState('networkidle');
  await page.keyboard.type('ase');
  await page.getByRole('option', { name: 'Ask the book: “grease”' }).click();
  await expect(log(page).locator('.question')).toHaveText([BACKLASH, 'grease']);
});

test('code that never comes is given up on, and the question can be sent again', async ({ page, site }) => {
  await page.clock.install();
  await openEarly(page, site);
  await send(page, BACKLASH);
  await page.clock.fastForward(31_000);
  await expect(panel(page).getByRole('alert')).toContainText('The chat could not be loaded');
  await expect(questionField(page)).toHaveValue(BACKLASH);
  site.route(WIDGET, ({ file }) => file);
  expect((await turnAfter(page, () => page.keyboard.press('Enter'))).question).toBe(BACKLASH);
});

test("Stop works while the library's code hangs", async ({ page, site }) => {
  const release = hold(site, CLIENT);
  const arrive = await openEarly(page, site);
  await send(page, BACKLASH);
  await arrive();
  await button(page, 'Stop').click();
  await expect(questionField(page)).toHaveValue(BACKLASH);
  await expect(page.getByRole('alert')).toHaveCount(0);
  release();
  expect((await ask(page, BACKLASH)).state).toBe('completed');
});

test('offline, a stored citation, History and Settings all open', async ({ chat }) => {
  await ask(chat, BACKLASH);
  await chat.context().setOffline(true);
  await badge(chat).click();
  await expect(passage(chat)).toContainText('free play');
  await button(chat, 'History').click();
  await expect(panel(chat).getByRole('listitem').filter({ hasText: BACKLASH })).toBeVisible();
  await choose(chat, 'Settings');
  await expect(button(chat, 'Save')).toBeVisible();
});

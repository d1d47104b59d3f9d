/** The part of the widget that is fetched on first use: history, settings, a source's passage and the reading of a selection. */
import {
  BACKLASH,
  ask,
  attach,
  badge,
  button,
  expect,
  log,
  panel,
  passage,
  questionField,
  test,
  turnAfter,
} from './harness.mjs';

const PART = /widget_on_demand/;
const fetches = (site) => site.requests.filter(({ path }) => PART.test(path)).length;

test('asking does without it, and it is then fetched once for all that it holds', async ({ chat, site }) => {
  await ask(chat, BACKLASH);
  expect(fetches(site)).toBe(0);
  await button(chat, 'History').click();
  await expect(chat.getByRole('searchbox')).toBeFocused();
  await button(chat, 'Settings').click();
  await expect(button(chat, 'Save')).toBeVisible();
  await chat.keyboard.press('Escape');
  await badge(chat).click();
  await expect(passage(chat)).toBeVisible();
  expect(fetches(site)).toBe(1);
});

test('a passage that is opened before it arrives then shows, and takes the focus', async ({ chat, site }) => {
  let release;
  const held = new Promise((resolve) => (release = resolve));
  site.route(PART, ({ file }) => held.then(() => file));
  await ask(chat, BACKLASH);
  await badge(chat).click();
  release();
  await expect(passage(chat)).toBeFocused();
});

test('a question that is sent before its selection has been read waits for it', async ({ page, site }) => {
  let release;
  const held = new Promise((resolve) => (release = resolve));
  site.route(PART, ({ file }) => held.then(() => file));
  await page.goto(`${site.url}/gears`);
  await attach(page, 'Grease keeps the teeth');
  const turn = await turnAfter(page, async () => {
    await questionField(page).fill('Why is that?');
    await page.keyboard.press('Enter');
    release();
  });
  expect(turn.selectedText).toBe('Grease keeps the teeth');
});

test('if it does not arrive the reader is told and keeps the chat, and may try again', async ({ chat, site }) => {
  await ask(chat, BACKLASH);
  const mend = site.route(PART, { status: 404 });
  await button(chat, 'History').click();
  await expect(panel(chat).getByRole('alert')).toContainText('This part of the chat could not be loaded');
  await expect(log(chat)).toBeVisible();

  mend();
  site.route(PART, ({ file }) => ({ headers: { 'content-type': 'application/octet-stream' }, body: file }));
  await button(chat, 'History').click();
  await expect(panel(chat).getByRole('listitem').filter({ hasText: BACKLASH })).toBeVisible();
});

test('a note with no errand, as the plugin leaves before a reload, reopens the chat', async ({ chat }) => {
  await chat.evaluate(() => (sessionStorage['askbook:resume'] = JSON.stringify({ at: Date.now() })));
  await chat.reload();
  await expect(panel(chat)).toBeVisible();
});

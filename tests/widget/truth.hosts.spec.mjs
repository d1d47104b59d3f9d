/** The widget says nothing that is untrue: about the book, the reader's settings, or what went wrong. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildIndex } from '../support/books.mjs';
import {
  BACKLASH,
  GREASE,
  LIDAR,
  ask,
  badge,
  button,
  choose,
  expect,
  log,
  openChat,
  openInBook,
  panel,
} from './harness.mjs';
import { passage, test, upload, visit } from './harness.mjs';
import { BOOK, STRICT, highlightedSentence } from './site.mjs';

const [GEARS, SENSORS] = ['gears.md', 'sensors.mdx'].map((name) => readFileSync(join(BOOK, name), 'utf8'));

async function deploy(site, files) {
  site.mounts[site.indexPath] = await buildIndex(files);
}

async function expectVerdict(page, verdict) {
  await badge(page).click();
  await expect(passage(page).locator('.freshness')).toHaveText(verdict);
  await expect(button(page, 'Open in book')).toHaveCount(verdict === 'No longer in the book' ? 0 : 1);
  await button(page, 'Hide passage').click();
}

test('a citation is compared with the book as it is served now', async ({ page, site, context }) => {
  await deploy(site, { '01-gears.md': GEARS, '02-sensors.mdx': SENSORS });
  await visit(page, `${site.url}/gears`);
  await openChat(page);
  expect((await ask(page, GREASE)).references[0].section).toBe('Lubrication');
  const withGears = (text) => deploy(site, { '01-gears.md': text, '02-sensors.mdx': SENSORS });

  await deploy(site, { '02-gears.md': GEARS, '01-sensors.mdx': SENSORS });
  await expectVerdict(page, 'Unchanged in the book');
  await withGears(GEARS.replace('wearing, and', 'wearing,\nand'));
  await expectVerdict(page, 'Unchanged in the book');
  await withGears(`${GEARS}\nThat advice was wrong.`);
  await expectVerdict(page, 'The passage is the same, but its section has changed');
  await withGears(GEARS.replace('## Lubrication', '## Care'));
  await expectVerdict(page, 'Moved to another page or heading');
  await withGears(GEARS.replace('thousand', 'hundred'));
  await expectVerdict(page, 'The book has changed here since this answer');
  await withGears(
    GEARS.replace(/## Lubrication[^]*/, '## Noise\n\nHelical teeth run more quietly than straight ones.'),
  );
  await expectVerdict(page, 'No longer in the book');

  await withGears(GEARS);
  await expectVerdict(page, 'Unchanged in the book');
  const restore = site.route(/manifest\.json$/, { status: 503 });
  await expectVerdict(page, 'Could not be compared with the book');
  restore();
  await context.setOffline(true);
  await expectVerdict(page, 'Could not be compared with the book');
});

test('“Open in book” follows a passage to the page that it has moved to', async ({ page, site }) => {
  await deploy(site, { 'gears.md': GEARS, 'old-name.mdx': SENSORS });
  await visit(page, `${site.url}/gears`);
  await openChat(page);
  await ask(page, LIDAR);
  await deploy(site, { 'gears.md': GEARS, 'sensors.mdx': SENSORS });
  await badge(page).click();
  await expect(passage(page)).toContainText('Moved to another page or heading');
  await button(page, 'Open in book').click();
  await expect(page).toHaveURL(/\/sensors#ranging$/);
});

test('after a deploy, an open tab stops answering from a chapter that is gone', async ({ chat, site, llm }) => {
  expect((await ask(chat, LIDAR)).references[0].sourceName).toBe('Sensors');
  await deploy(site, { 'gears.md': GEARS });
  await button(chat, 'New chat').click();
  llm.reply({ text: 'NOT IN THE BOOK' });
  expect(await ask(chat, LIDAR)).toMatchObject({ kind: 'not_covered' });
  expect(JSON.stringify(llm.requests.at(-1).body)).not.toContain('Sensors');
});

test('a passage is opened again when the page redraws it closed', async ({ page, site, llm }) => {
  await visit(page, `${site.url}/sensors`);
  await openChat(page);
  llm.reply({ text: 'Its bias changes with temperature [1].' });
  await ask(page, 'Why does a gyroscope drift?');
  await openInBook(page);
  await expect(page.locator('main').getByText('A gyroscope drifts')).toBeInViewport();
  await page.waitForTimeout(600);
  await page
    .locator('main details')
    .first()
    .evaluate((details) => {
      const redrawn = document.createElement('details');
      redrawn.append(document.createElement('summary'), details.querySelector('p').cloneNode(true));
      details.after(redrawn);
      details.remove();
    });
  await expect(page.locator('main').getByText('A gyroscope drifts')).toBeVisible();
  await expect.poll(() => page.evaluate(highlightedSentence)).toContain('bias changes');
});

for (const remembers of [true, false]) {
  test(`a key that is removed in one tab is not sent by another (remembered: ${remembers})`, async ({
    page,
    site,
    context,
    llm,
  }) => {
    site.csp = `${STRICT}; connect-src *`;
    const sent = [];
    await context.route('https://openrouter.ai/**', (route) => sent.push(route.request().url()) && route.abort());
    await visit(page, `${site.url}/gears`);
    await openChat(page);
    await choose(page, 'Settings');
    await page.getByRole('radio', { name: 'My own API key' }).check();
    await page.getByLabel('API key', { exact: true }).fill('reader-key');
    await page.getByRole('checkbox').setChecked(remembers);
    await button(page, 'Save').click();
    // A tab that is opened from another starts with a copy of its storage.
    const [other] = await Promise.all([context.waitForEvent('page'), page.evaluate(() => void open(location.href))]);
    await openChat(other);
    await choose(other, 'Settings');
    await expect(other.getByLabel('API key', { exact: true })).toHaveValue('reader-key');
    await button(other, 'Back to the chat').click();

    await choose(page, 'Settings');
    await page.getByRole('radio', { name: 'This site’s choice' }).check();
    await button(page, 'Save').click();
    await expect(panel(page)).toContainText('Settings saved.');
    await expect.poll(() => other.evaluate(() => localStorage['askbook:key-removed'])).toBeTruthy();
    await ask(other, BACKLASH);
    expect([sent, llm.requests.length]).toEqual([[], 1]);
  });
}

test('an address that is saved works, and one with a password is not saved', async ({ chat, llm }) => {
  await choose(chat, 'Settings');
  await chat.getByRole('radio', { name: 'A local server' }).check();
  await expect(panel(chat)).toContainText('Safari');
  await chat.getByLabel('Server URL').fill(llm.endpoint.replace('//', '//me:secret@'));
  await button(chat, 'Save').click();
  await expect(panel(chat).getByRole('alert')).toContainText('no user name or password');
  await chat.getByLabel('Server URL').fill(llm.endpoint.replace('http', 'Http'));
  await chat.getByLabel('Model', { exact: true }).fill('mine');
  await button(chat, 'Save').click();
  await chat.reload();
  await openChat(chat);
  expect((await ask(chat, BACKLASH)).state).toBe('completed');
  expect(llm.requests[0].body.model).toBe('mine');

  llm.always({ hangUp: true });
  await ask(chat, BACKLASH);
  await expect(log(chat)).toContainText('Safari does not let an https site reach a local server');
});

test('errors are worded for the reader, and the author’s details are folded away', async ({ chat, llm }) => {
  llm.reply({ status: 401 });
  await ask(chat, BACKLASH);
  await expect(log(chat)).toContainText('This is a problem with the site, not with your question.');
  await expect(log(chat)).not.toContainText('Check the key');
  await log(chat).getByText('Details').click();
  await expect(log(chat)).toContainText('Check the key');
  await button(chat, 'Open Settings').click();
  await expect(chat.getByRole('radio', { name: 'This site’s choice' })).toBeFocused();

  await button(chat, 'History').click();
  await upload(chat, '{"format":"shopping-list"}');
  const alert = panel(chat).getByRole('alert');
  await expect(alert).toContainText('Choose a file that was made with Export.');
  await alert.getByText('Details').click();
  await expect(alert).toContainText('another kind of file');
});

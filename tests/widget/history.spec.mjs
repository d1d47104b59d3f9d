/** Saved chats, new and temporary ones, and the states that the panel owns up to. */
import { sharedIndex } from '../support/books.mjs';
import {
  BACKLASH,
  ask,
  badge,
  button,
  choose,
  expect,
  log,
  openChat,
  panel,
  questionField,
  send,
  test,
} from './harness.mjs';
import { GREASE, chatRow, chatTitles, download, twoChats, upload } from './harness.mjs';
import { BOOK } from './site.mjs';

test('the conversation comes back in order after a reload, and goes on', async ({ chat }) => {
  const first = await ask(chat, BACKLASH);
  await ask(chat, GREASE);
  await chat.reload();
  await openChat(chat);
  await expect(log(chat).locator('.question')).toHaveText([BACKLASH, GREASE]);
  await expect(badge(chat)).toHaveCount(2);
  expect((await ask(chat, BACKLASH)).sessionId).toBe(first.sessionId);
});

test('chats can be searched, renamed, archived, opened and deleted', async ({ chat }) => {
  await twoChats(chat);
  await chat.getByRole('searchbox').fill('grease');
  await expect(chatTitles(chat)).toHaveText([GREASE]);
  await chat.getByRole('searchbox').fill('zebra');
  await expect(panel(chat)).toContainText('No chat matches your search.');
  await chat.getByRole('searchbox').clear();

  await button(chatRow(chat, BACKLASH), 'Rename').click();
  await expect(chat.getByRole('textbox', { name: 'Chat title' })).toBeFocused();
  await chat.getByRole('textbox', { name: 'Chat title' }).fill('<i>Play</i>');
  await chat.keyboard.press('Enter');
  await button(chatRow(chat, '<i>Play</i>'), 'Archive').click();
  await expect(chatTitles(chat)).toHaveText([GREASE]);
  await button(chat, 'Archived').click();
  await button(chatRow(chat, '<i>Play</i>'), 'Unarchive').click();
  await button(chat, 'Recent').click();
  await chatTitles(chat).getByText('<i>Play</i>').click();
  await expect(log(chat).locator('.question')).toHaveText([BACKLASH]);

  await button(chat, 'History').click();
  await button(chatRow(chat, '<i>Play</i>'), 'Delete').click();
  await expect(button(chat, 'Cancel')).toBeFocused();
  await chat.keyboard.press('Escape');
  await expect(button(chatRow(chat, '<i>Play</i>'), 'Delete')).toBeFocused();
  await chat.keyboard.press('Enter');
  await button(chat.locator('form'), 'Delete').click();
  await expect(chatTitles(chat)).toHaveText([GREASE]);
  await button(chat, 'Back to the chat').click();
  await expect(log(chat)).toBeEmpty();
});

test('an export can be imported after everything is deleted, and a bad file is refused', async ({ chat }) => {
  await twoChats(chat);
  expect(await download(chat, 'Markdown')).toContain(GREASE);
  const exported = await download(chat, 'Export');
  await button(chat, 'Delete all').click();
  await button(chat.locator('form'), 'Delete').click();
  await expect(panel(chat)).toContainText('No chats here yet.');

  await upload(chat, 'hello world');
  await expect(chat.getByRole('alert')).toContainText('That file could not be imported');
  await upload(chat, exported);
  await expect(chat.locator('.notice')).toContainText('Chats imported: 2');
  await expect(chatTitles(chat)).toHaveText([GREASE, BACKLASH]);
});

test('a long history is listed a page at a time', async ({ chat }) => {
  await chat.evaluate(async () => {
    const book = await (await import('/dist/index.js')).openBook({ index: '/askbook/' });
    for (let count = 0; count < 23; count++) await book.ask(`What is backlash, take ${count}?`);
  });
  await button(chat, 'History').click();
  await expect(chatTitles(chat)).toHaveCount(20);
  await button(chat, 'Show more').click();
  await expect(chatTitles(chat)).toHaveCount(23);
  await expect(button(chat, 'Show more')).toBeHidden();
});

test('a temporary chat leaves nothing behind', async ({ chat }) => {
  await choose(chat, 'Temporary chat');
  await expect(panel(chat)).toContainText('not saved to History');
  const turns = [await ask(chat, BACKLASH), await ask(chat, GREASE)];
  expect(turns[1].sessionId).toBe(turns[0].sessionId);
  await chat.reload();
  await openChat(chat);
  await button(chat, 'History').click();
  await expect(panel(chat)).toContainText('No chats here yet.');
});

test('a new chat stays clear of the answer under way', async ({ chat, llm }) => {
  llm.reply({ pieces: ['Partly said'], hold: true });
  await send(chat, BACKLASH);
  await expect(log(chat)).toContainText('Partly said');
  await button(chat, 'New chat').click();
  await expect(button(chat, 'Send')).toBeVisible();
  await ask(chat, GREASE);
  await expect(log(chat).locator('.question')).toHaveText([GREASE]);
});

test('another tab sees new turns', async ({ chat, context }) => {
  await ask(chat, BACKLASH);
  const other = await context.newPage();
  await other.goto(chat.url());
  await openChat(other);
  await ask(other, GREASE);
  await expect(log(chat).locator('.question')).toHaveText([BACKLASH, GREASE]);
  await expect(badge(chat)).toHaveCount(2);
});

test('blocked storage is admitted, and the chat works', async ({ page, site }) => {
  await page.addInitScript(() => {
    for (const name of ['indexedDB', 'localStorage', 'sessionStorage']) {
      Object.defineProperty(window, name, {
        get() {
          throw new DOMException('Access is denied.', 'SecurityError');
        },
      });
    }
  });
  site.route('/site.js', `document.querySelector('ask-book').options = { worker: false }`);
  await page.goto(`${site.url}/gears`);
  await openChat(page);
  await ask(page, BACKLASH);
  await expect(badge(page)).toBeVisible();
  await expect(panel(page)).toContainText('This browser cannot save your chats');
});

test('rubbish in the widget’s own storage is ignored', async ({ page, site }) => {
  await page.addInitScript(() => {
    for (const key of ['settings', 'session', 'width', 'resume', 'draft', 'quotes', 'key-removed']) {
      localStorage[`askbook:${key}`] = 'hello world';
      sessionStorage[`askbook:${key}`] = '{"way":"key","provider":7,"at":"never"}';
    }
  });
  await page.goto(`${site.url}/gears`);
  await openChat(page);
  expect((await ask(page, BACKLASH)).kind).toBe('generated');
});

test('going offline is said', async ({ chat, context }) => {
  await ask(chat, BACKLASH);
  await context.setOffline(true);
  await expect(panel(chat)).toContainText('You are offline.');
  await context.setOffline(false);
  await expect(panel(chat)).not.toContainText('You are offline.');
});

test('a book that does not open is named, keeps the question, and can be retried', async ({ page, site }) => {
  const restore = site.route('/askbook/manifest.json', '<!doctype html><title>Home</title>');
  await page.goto(`${site.url}/gears`);
  await openChat(page);
  await expect(page.getByRole('alert')).toContainText('The site sent a page in place of the book’s index');
  await send(page, BACKLASH);
  await expect(questionField(page)).toHaveValue(BACKLASH);
  restore();
  await button(page, 'Try again').click();
  await expect(page.getByRole('alert')).toHaveCount(0);
  expect((await ask(page, BACKLASH)).state).toBe('completed');
});

test('a site that plans spares a slow link the encoder, unless its author says otherwise', async ({ page, site }) => {
  site.mounts['/askbook/'] = await sharedIndex(BOOK);
  await page.addInitScript(() => Object.defineProperty(navigator, 'connection', { value: { effectiveType: '3g' } }));
  const hasAskedForEncoder = () => site.requests.some(({ path }) => path.includes('/model/'));
  for (const encoder of ['auto', 'manual', 'always']) {
    expect(hasAskedForEncoder()).toBe(false);
    site.attributes.encoder = encoder;
    await page.goto(`${site.url}/gears`);
    await openChat(page);
    await ask(page, BACKLASH);
    await expect(button(page, 'Download smarter search')).toHaveCount(encoder === 'auto' ? 1 : 0);
  }
  await expect.poll(hasAskedForEncoder).toBe(true);
});

test('the encoder waits under Save-Data, shows its progress, and can be retried', async ({ page, site }) => {
  site.mounts['/askbook/'] = await sharedIndex(BOOK);
  await page.addInitScript(() => Object.defineProperty(navigator, 'connection', { value: { saveData: true } }));
  let fail;
  const failure = new Promise((resolve) => (fail = () => resolve({ status: 500 })));
  const restore = site.route(/^\/askbook\/model\//, () => failure);
  await page.goto(`${site.url}/gears`);
  await openChat(page);
  await button(page, 'Download smarter search').click();
  await expect(page.getByRole('progressbar', { name: /Downloading smarter search/ })).toBeVisible();
  expect((await ask(page, BACKLASH)).retrieval).toBe('keyword');
  fail();
  await expect(panel(page)).toContainText('Smarter search could not be loaded');
  restore();
  await button(page, 'Try again').click();
  await expect(panel(page)).not.toContainText(/smarter search/i);
  expect((await ask(page, BACKLASH)).retrieval).toBe('hybrid');
});

/** The widget loses nothing that the reader has typed, asked or stored. */
import { randomBytes } from 'node:crypto';
import {
  BACKLASH,
  GREASE,
  PHONE,
  ask,
  attach,
  button,
  chatRow,
  chatTitles,
  download,
  choose,
  expect,
  holdAnswer,
  log,
} from './harness.mjs';
import { openChat, panel, questionField, test, turnAfter, twoChats, upload, visit } from './harness.mjs';

const questions = (page) => log(page).locator('.question');
const confirm = (page) => button(page.locator('form'), 'Delete').click();

test('a double click passes no confirmation, and archives one chat', async ({ chat }) => {
  await twoChats(chat);
  for (const control of [button(chat, 'Delete all'), button(chatRow(chat, GREASE), 'Delete')]) {
    await control.dblclick({ delay: 60 });
    await button(chat, 'Cancel').click();
  }
  await button(chatRow(chat, GREASE), 'Archive').dblclick({ delay: 200 });
  await button(chat, 'Archived').click();
  await expect(chatTitles(chat)).toHaveText([GREASE]);
});

for (const [name, use] of Object.entries({ click: {}, tap: PHONE })) {
  test.describe(name, () => {
    test.use(use);

    test(`a double ${name} on Send does not stop the answer`, async ({ chat, llm }) => {
      llm.reply({ pieces: ['Partly said'], hold: true });
      await questionField(chat).fill(BACKLASH);
      const { x, y } = await button(chat, 'Send').boundingBox();
      if (name === 'click') await button(chat, 'Send').dblclick({ delay: 60 });
      else await Promise.all([1, 2].map(() => chat.touchscreen.tap(x + 15, y + 15)));
      await expect(log(chat)).toContainText('Partly said');
      expect((await turnAfter(chat, () => llm.release(' [1].'))).state).toBe('completed');
    });
  });
}

test('a deletion can be undone, whole', async ({ chat }) => {
  await twoChats(chat);
  const before = await download(chat, 'Export');
  for (const [control, left] of [
    [button(chatRow(chat, GREASE), 'Delete'), 1],
    [button(chat, 'Delete all'), 0],
  ]) {
    await control.click();
    await confirm(chat);
    await expect(chatTitles(chat)).toHaveCount(left);
    await button(chat, 'Undo').click();
    await expect(chatTitles(chat)).toHaveText([GREASE, BACKLASH]);
    await expect(button(chat, 'Undo')).toBeHidden();
  }
  expect(await download(chat, 'Export')).toBe(before);
});

test('each deletion can be undone, and "Delete all" takes the recent searches with it', async ({ page, site }) => {
  site.hasSearch = true;
  await visit(page, `${site.url}/gears`);
  await page.keyboard.press('Control+k');
  await page.getByRole('combobox').fill(BACKLASH);
  await turnAfter(page, () => page.getByRole('option', { name: /^Ask the book/ }).click());
  await button(page, 'New chat').click();
  await ask(page, GREASE);
  await button(page, 'History').click();
  const expectRecent = async (count) => {
    await page.getByRole('heading', { level: 1 }).click();
    await page.keyboard.press('Control+k');
    await page.getByRole('combobox').fill('');
    await expect(page.getByRole('option', { name: BACKLASH })).toHaveCount(count);
    await page.keyboard.press('Escape');
  };
  for (const [control, left] of [
    [button(chatRow(page, GREASE), 'Delete'), 1],
    [button(page, 'Delete all'), 0],
    [button(page, 'Delete all'), 0],
  ]) {
    await control.click();
    await confirm(page);
    await expect(chatTitles(page)).toHaveCount(left);
  }
  await expectRecent(0);
  await button(page, 'Undo').click();
  await expect(chatTitles(page)).toHaveText([BACKLASH]);
  await expectRecent(1);
  await expect(page.getByText('An earlier deletion can be undone too.')).toBeVisible();
  await button(page, 'Undo').click();
  await expect(chatTitles(page)).toHaveText([GREASE, BACKLASH]);
  await expect(button(page, 'Undo')).toBeHidden();
});

test('a deletion can be undone when storage is full', async ({ page, site, context }) => {
  await visit(page, `${site.url}/gears`);
  const devtools = await context.newCDPSession(page);
  await devtools.send('Storage.overrideQuotaForOrigin', { origin: site.url, quotaSize: 1 });
  await openChat(page);
  await twoChats(page);
  await button(page, 'Delete all').click();
  await confirm(page);
  await expect(chatTitles(page)).toHaveCount(0);
  await button(page, 'Undo').click();
  await expect(chatTitles(page)).toHaveText([GREASE, BACKLASH]);
  await expect(panel(page)).toContainText('This browser cannot save your chats');
});

test('the browser is asked once to keep a saved chat, and History says if it will not', async ({ page, site }) => {
  let [requests, isGranted] = [0, false];
  await page.exposeFunction('persist', () => (requests++, isGranted));
  await page.exposeFunction('persisted', () => isGranted);
  await page.addInitScript(() =>
    Object.assign(navigator.storage, { persist: self.persist, persisted: self.persisted }),
  );
  await visit(page, `${site.url}/gears`);
  await openChat(page);
  await choose(page, 'Temporary chat');
  await ask(page, BACKLASH);
  await button(page, 'New chat').click();
  await ask(page, 'Hello');
  expect(requests).toBe(0);
  await ask(page, BACKLASH);
  await expect.poll(() => requests).toBe(1);
  await ask(page, GREASE);
  await button(page, 'History').click();
  await expect(panel(page)).toContainText('it may delete them without asking');
  isGranted = true;
  await button(page, 'Back to the chat').click();
  await button(page, 'History').click();
  await expect(panel(page)).toContainText('Chats are kept in this browser only.');
  expect(requests).toBe(1);
});

test('a blank name changes nothing, and a file that cannot be imported says why', async ({ chat }) => {
  await twoChats(chat);
  for (const name of ['', ' \u200b']) {
    await button(chatRow(chat, GREASE), 'Rename').click();
    await chat.getByRole('textbox', { name: 'Chat title' }).fill(name);
    await chat.keyboard.press('Enter');
    await expect(chatTitles(chat)).toHaveText([GREASE, BACKLASH]);
  }
  const file = await download(chat, 'Export');
  await expect(panel(chat).getByRole('alert')).toHaveCount(0);
  for (const [text, reason] of [
    [file.slice(0, -99), 'damaged or cut short'],
    ['', 'Choose a file that was made with Export'],
    [file.replace('"version":1', '"version":2'), 'from a newer version'],
  ]) {
    await upload(chat, text);
    await expect(panel(chat).getByRole('alert')).toContainText(reason);
  }
});

test('a search of history finds an archived chat, and opens it at the match', async ({ chat }) => {
  await twoChats(chat);
  const file = JSON.parse(await download(chat, 'Export'));
  const [session, turn] = [{ ...file.sessions[0], id: 'long', title: 'Long', archived: true }, file.turns[0]];
  const turns = Array.from({ length: 60 }, (_, at) => ({
    ...turn,
    id: `turn-${at}`,
    sessionId: session.id,
    askedAt: turn.askedAt + at,
    text: at === 12 ? `${turn.text}${'\n\nAnd so on.'.repeat(60)} A **Mö**bius strip.` : turn.text,
  }));
  await upload(chat, JSON.stringify({ ...file, sessions: [session], turns }));
  await button(chat, 'Dismiss').click();
  await chat.getByRole('searchbox').fill('mobius');
  await expect(chatTitles(chat)).toHaveText(['Long']);
  await expect(chatRow(chat, 'Long')).toContainText('Archived');
  await chatTitles(chat).click();
  await expect(log(chat).getByText('Möbius strip')).toBeInViewport();
  expect(await chat.evaluate(() => `${[...CSS.highlights.get('askbook-match')]}`)).toBe('Möbius');
});

test('a temporary chat goes on until the reader ends it', async ({ chat, site }) => {
  const stored = () => chat.evaluate(() => JSON.stringify([{ ...sessionStorage }, { ...localStorage }]));
  await choose(chat, 'Temporary chat');
  await ask(chat, BACKLASH);
  await button(chat, 'Helpful').click();
  await expect(button(chat, 'Helpful')).toHaveAttribute('aria-pressed', 'true');
  await visit(chat, `${site.url}/sensors`);
  await openChat(chat);
  await expect(questions(chat)).toHaveText([BACKLASH]);
  expect(await stored()).not.toContain('acklash');

  site.route(/^\/v2\//, async ({ path }) =>
    Buffer.from(await (await fetch(site.url + path.replace('/v2/', site.indexPath))).arrayBuffer()),
  );
  await chat.locator('ask-book').evaluate((element) => element.setAttribute('index', '/v2/'));
  await ask(chat, GREASE);
  await expect(questions(chat)).toHaveText([BACKLASH, GREASE]);

  await button(chat, 'History').click();
  await button(chat, 'Delete all').click();
  await expect(panel(chat).getByRole('alert')).toContainText('Undo will not bring back the temporary chat');
  await confirm(chat);
  await button(chat, 'Back to the chat').click();
  await expect(log(chat)).toBeEmpty();
  await ask(chat, GREASE);
  await expect(panel(chat)).toContainText('not saved to History');
  await button(chat, 'History').click();
  await expect(panel(chat)).toContainText('No chats here yet.');

  await choose(chat, 'Temporary chat');
  await chat.reload();
  await openChat(chat);
  await expect(panel(chat)).not.toContainText('Temporary chat:');
  await expect(log(chat)).toBeEmpty();
});

test('a temporary chat is not shown to the next user', async ({ chat }) => {
  await choose(chat, 'Temporary chat');
  await ask(chat, BACKLASH);
  await chat.locator('ask-book').evaluate((element) => element.setAttribute('user-id', 'next'));
  await ask(chat, GREASE);
  await expect(questions(chat)).toHaveText([GREASE]);
});

test('the draft and its quotes outlast a reload and another page, until they are sent', async ({ chat, site }) => {
  await attach(chat, 'Grease keeps the teeth');
  await expect(panel(chat).locator('.quotes')).toBeVisible();
  await questionField(chat).fill('Why is that?');
  for (const path of ['/gears', '/sensors']) {
    await visit(chat, site.url + path);
    await openChat(chat);
    await expect(questionField(chat)).toHaveValue('Why is that?');
    await expect(panel(chat).locator('.quotes .prose')).toHaveText(['Grease keeps the teeth']);
  }
  expect((await turnAfter(chat, () => questionField(chat).press('Enter'))).selectedText).toBe('Grease keeps the teeth');
  await chat.reload();
  await openChat(chat);
  await expect(questions(chat)).toHaveCount(1);
  await expect(questionField(chat)).toHaveValue('');
  await expect(panel(chat).locator('.quotes li')).toHaveCount(0);
});

test('an answer runs on while the reader asks in another chat', async ({ chat, llm }) => {
  await ask(chat, GREASE);
  await button(chat, 'New chat').click();
  await holdAnswer(chat, llm, BACKLASH);
  await button(chat, 'History').click();
  await chatTitles(chat).getByText(GREASE).click();
  await ask(chat, 'What does a gearbox trade?');
  await expect(questions(chat)).toHaveCount(2);

  await button(chat, 'History').click();
  await chatTitles(chat).getByText(BACKLASH).click();
  await expect(button(chat, 'Stop')).toBeVisible();
  await button(chat, 'Stop').focus();
  await turnAfter(chat, () => llm.release(', and finished [1].'));
  await expect(log(chat)).toContainText('Partly said, and finished');
  await expect(questions(chat)).toHaveText([BACKLASH]);
  await expect(button(chat, 'Send')).toBeFocused();
});

test('a chat can be renamed while it is answered', async ({ chat, llm }) => {
  await holdAnswer(chat, llm, BACKLASH);
  await button(chat, 'History').click();
  await button(chat, 'Rename').click();
  await chat.getByRole('textbox', { name: 'Chat title' }).fill('Pl');
  await turnAfter(chat, () => llm.release(' [1].'));
  await chat.keyboard.type('ay', { delay: 200 });
  await chat.keyboard.press('Enter');
  await expect(chatTitles(chat)).toHaveText(['Play']);
});

test('a question brings its chat back from the archive', async ({ chat }) => {
  await twoChats(chat);
  await button(chatRow(chat, GREASE), 'Archive').click();
  await expect(chatTitles(chat)).toHaveText([BACKLASH]);
  await button(chat, 'Back to the chat').click();
  await ask(chat, BACKLASH);
  await button(chat, 'History').click();
  await expect(chatTitles(chat)).toHaveText([GREASE, BACKLASH]);
});

test('a newer export brings its renames, archiving and ratings over an older one, and not the reverse', async ({
  chat,
}) => {
  await twoChats(chat);
  const older = await download(chat, 'Export');
  await button(chat, 'Back to the chat').click();
  await button(chat, 'Helpful').click();
  await button(chat, 'History').click();
  await button(chatRow(chat, GREASE), 'Rename').click();
  await chat.getByRole('textbox', { name: 'Chat title' }).fill('Oil');
  await chat.keyboard.press('Enter');
  await button(chatRow(chat, BACKLASH), 'Archive').click();
  await expect(chatTitles(chat)).toHaveText(['Oil']);
  const newer = await download(chat, 'Export');

  await button(chat, 'Delete all').click();
  await confirm(chat);
  await expect(chatTitles(chat)).toHaveCount(0);
  for (const [file, titles] of [
    [older, [GREASE, BACKLASH]],
    [newer, ['Oil']],
    [older, ['Oil']],
  ]) {
    await upload(chat, file);
    await button(chat, 'Dismiss').click();
    await expect(chatTitles(chat)).toHaveText(titles);
  }
  expect(await download(chat, 'Export')).toBe(newer);
});

test('an import that does not fit is refused, and says why', async ({ page, site, context }) => {
  await visit(page, `${site.url}/gears`);
  const devtools = await context.newCDPSession(page);
  await devtools.send('Storage.overrideQuotaForOrigin', { origin: site.url, quotaSize: 300_000 });
  await openChat(page);
  await twoChats(page);
  const file = JSON.parse(await download(page, 'Export'));
  for (const session of file.sessions) session.id += '-copy';
  for (const turn of file.turns) {
    Object.assign(turn, { sessionId: `${turn.sessionId}-copy`, text: randomBytes(2e6).toString('hex') });
  }
  await upload(page, JSON.stringify(file));
  await expect(panel(page).getByRole('alert')).toContainText('This browser’s storage is full');
});

test('history can be read and exported while the index is missing', async ({ chat, site }) => {
  await twoChats(chat);
  const restore = site.route(/manifest\.json$/, { status: 404 });
  await chat.reload();
  await openChat(chat);
  await expect(panel(chat).getByRole('alert')).toContainText('The book’s index was not found');
  await button(chat, 'History').click();
  await expect(chatTitles(chat)).toHaveText([GREASE, BACKLASH]);
  expect(await download(chat, 'Export')).toContain(GREASE);
  await chatTitles(chat).getByText(BACKLASH).click();
  await expect(questions(chat)).toHaveText([BACKLASH]);
  restore();
  await ask(chat, GREASE);
  await expect(questions(chat)).toHaveText([BACKLASH, GREASE]);
});

test('history is searched by the words on screen, in any order and without accents', async ({ chat, llm }) => {
  llm.reply({ text: 'The **Mö**bius gear has [café](https://example.org/tables) $\\frac{a}{b}$ play [1].' });
  await twoChats(chat);
  for (const [text, titles] of [
    ['CAFE mobius backlash?', [BACKLASH]],
    ['frac', []],
    ['renewed', [GREASE]],
    ['tables', []],
  ]) {
    await chat.getByRole('searchbox').fill(text);
    await expect(chatTitles(chat)).toHaveText(titles);
  }
});

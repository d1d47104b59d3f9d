/** What the panel keeps, drops and hands to the page as things change around it. */
import {
  BACKLASH,
  ask,
  badge,
  button,
  choose,
  expect,
  panel,
  log,
  openChat,
  passage,
  questionField,
  test,
} from './harness.mjs';

test('the page gets the library’s own turn, whole', async ({ chat }) => {
  const seen = await chat.locator('ask-book').evaluate(async (element, question) => {
    const turns = [];
    element.options = { onEvent: (event) => event.type === 'answer' && turns.push(event.turn) };
    element.addEventListener('askbook:answer', (event) => turns.push(event.detail.turn));
    turns.push(await element.ask(question));
    return { count: turns.length, distinct: new Set(turns).size, citations: turns[0].citations.length };
  }, BACKLASH);
  expect(seen).toEqual({ count: 3, distinct: 1, citations: 1 });
});

test('new labels leave a form and the focus as they are', async ({ chat }) => {
  await choose(chat, 'Settings');
  await chat.getByRole('radio', { name: 'A local server' }).check();
  await chat.getByLabel('Server URL').fill('http://localhost:1234');
  await chat.locator('ask-book').evaluate((element) => (element.labels = { serverUrl: 'Adresse', save: 7 }));
  await expect(chat.getByLabel('Adresse')).toHaveValue('http://localhost:1234');
  await expect(chat.getByLabel('Adresse')).toBeFocused();
  await expect(button(chat, 'Save')).toBeVisible();
});

test('a conversation can be left at the moment that its answer ends or its passage opens', async ({ chat }) => {
  await chat.locator('ask-book').evaluate(async (element, question) => {
    const press = (selector) => element.shadowRoot.querySelector(selector).click();
    await element.ask(question);
    press('[aria-label="New chat"]');
    await element.ask(question);
    element.shadowRoot.querySelector('.badge').focus();
    press('[aria-label=Helpful]');
    press('.badge');
    await Promise.resolve();
    press('[aria-label="New chat"]');
  }, BACKLASH);
  await expect(log(chat)).toBeEmpty();
  await ask(chat, BACKLASH);
  await badge(chat).click();
  await expect(passage(chat)).toContainText('Unchanged in the book');
});

test('two elements on a page keep their own chats', async ({ chat }) => {
  await questionField(chat).fill('A draft');
  await chat.locator('ask-book').evaluate(async (first, question) => {
    first.close();
    const second = document.body.appendChild(first.cloneNode());
    second.setAttribute('book-id', 'second');
    await second.ask(question);
    second.remove();
  }, BACKLASH);
  await openChat(chat);
  await expect(questionField(chat)).toHaveValue('A draft');
  await expect(log(chat)).toBeEmpty();
});

// `view!` builds a nested element from an HTML string if all of it is constant, which this policy refuses.
test('every screen works where the page requires Trusted Types', async ({ page, site }) => {
  site.csp += "; require-trusted-types-for 'script'";
  site.route('/site.js', `document.querySelector('ask-book').options = { worker: false }`);
  await page.goto(`${site.url}/gears`);
  await openChat(page);
  await ask(page, BACKLASH);
  await badge(page).click();
  await button(page, 'History').click();
  await button(page, 'Rename').click();
  await button(page, 'Delete all').click();
  await choose(page, 'Settings');
  for (const name of ['My own API key', 'A local server']) await page.getByRole('radio', { name }).check();
  await expect(page.getByLabel('Server URL')).toBeVisible();
});

test('the header has four buttons, and a menu that the keyboard can use and leave', async ({ chat }) => {
  await expect(panel(chat).locator('.header button:visible')).toHaveCount(4);
  await button(chat, 'More').press('Enter');
  await chat.keyboard.press('Tab');
  await expect(button(chat.locator('.menu'), 'Quiz me')).toBeFocused();
  await chat.keyboard.press('Escape');
  await expect(button(chat, 'More')).toBeFocused();
  await expect(button(chat, 'Settings')).toBeHidden();
  await button(chat, 'More').click();
  await chat.getByRole('heading', { level: 1 }).click();
  await expect(button(chat, 'Settings')).toBeHidden();
  await choose(chat, 'Temporary chat');
  await button(chat, 'More').click();
  await expect(button(chat, 'Temporary chat')).toHaveAttribute('aria-pressed', 'true');
});

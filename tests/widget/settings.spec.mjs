/** The reader's own key, local server and sign-in. A scripted server stands in for each provider. */
import { readFileSync } from 'node:fs';
import { startLlmServer } from '../support/llm-server.mjs';
import {
  BACKLASH,
  ask,
  attach,
  button,
  choose,
  expect,
  openChat,
  panel,
  questionField,
  test as base,
} from './harness.mjs';
import { STRICT } from './site.mjs';

const KEY = 'reader-key';
const STORED = JSON.parse(readFileSync(new URL('../fixtures/widget-settings-v1/settings.json', import.meta.url)));
const storage = (page, name) => page.evaluate((name) => JSON.stringify({ ...window[name] }), name);

const test = base.extend({
  site: ({ site }, use) => use(Object.assign(site, { csp: `${STRICT}; connect-src *` })),
  /** Answers for OpenRouter, OpenAI and Ollama, and notes in `asked` which was meant. */
  provider: async ({ context }, use) => {
    const provider = Object.assign(await startLlmServer(), { asked: [] });
    await context.route(/^(https:\/\/(openrouter\.ai|api\.openai\.com)|http:\/\/localhost:11434)\//, async (route) => {
      const { host, pathname, search } = new URL(route.request().url());
      provider.asked.push(host);
      const url = provider.origin + pathname.replace(/^\/api/, '') + search;
      await route.fulfill({ response: await route.fetch({ url, maxRedirects: 0 }) });
    });
    await use(provider);
    await provider.close();
  },
});

async function chooseOwnKey(page) {
  await choose(page, 'Settings');
  await page.getByRole('radio', { name: 'My own API key' }).check();
}

const keyField = (page) => page.getByLabel('API key', { exact: true });

test('a key goes only to its provider, and is kept for the tab', async ({ chat, provider, llm, site }) => {
  await chooseOwnKey(chat);
  await keyField(chat).fill(` ${KEY} `);
  await button(chat, 'Save').click();
  await ask(chat, BACKLASH);
  await chat.reload();
  await openChat(chat);
  await ask(chat, BACKLASH);
  expect(provider.asked).toEqual(Array(2).fill('openrouter.ai'));
  expect(provider.requests.map(({ headers }) => headers.authorization)).toEqual([`Bearer ${KEY}`, `Bearer ${KEY}`]);
  expect(await storage(chat, 'localStorage')).not.toContain(KEY);

  await choose(chat, 'Settings');
  await chat.getByRole('radio', { name: 'This site’s choice' }).check();
  await button(chat, 'Save').click();
  await ask(chat, BACKLASH);
  expect(llm.requests).toHaveLength(1);
  expect(JSON.stringify([...llm.requests, ...site.requests].map(({ headers }) => headers))).not.toContain(KEY);
  expect(await storage(chat, 'sessionStorage')).not.toContain(KEY);
});

test('a key is remembered only on request, and never carries over to another provider', async ({ chat }) => {
  await chooseOwnKey(chat);
  await keyField(chat).fill('meant-for-openrouter');
  await chat.getByRole('combobox', { name: 'Provider' }).selectOption('OpenAI');
  await expect(keyField(chat)).toBeEmpty();
  await keyField(chat).fill(`${KEY}\u200b`);
  await button(chat, 'Save').click();
  await expect(chat.getByRole('alert')).toContainText('no spaces or hidden characters');
  await expect(keyField(chat)).toBeFocused();
  await keyField(chat).fill(KEY);
  await button(chat, 'Save').click();
  await expect(chat.getByRole('alert')).toContainText('Enter the name of a model.');
  await chat.getByRole('textbox', { name: 'Model' }).fill('some-model');
  await chat.getByRole('checkbox', { name: 'Remember the key' }).check();
  await button(chat, 'Save').click();
  expect(await chat.evaluate(() => JSON.parse(localStorage['askbook:settings']))).toEqual(STORED.key);
});

for (const [way, host] of Object.entries({ key: 'api.openai.com', local: 'localhost:11434' })) {
  test(`stored settings of version 1 still work: ${way}`, async ({ page, site, provider }) => {
    await page.addInitScript((json) => (localStorage['askbook:settings'] = json), JSON.stringify(STORED[way]));
    await page.goto(`${site.url}/gears`);
    await openChat(page);
    await ask(page, BACKLASH);
    expect([...new Set(provider.asked)]).toEqual([host]);
    expect(provider.requests[0].body.model).toBe('some-model');
  });
}

test('a local server takes over from the site’s', async ({ chat, provider, llm }) => {
  await choose(chat, 'Settings');
  await chat.getByRole('radio', { name: 'A local server' }).check();
  await expect(panel(chat)).toContainText(`OLLAMA_ORIGINS=${new URL(chat.url()).origin}`);
  await chat.getByLabel('Server URL').fill('localhost:11434');
  await button(chat, 'Save').click();
  await expect(chat.getByRole('alert')).toContainText('Enter the server’s address');
  await chat.getByLabel('Server URL').fill(provider.endpoint);
  await button(chat, 'Save').click();
  expect((await ask(chat, BACKLASH)).state).toBe('completed');
  expect([provider.requests.length, llm.requests.length]).toEqual([1, 0]);
});

test('signing in with OpenRouter keeps the draft and its quote', async ({ chat, provider, site }) => {
  await attach(chat, 'A gearbox trades speed');
  await questionField(chat).fill(BACKLASH);
  await chooseOwnKey(chat);
  await button(chat, 'Sign in with OpenRouter').click();
  await expect(chat.locator('.notice')).toContainText('Signed in with OpenRouter.');
  await expect(chat).toHaveURL(`${site.url}/gears`);
  await expect(questionField(chat)).toHaveValue(BACKLASH);
  expect((await ask(chat, BACKLASH)).selectedText).toBe('A gearbox trades speed');
  expect(provider.requests.at(-1).headers.authorization).toBe('Bearer signed-in-key');
  expect(await storage(chat, 'localStorage')).not.toContain('signed-in-key');
});

test('a sign-in that is refused says so, and keeps the draft', async ({ chat, provider, context, site }) => {
  const wrongCode = { status: 302, headers: { location: `${site.url}/gears?code=wrong` } };
  await context.route('https://openrouter.ai/auth?*', (route) => route.fulfill(wrongCode));
  await questionField(chat).fill(BACKLASH);
  await chooseOwnKey(chat);
  await button(chat, 'Sign in with OpenRouter').click();
  await expect(chat.getByRole('alert')).toContainText('Signing in failed');
  await expect(questionField(chat)).toHaveValue(BACKLASH);
  expect(provider.requests.map(({ path }) => path)).toEqual(['/v1/auth/keys']);
});

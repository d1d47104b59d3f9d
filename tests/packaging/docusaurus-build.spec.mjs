import { appendFileSync, cpSync, readFileSync, writeFileSync } from 'node:fs';
import { extname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from '@playwright/test';
import { listFiles } from '../../scripts/lib/files.mjs';
import { MODEL, ROOT, SAMPLE_BOOK } from '../support/books.mjs';
import { startLlmServer } from '../support/llm-server.mjs';
import { serve } from '../support/server.mjs';
import {
  EXAMPLE,
  HIDDEN_WORDS,
  build,
  docusaurus,
  expectLinksToResolve,
  newSite,
  passagesOf,
  workspace,
} from './docusaurus-site.mjs';
import { editFile, shared } from './project.mjs';
import {
  ask,
  askWithEncoder,
  openChat,
  openInBook,
  shownNumber,
  questionField,
  watchErrors,
} from '../support/reader.mjs';

/** The site gives the first two, and the package the others. */
const URDU = { launcher: 'کتاب سے پوچھیں', question: 'آپ کا سوال', source: 'ماخذ', open: 'کتاب میں کھولیں' };
const OVEN = 'At what oven temperature are sourdough loaves baked?';
const ORDER = 'How do customers place an order for bread?';
const EDITIONS = ['latest', 'default-1.0', 'api-old'];

let server;
test.afterEach(async () => {
  await server?.close();
  server = undefined;
});

/** A stand-in for Hugging Face, so that the default model is fetched by name. */
async function withHub(work) {
  const hub = await serve({ '/sentence-transformers/all-MiniLM-L6-v2/resolve/main/': MODEL });
  return work({ HF_ENDPOINT: hub.url }).finally(hub.close);
}

test.describe('Rspack, a sub-path, trailing slashes, two locales and three docs instances', () => {
  let llm;
  let config;
  const built = shared(async () => build(await newSite(), config));
  const withSearch = shared(async () => {
    const [name, options] = config.askbook;
    return build(await newSite(), { ...config, askbook: [name, { ...options, search: { box: true, topK: 8 } }] });
  });

  test.beforeAll(async () => {
    llm = await startLlmServer();
    const options = {
      model: '../model',
      exclude: ['internal/**'],
      llm: { endpoint: llm.endpoint, model: 'baker' },
      launcher: 'navbar',
      suggestions: ['When does the bakery open?'],
    };
    config = { rspack: true, trailingSlash: true, askbook: ['askbook/docusaurus', options] };
  });
  test.afterAll(() => llm.close());
  test.beforeEach(async () => {
    server = await serve({ '/handbook/': (await built()).out });
  });

  test('every citation link of every version and locale resolves', async ({ page }) => {
    const { out, log } = await built();
    expect(log).not.toContain('[askbook] Warning');
    for (const base of ['', 'ur/']) {
      const indexes = EDITIONS.map((edition) => passagesOf(join(out, base, 'askbook', edition)));
      const passages = (await Promise.all(indexes)).flat();
      for (const { url } of passages)
        expect(url).toMatch(new RegExp(`^/handbook/${base}(docs|api|community)/([^#]*/)?(#.+)?$`));
      await expectLinksToResolve(page, server.url, passages);
    }
  });

  test('titles, slugs, chapters and partials come from Docusaurus', async () => {
    const passages = await passagesOf(join((await built()).out, 'askbook/latest'));
    const holding = (word) => passages.find(({ text }) => text.includes(word));
    expect(holding('Mondays')).toMatchObject({ url: '/handbook/docs/', title: 'Welcome to the bakery' });
    expect(holding('windmill')).toMatchObject({ url: '/handbook/docs/where/we-buy/', tags: ['flour'] });
    expect(holding('vinegar').url).toBe('/handbook/docs/baking/oven/#cleaning-1');
    expect(holding('basalt').url).toBe('/handbook/docs/baking/oven/#steam');
    expect(holding('aramid')).toMatchObject({ path: 'docs/02-baking/01-oven.mdx', chapter: 'Baking bread' });
  });

  test('draft, unlisted and excluded pages are in no index', async () => {
    const { out } = await built();
    for (const index of EDITIONS.flatMap((edition) => [`askbook/${edition}`, `ur/askbook/${edition}`])) {
      const hidden = [...HIDDEN_WORDS, 'pangolinbonus'];
      const all = JSON.stringify(await passagesOf(join(out, index)));
      for (const word of hidden) expect(all).not.toContain(word);
    }
  });

  test('one copy of the encoder serves every version, and all files have common extensions', async () => {
    const files = listFiles((await built()).out).filter((path) => path.includes('askbook/'));
    const large = files.filter((path) => readFileSync(join(server.mounts['/handbook/'], path)).length > 700_000);
    const weights = large.filter((path) => extname(path) !== '.wasm');
    expect(weights.length).toBeGreaterThan(0);
    for (const path of weights) expect(path).toMatch(/^askbook\/model\//);
    for (const path of files) expect(['.bin', '.css', '.js', '.json', '.txt', '.wasm']).toContain(extname(path));
  });

  test('the reader searches the version on screen and keeps one history', async ({ page }) => {
    const errors = watchErrors(page);
    await page.goto(`${server.url}/handbook/docs/baking/oven/`);
    await openChat(page);
    const latest = await askWithEncoder(page, OVEN);
    expect(latest).toMatchObject({ kind: 'generated', state: 'completed' });
    expect(latest.citations[0].fullText).toContain('245 degrees');
    expect(JSON.stringify(latest.references)).not.toContain('220 degrees');

    await page.locator('.navbar .dropdown').hover();
    await page.getByRole('link', { name: '1.0', exact: true }).click();
    await expect(page.getByRole('article')).toContainText('220 degrees');
    const older = await ask(page, OVEN);
    expect(older.citations[0].url).toContain('/handbook/docs/1.0/oven/');
    expect(older.sessionId).toBe(latest.sessionId);
    expect((await ask(page, ORDER)).citations[0].fullText).toContain('createOrder');

    // Docusaurus now remembers 1.0 as the reader's choice, but the address decides.
    await page.goto(`${server.url}/handbook/api/old/orders/`);
    await page.evaluate(() => customElements.whenDefined('ask-book'));
    if (!(await questionField(page).isVisible())) await openChat(page);
    await expect(page.getByRole('log')).toContainText(OVEN);
    expect((await ask(page, ORDER)).citations[0].fullText).toContain('fax');
    expect((await ask(page, OVEN)).citations[0].fullText).toContain('245 degrees');
    expect(errors).toEqual([]);
  });

  test('a citation goes through the router, so a running answer survives', async ({ page }) => {
    const errors = watchErrors(page);
    await page.goto(`${server.url}/handbook/community/`);
    await openChat(page);
    llm.reply({ text: 'Volcanic basalt stones make steam for much longer [1].' });
    await ask(page, 'Which stones turn water into steam for longer?');
    llm.reply({ pieces: ['Still writing'], hold: true });
    const running = ask(page, OVEN);
    await expect(page.getByRole('log')).toContainText('Still writing');

    await page
      .getByRole('log')
      .getByRole('button', { name: /^Source 1\b/ })
      .first()
      .click();
    await page.getByText('Open in book').click();
    await expect(page).toHaveURL(`${server.url}/handbook/docs/baking/oven/#steam`);
    await expect(page.getByRole('article').getByText('Volcanic basalt stones')).toBeInViewport();
    llm.release();
    expect(await running).toMatchObject({ state: 'completed', text: expect.stringContaining('Still writing') });

    await page.goBack();
    await expect(page.getByRole('heading', { level: 1, name: 'Volunteering' })).toBeVisible();
    expect(errors).toEqual([]);
  });

  test('the Urdu site has Urdu labels and passages', async ({ page }) => {
    await page.goto(`${server.url}/handbook/ur/docs/`);
    await openChat(page, URDU);
    await expect(page.getByRole('button', { name: 'بیکری کب کھلتی ہے؟' })).toBeVisible();
    const turn = await ask(page, 'خمیری روٹی کس درجہ حرارت پر پکائی جاتی ہے؟', URDU);
    expect(turn.citations[0].fullText).toContain('245 ڈگری');
    await openInBook(page, 1, URDU);
    await expect(page.getByRole('article').getByText('245 ڈگری')).toBeInViewport();
    expect(server.requests.filter(({ path }) => path.includes('/model/'))).toEqual([]);
  });

  test('on a phone, the navbar button is in the menu and closes it', async ({ page }) => {
    await page.setViewportSize({ width: 375, height: 700 });
    await page.goto(`${server.url}/handbook/docs/`);
    await page.getByRole('button', { name: 'Toggle navigation bar' }).click();
    await page.getByRole('button', { name: 'Back to main menu' }).click();
    await openChat(page);
    await expect(page.locator('.navbar-sidebar--show')).toHaveCount(0);
  });

  test('it adds a few kB, and no wasm, to a page on which the reader never asks', async ({ browser }) => {
    const bare = await build(await newSite(), { ...config, askbook: null });
    async function bytesOf(out, path) {
      server.mounts['/handbook/'] = out;
      server.reset();
      const page = await browser.newPage();
      await page.goto(server.url + path);
      await expect(page.locator('html')).toHaveAttribute('data-has-hydrated', 'true');
      await page.waitForLoadState('networkidle');
      await page.close();
      expect(server.requests.filter(({ path }) => /\.(wasm|bin|json)$/.test(path))).toEqual([]);
      // Which pages' chunks Docusaurus prefetches varies from run to run, and the plugin adds nothing to them.
      const counted = server.requests.filter(({ path }) => !/\/assets\/js\/(?!main\.|runtime~main\.)/.test(path));
      return [...new Map(counted.map(({ path, body }) => [path, gzipSync(body).length])).values()].reduce(
        (a, b) => a + b,
      );
    }
    const chunks = (out) => listFiles(join(out, 'assets/js')).length;
    expect(chunks((await built()).out)).toBe(chunks(bare.out));
    for (const path of ['/handbook/docs/baking/oven/', '/handbook/ur/docs/baking/oven/']) {
      const without = await bytesOf(bare.out, path);
      for (const [site, most] of [
        [built, 8700],
        [withSearch, 10_100],
      ]) {
        const added = (await bytesOf((await site()).out, path)) - without;
        console.log(`The plugin adds ${added} of ${most} bytes to ${path}`);
        expect.soft(added).toBeGreaterThan(most - 2000);
        expect.soft(added).toBeLessThanOrEqual(most);
      }
    }
  });

  test('the search box searches the version and the locale on screen, with no encoder', async ({ page }) => {
    server.mounts['/handbook/'] = (await withSearch()).out;
    const errors = watchErrors(page);
    async function firstResult(name, text) {
      await page.locator('.navbar').getByRole('button', { name }).click();
      await page.getByRole('combobox', { name }).fill(text);
      return page.getByRole('group').getByRole('option').first();
    }
    await page.goto(`${server.url}/handbook/docs/baking/oven/`);
    await expect(await firstResult('Search the book', 'sourdough degr')).toContainText('245 degrees');
    await page.keyboard.press('Escape');
    await page.locator('.navbar .dropdown').hover();
    await page.getByRole('link', { name: '1.0', exact: true }).click();
    await expect(page.getByRole('article')).toContainText('220 degrees');
    await expect(await firstResult('Search the book', 'sourdough degr')).toContainText('220 degrees');

    await page.goto(`${server.url}/handbook/ur/docs/`);
    const { searchBook } = JSON.parse(readFileSync(join(ROOT, 'crates/widget/locales/ur.json'), 'utf8'));
    await (await firstResult(searchBook, '245 ڈگر')).click();
    await expect(page.getByRole('article').getByText('245 ڈگری')).toBeInViewport();
    expect(server.requests.filter(({ path }) => /\/model\/|vectors/.test(path))).toEqual([]);
    expect(errors).toEqual([]);
  });

  test('a rebuild embeds only what changed, and open tabs recover from the deploy', async ({ context }) => {
    const [reading, chatting] = [await context.newPage(), await context.newPage()];
    for (const page of [reading, chatting]) await page.goto(`${server.url}/handbook/docs/`);
    await openChat(chatting);

    // The deploy brings an edited page and a new release of the package.
    const site = await newSite();
    editFile(join(site, 'docs/02-baking/01-oven.mdx'), (text) => text.replace('245', '260'));
    const loader = join(await workspace(), 'node_modules/askbook/dist/widget.js');
    const released = readFileSync(loader);
    appendFileSync(loader, '\n// The next release.\n');
    const next = await build(site, config, ['--locale', 'en']).finally(() => writeFileSync(loader, released));
    expect(next.log).toMatch(/latest: \d+ pages, \d+ passages, 1 newly embedded/);
    expect(next.log).toMatch(/api-old: \d+ pages, \d+ passages, 0 newly embedded/);
    server.mounts['/handbook/'] = next.out;

    await openChat(reading);
    for (const page of [reading, chatting])
      expect((await ask(page, OVEN)).citations[0].fullText).toContain('260 degrees');
  });
});

test('webpack, one line of set-up, docs at the root, no trailing slashes and a site-wide noIndex', async ({ page }) => {
  const config = {
    askbook: 'askbook/docusaurus',
    baseUrl: '/docs/',
    routeBasePath: '/',
    trailingSlash: false,
    noIndex: true,
  };
  const site = await newSite();
  const { out } = await withHub((env) => build(site, config, ['--locale', 'en'], env));
  server = await serve({ '/docs/': out });

  const indexes = EDITIONS.map((edition) => passagesOf(join(out, 'askbook', edition)));
  const passages = (await Promise.all(indexes)).flat();
  const routes = new Set(passages.map(({ url }) => decodeURI(url).split('#')[0]));
  expect([...routes].sort()).toEqual([
    '/docs/',
    '/docs/1.0/oven',
    '/docs/api/old/orders',
    '/docs/api/orders',
    '/docs/baking/02 pâte feuilletée',
    '/docs/baking/oven',
    '/docs/community',
    '/docs/internal/wages',
    '/docs/where/we-buy',
  ]);
  await expectLinksToResolve(page, server.url, passages);

  const errors = watchErrors(page);
  await page.goto(`${server.url}/docs/1.0/oven`);
  await openChat(page);
  const turn = await askWithEncoder(page, OVEN);
  expect(turn).toMatchObject({ kind: 'quotations', text: expect.stringContaining('220 degrees') });
  expect(errors).toEqual([]);
});

test('the example site builds, and a citation opens the details that hide it', async ({ page }) => {
  const site = join(await workspace(), 'example');
  for (const path of ['docusaurus.config.mjs', 'src'])
    cpSync(join(EXAMPLE, path), join(site, path), { recursive: true });
  cpSync(SAMPLE_BOOK, join(site, '../book'), { recursive: true });
  const { out, log } = await withHub((env) => build(site, {}, [], env));
  expect(log).not.toContain('[askbook] Warning');
  server = await serve({ '/robotics/': out });

  const errors = watchErrors(page);
  await page.goto(`${server.url}/robotics/`);
  await openChat(page);
  const turn = await ask(page, 'What does damped least squares do?');
  await openInBook(page, shownNumber(turn, turn.citations[0]));
  await expect(page).toHaveURL(`${server.url}/robotics/docs/kinematics#jacobian`);
  await expect(page.getByRole('article').getByText('Damped least squares replaces')).toBeVisible();
  expect(errors).toEqual([]);
});

test('write-translations offers every label and suggestion, and keeps what is translated', async () => {
  const site = await newSite();
  const askbook = ['askbook/docusaurus', { suggestions: ['Who bakes?'] }];
  await docusaurus(site, { askbook }, ['write-translations', '--locale', 'ur']);
  expect(JSON.parse(readFileSync(join(site, 'i18n/ur/askbook/labels.json'), 'utf8'))).toMatchObject({
    launcher: { message: URDU.launcher },
    openInBook: { message: 'Open in book' },
    'suggestion.Who bakes?': { message: 'Who bakes?' },
  });
});

test('a key in the options stops the build before it is written anywhere', async () => {
  const site = await newSite();
  const askbook = ['askbook/docusaurus', { llm: { endpoint: '/v1', apiKey: 'hunter2-hunter2' } }];
  const { message } = await docusaurus(site, { askbook }, ['build']).catch((error) => error);
  expect(message).toContain('The option "llm.apiKey" holds a key');
  expect(message).not.toContain('hunter2');
  expect(listFiles(site).filter((path) => readFileSync(join(site, path)).includes('hunter2'))).toEqual([]);
});

/** What the widget tells the author, and what it tells the reader about that. */
import { json as readJson } from 'node:stream/consumers';
import AxeBuilder from '@axe-core/playwright';
import { BACKLASH, GREASE, LIDAR, ask, button, expect, log, openChat, panel, test as base } from './harness.mjs';

const NOTICE = 'Questions and ratings go to the author';

const test = base.extend({
  /** The reports that the site has received. */
  reports: async ({ site }, use) => {
    const reports = [];
    Object.assign(site.attributes, { report: '/reports', 'user-id': 'reader-7' });
    site.route('/reports', async ({ request }) => (reports.push(await readJson(request)), { status: 204 }));
    await use(reports);
  },
});

async function open(page, site, path = '/gears') {
  await page.goto(site.url + path);
  await openChat(page);
}

const comment = (page) => page.getByRole('textbox', { name: 'Tell the author more' });

/** Reports go out in order, so once this one has come, none from before it is still on its way. */
async function expectOnlyNextQuestion(page, reports) {
  await ask(page, LIDAR);
  await expect.poll(() => reports.map(({ question }) => question)).toEqual([LIDAR]);
}

test('a question, its rating and a comment are reported, with nothing that names the reader', async ({
  page,
  site,
  reports,
}) => {
  await page.context().addCookies([{ name: 'user', value: 'reader-7', url: site.url }]);
  await open(page, site, '/gears?user=reader-7#reader-7');
  await expect(page.getByText(NOTICE)).toBeVisible();
  const turn = await ask(page, BACKLASH);
  await button(page, 'Not helpful').click();
  await comment(page).fill('What about <b>belts</b>?');
  expect((await new AxeBuilder({ page }).include('ask-book').analyze()).violations).toEqual([]);
  await page.keyboard.press('Enter');
  await expect(page.locator('ask-book p:focus')).toHaveText('Thank you.');
  await button(page, 'Not helpful').click();

  const passage = { id: turn.citations[0].chunkId, documentId: 'gears.md', title: 'Gears', section: 'Gears' };
  const { id, askedAt, processingMs } = turn;
  const first = {
    version: 1,
    id,
    askedAt,
    processingMs,
    question: BACKLASH,
    page: '/gears',
    mode: 'full_book',
    covered: true,
  };
  const changes = [{}, { rating: 'down' }, { rating: 'down', comment: 'What about <b>belts</b>?' }, {}];
  await expect
    .poll(() => reports)
    .toEqual(changes.map((change) => ({ ...first, citations: [passage], nearest: passage, ...change })));
  const headers = site.requests.filter(({ path }) => path === '/reports').map((request) => request.headers);
  expect(JSON.stringify(headers)).not.toContain('reader-7');
});

test('a refusal is reported, and of an error only its code', async ({ page, site, llm, reports }) => {
  await open(page, site);
  await ask(page, 'Who painted the Sistine Chapel?');
  llm.reply({ status: 402 });
  await ask(page, BACKLASH);
  await expect
    .poll(() => reports)
    .toMatchObject([{ covered: false, citations: [] }, { error: 'llm_payment_required' }]);
  expect(JSON.stringify(reports)).not.toContain(llm.origin);
});

test('a reader can turn reports off, for every tab and for later visits', async ({ page, site, reports }) => {
  const other = await page.context().newPage();
  await open(other, site);
  await open(page, site);
  await button(page, 'Turn off').click();
  await expect(other.getByText('Nothing goes to the author.')).toBeVisible();
  await ask(other, BACKLASH);
  await open(page, site);
  await ask(page, GREASE);
  await button(page, 'Helpful').last().click();
  await expect(button(page, 'Helpful').last()).toHaveAttribute('aria-pressed', 'true');
  await expect(comment(page)).toBeHidden();
  await button(page, 'Share questions').click();
  await expectOnlyNextQuestion(page, reports);
});

test('nothing of a temporary chat is reported', async ({ page, site, reports }) => {
  await open(page, site);
  await button(page, 'Temporary chat').click();
  await expect(page.getByText(NOTICE)).toBeHidden();
  await ask(page, BACKLASH);
  await button(page, 'Not helpful').click();
  await expect(button(page, 'Not helpful')).toHaveAttribute('aria-pressed', 'true');
  await expect(comment(page)).toBeHidden();
  await button(page, 'New chat').click();
  await expectOnlyNextQuestion(page, reports);
});

test('a report that fails or hangs does not disturb the chat', async ({ page, site, reports }) => {
  const failures = [() => ({ status: 500 }), ({ response }) => void response.destroy(), () => new Promise(() => {})];
  await open(page, site);
  for (const failure of failures) {
    site.route('/reports', (call) => (reports.push('tried'), failure(call)));
    const before = reports.length;
    expect((await ask(page, BACKLASH)).state).toBe('completed');
    await expect.poll(() => reports.length).toBeGreaterThan(before);
  }
  expect((await ask(page, GREASE)).state).toBe('completed');
  await expect(panel(page).getByText('Something went wrong')).toHaveCount(0);
  await expect(button(log(page), 'Try again')).toHaveCount(0);
});

test('without the option nothing is said or sent, and the page still hears of ratings', async ({ chat, site }) => {
  await ask(chat, BACKLASH);
  await chat.evaluate(() => addEventListener('askbook:rating', ({ detail }) => (window.rated = detail.turn)));
  await button(chat, 'Helpful').click();
  await expect.poll(() => chat.evaluate(() => window.rated)).toMatchObject({ question: BACKLASH, rating: 'up' });
  await expect(chat.getByText(/to the author/)).toBeHidden();
  await expect(comment(chat)).toBeHidden();
  expect(site.requests.filter(({ method }) => method === 'POST')).toEqual([]);
});

test('equal options keep the book that is open', async ({ chat }) => {
  const assign = (title) =>
    chat.locator('ask-book').evaluate((it, title) => (it.options = { title, search: { topK: 3 } }), title);
  let workers = 0;
  await ask(chat, BACKLASH);
  chat.on('worker', () => workers++);
  for (const [title, expected] of [
    ['A', 1],
    ['A', 1],
    ['B', 2],
  ]) {
    await assign(title);
    await ask(chat, BACKLASH);
    expect(workers).toBe(expected);
  }
});

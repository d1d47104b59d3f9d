/** What the widget tells the author, and what it tells the reader about that. */
import { json as readJson } from 'node:stream/consumers';
import AxeBuilder from '@axe-core/playwright';
import { BACKLASH, GREASE, LIDAR, ask, button, choose, expect, holdAnswer, log, openChat, panel } from './harness.mjs';
import { test as base } from './harness.mjs';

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
  const { id, askedAt, answeredAt, processingMs } = turn;
  const first = {
    version: 1,
    id,
    askedAt,
    answeredAt,
    outcome: 'answered',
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

test('a report says what came of the question', async ({ page, site, llm, reports }) => {
  await open(page, site);
  const cases = [
    ['Thanks!', { text: 'You are welcome.' }, 'small_talk'],
    ['How much does a gearbox cost?', { text: 'NOT IN THE BOOK\nIt names no prices.' }, 'not_covered'],
    [BACKLASH, { text: 'I could not find that in these pages.' }, 'weak'],
    [BACKLASH, { status: 402 }, 'answered'],
    ['گیئر کیا ہے؟', { status: 402 }, 'failed'],
    ['Thanks!', { status: 402 }, 'small_talk'],
    [GREASE, { pieces: ['Every'], cut: true }, 'failed'],
  ];
  for (const [question, script] of cases) {
    llm.reply(script);
    await ask(page, question);
    await button(page, 'New chat').click();
  }
  await holdAnswer(page, llm, LIDAR);
  await button(page, 'Stop').click();
  await expect.poll(() => reports.map(({ outcome }) => outcome)).toEqual([...cases.map((it) => it[2]), 'stopped']);
});

test('a Regenerate that fails is reported as a try of its own', async ({ page, site, llm, reports }) => {
  await open(page, site);
  await ask(page, BACKLASH);
  llm.reply({ status: 402 });
  await button(page, 'Regenerate').click();
  await expect
    .poll(() => reports)
    .toMatchObject([{ outcome: 'answered' }, { outcome: 'failed', error: 'llm_payment_required', citations: [] }]);
  expect(reports[1].answeredAt).toBeGreaterThan(reports[0].answeredAt);
});

test('a refusal can be rated, its text goes only by choice, and thanks come only when it has arrived', async ({
  page,
  site,
  llm,
  reports,
}) => {
  await open(page, site);
  llm.reply({ text: 'NOT IN THE BOOK\nIt names no prices.' });
  await ask(page, 'How much does a gearbox cost?');
  const withAnswer = page.getByRole('checkbox', { name: 'Send the answer too' });
  await button(page, 'Helpful').click();
  await comment(page).fill('Chapter 2 has them.');
  await expect(withAnswer).toBeHidden();
  await button(page, 'Not helpful').click();
  await withAnswer.check();
  await expect.poll(() => reports.map(({ rating }) => rating)).toEqual([undefined, 'up', 'down']);
  expect(JSON.stringify(reports)).not.toContain('no prices');

  await page.route('**/reports', (route) => route.fulfill({ status: 503 }), { times: 1 });
  await button(page, 'Send comment').click();
  await expect(page.getByRole('alert')).toHaveText('That did not reach the author. Try again later.');
  await expect(page.getByText('Thank you.')).toBeHidden();
  await button(page, 'Send comment').click();
  await expect(page.getByText('Thank you.')).toBeVisible();
  expect(reports.at(-1)).toMatchObject({
    rating: 'down',
    comment: 'Chapter 2 has them.',
    answer: 'It names no prices.',
  });
});

test('a question that was sent before the notice could be seen waits for the reader, who can withhold it', async ({
  page,
  site,
  reports,
}) => {
  const askByScript = async (question) => {
    await page.goto(`${site.url}/gears`);
    await page.locator('ask-book').evaluate((element, question) => element.ask(question), question);
    await expect(page.getByText(NOTICE)).toBeVisible();
  };
  await askByScript(BACKLASH);
  await button(page, 'Turn off').click();
  await expect(button(page, 'Share questions')).toBeVisible();
  await ask(page, BACKLASH);
  await button(page, 'Share questions').click();
  await askByScript(GREASE);
  await ask(page, LIDAR);
  await expect.poll(() => reports.map(({ question }) => question)).toEqual([GREASE, LIDAR]);
});

test('the search box says that it reports, and reports only the searches that found nothing', async ({
  page,
  site,
  reports,
}) => {
  site.hasSearch = true;
  await page.goto(`${site.url}/gears`);
  const search = async (text, status) => {
    await page.keyboard.press('Control+k');
    await expect(page.locator('.search-notice')).toBeVisible();
    await page.keyboard.type(text);
    await expect(panel(page).getByRole('status')).toContainText(status);
  };
  await search('laser', 'Results');
  await expect(panel(page)).toContainText(`searches that find nothing, go to the author at ${new URL(site.url).host}.`);
  expect((await new AxeBuilder({ page }).include('ask-book').analyze()).violations).toEqual([]);
  await page.keyboard.press('Escape');
  await search('xylophone', '“xylophone”');
  await page.keyboard.press('Escape');
  await search('marimba', '“marimba”');
  await button(page, 'Turn off').click();
  await page.keyboard.press('Escape');
  await search('harpsichord', '“harpsichord”');
  await button(page, 'Share questions').click();
  await page.getByRole('option', { name: 'Ask the book' }).click();
  await expect
    .poll(() => reports)
    .toMatchObject([
      { question: 'xylophone', outcome: 'no_results', page: '/gears' },
      { question: 'harpsichord', answeredAt: expect.any(Number) },
    ]);
});

test('a reader can turn reports off, for every tab and for later visits', async ({ page, site, llm, reports }) => {
  const other = await page.context().newPage();
  await open(other, site);
  await open(page, site);
  await expect(page.getByText('Questions are sent to')).toContainText(
    `${new URL(llm.origin).host}, ${new URL(site.url).host}.`,
  );
  await button(page, 'Turn off').click();
  await expect(other.getByText('Reports to the author are off.')).toBeVisible();
  await expect(other.getByText('Questions are sent to')).toHaveText(new RegExp(`to ${new URL(llm.origin).host}\\. `));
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
  await choose(page, 'Temporary chat');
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

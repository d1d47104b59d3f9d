/** What the widget asks of a model by default: a plan, and a prompt that suits the server. */
import { buildIndex } from '../support/books.mjs';
import { BACKLASH, ask, expect, log, openChat, send, test, turnAfter } from './harness.mjs';
import { STRICT } from './site.mjs';

const PLAN = { intent: 'book', queries: ['grease and wear', '<img src=x> lubrication'] };

test("it plans with an endpoint, shows the bare question's passages meanwhile, and then the searches", async ({
  chat,
  llm,
}) => {
  llm.replyToPlans({ pieces: [], hold: true });
  await send(chat, BACKLASH);
  await expect(log(chat)).toContainText('Gears');
  await expect(log(chat)).toContainText('Searching the book…');
  await expect.poll(() => llm.plans.length).toBe(1);
  await turnAfter(chat, () => llm.release(JSON.stringify(PLAN)));
  await expect(log(chat)).toContainText('Search: grease and wear · <img src=x> lubrication');
  await chat.reload();
  await openChat(chat);
  await expect(log(chat)).toContainText('Search: grease and wear');
});

test('an attribute turns planning off', async ({ page, site, llm }) => {
  site.attributes.planner = 'false';
  await page.goto(`${site.url}/gears`);
  await openChat(page);
  expect((await ask(page, BACKLASH)).state).toBe('completed');
  expect(llm.plans).toEqual([]);
});

test('a hosted model gets 12,000 characters, and a local server 4,000', async ({ page, site, llm, context }) => {
  const section = (n) => `## Gear ${n}\n\n${`Backlash in gearbox ${n} is slight, as the maker says. `.repeat(14)}\n\n`;
  site.mounts['/askbook/'] = await buildIndex({ 'a.md': Array.from({ length: 40 }, (_, n) => section(n)).join('') });
  await context.route('https://models.example/**', async (route) => {
    await route.fulfill({ response: await route.fetch({ url: `${llm.endpoint}/chat/completions` }) });
  });
  site.csp = `${STRICT}; connect-src 'self' ${llm.origin} https://models.example`;
  for (const [endpoint, budget] of [
    ['https://models.example/v1', 12_000],
    [llm.endpoint, 4000],
  ]) {
    Object.assign(site.attributes, { endpoint, 'book-id': budget });
    await page.goto(`${site.url}/gears`);
    await openChat(page);
    await ask(page, BACKLASH);
    const { length } = llm.requests.at(-1).body.messages.at(-1).content;
    expect([length > budget - 1200, length < budget + 400]).toEqual([true, true]);
  }
});

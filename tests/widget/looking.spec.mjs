/** What the widget asks of a model by default, and how it shows the model looking further. */
import { buildIndex } from '../support/books.mjs';
import { BACKLASH, ask, button, expect, log, openChat, send, test, turnAfter } from './harness.mjs';
import { STRICT } from './site.mjs';

test('each search and page is shown as it happens, and is still there after a reload', async ({ chat, llm }) => {
  llm.reply({ text: 'SEARCH: <img src=x> lubrication\nREAD: Sensors', bytewise: true }, { pieces: [], hold: true });
  await send(chat, BACKLASH);
  const steps = log(chat).locator('[part=plan] li');
  await expect(steps).toHaveText(['Search: <img src=x> lubrication', 'Read: Sensors']);
  await expect(log(chat)).toContainText('Gears');
  await expect(log(chat)).not.toContainText(/SEARCH|READ/);
  await llm.request(1);
  await turnAfter(chat, () => llm.release('It is play [1].'));
  await chat.reload();
  await openChat(chat);
  await expect(steps).toHaveCount(2);
});

test("a declined turn shows the model's reason and the nearest sections, and can be insisted on", async ({
  chat,
  llm,
}) => {
  llm.reply({ text: 'NOT IN THE BOOK\nThe book gives no prices.' });
  await ask(chat, 'What does a gearbox cost?');
  await expect(log(chat)).toContainText(/The book gives no prices\.[^]*Nearest sections[^]*Gears/);
  await expect(log(chat)).not.toContainText('NOT IN');
  await turnAfter(chat, () => button(chat, 'Answer anyway').click());
  await expect(log(chat)).toContainText('Backlash is the free play');
});

test('an attribute turns the loop off', async ({ page, site, llm }) => {
  site.attributes.planner = 'false';
  await page.goto(`${site.url}/gears`);
  await openChat(page);
  expect((await ask(page, BACKLASH)).state).toBe('completed');
  expect(JSON.stringify(llm.requests[0].body)).not.toContain('SEARCH');
});

test('a proxy gets 12,000 characters wherever it runs, and llama.cpp 4,000', async ({ page, site, llm, context }) => {
  const section = (n) => `## Gear ${n}\n\n${`Backlash in gearbox ${n} is slight, as the maker says. `.repeat(14)}\n\n`;
  site.mounts['/askbook/'] = await buildIndex({ 'a.md': Array.from({ length: 40 }, (_, n) => section(n)).join('') });
  await context.route('https://models.example/**', async (route) => {
    await route.fulfill({ response: await route.fetch({ url: `${llm.endpoint}/chat/completions` }) });
  });
  site.csp = `${STRICT}; connect-src 'self' ${llm.origin} https://models.example`;
  for (const [endpoint, provider, budget] of [
    ['https://models.example/v1', 'openai-compatible', 12_000],
    [llm.endpoint, 'openai-compatible', 12_000],
    [llm.endpoint, 'llama.cpp', 4000],
  ]) {
    Object.assign(site.attributes, { endpoint, provider, 'book-id': endpoint + budget });
    await page.goto(`${site.url}/gears`);
    await openChat(page);
    await ask(page, BACKLASH);
    const { length } = llm.requests.at(-1).body.messages.at(-1).content;
    expect([length > budget - 1200, length < budget + 800]).toEqual([true, true]);
  }
});

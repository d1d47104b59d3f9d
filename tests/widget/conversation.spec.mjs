/** The widget with no model: fixed replies, the open page, and what it offers. */
import { buildIndex } from '../support/books.mjs';
import { ask, attach, button, expect, log, openChat, panel, test, turnAfter } from './harness.mjs';

test.beforeEach(async ({ page, site }) => {
  site.attributes = { index: '/askbook/' };
  await page.goto(`${site.url}/gears`);
  await openChat(page);
});

test("small talk and another script get a reply in the site's own words", async ({ page }) => {
  await page.locator('ask-book').evaluate((element) => (element.labels = { 'reply.thanks': 'Any time.' }));
  await ask(page, 'thank you!');
  await expect(log(page)).toContainText('Any time.');
  await ask(page, '齿轮是什么？');
  await expect(log(page)).toContainText('This book is in English. Please ask in English.');
  await expect(log(page)).not.toContainText(/Quotations|does not seem/);
});

test('"this page" is the page that was open when it was asked', async ({ page }) => {
  const turn = await ask(page, 'summarise this page');
  expect(turn.text).toMatch(/A gearbox trades[^]*output torque[^]*Grease keeps/);
  await page.evaluate(() => history.pushState(null, '', '/sensors'));
  expect((await ask(page, 'what is this page about?')).text).toContain('An encoder counts');
});

test('suggestions follow the page, and are answered from it', async ({ page }) => {
  const suggestion = (topic) => panel(page).getByRole('button', { name: new RegExp(`^Tell me about “${topic}`) });
  await expect(suggestion('')).toHaveText([/Gears|Ratio/]);
  await page.evaluate(() => history.pushState(null, '', '/sensors'));
  const turn = await turnAfter(page, () => suggestion('(Sensors|Ranging)').click());
  expect(turn.citations[0].sourceName).toBe('Sensors');
});

test('a quote cannot be simplified or given an example', async ({ page }) => {
  await attach(page, 'Grease keeps the teeth');
  await expect(button(page, 'Explain')).toBeVisible();
  await expect(button(page, 'Simplify').or(button(page, 'Give an example'))).toHaveCount(0);
});

test("a quotation shows the book's own signs under its page and section, and none of ours", async ({ page, site }) => {
  const sentence = 'The A* planner costs $120 or $130, lives in C:\\Robots\\(old), and _never_ reads <b> or [2].';
  const escaped = sentence.replace(/[\\*$_<[]/g, '\\$&');
  site.mounts['/askbook/'] = await buildIndex({ 'a.md': `# Routes\n\n## Planners\n\n${escaped}\n` });
  await page.reload();
  await openChat(page);
  for (const question of ['planner', 'Tell me about “Planners”']) {
    await ask(page, question);
    await expect(log(page).locator('.answer blockquote').last().locator('p')).toHaveText([
      'Routes › Planners',
      `${sentence} 1`,
    ]);
  }
});

test("a weak match and a task for a model are explained once, in the site's own words", async ({ page }) => {
  await page.locator('ask-book').evaluate((element) => (element.labels = { 'caveat.weakMatch': 'Perhaps not.' }));
  await ask(page, 'Which shop sells the cheapest gearbox grease in town?');
  await expect(log(page).locator('.answer')).toHaveText(/^Perhaps not\.Gears/);
  await ask(page, 'quiz me');
  expect((await log(page).innerText()).match(/needs an AI model/g)).toHaveLength(1);
});

/** The main thread's longest task while the widget works, and memory over many questions. */
import { startLlmServer } from '../../support/llm-server.mjs';
import { answerOf } from '../lib/long-answer.mjs';
import { sample } from '../lib/questions.mjs';
import { atMost, printTable, size } from '../lib/report.mjs';
import { ISOLATED, memoryOf, withReader, withSite } from '../lib/site.mjs';

const LONG_ANSWER = answerOf(9000);
const CHECKPOINTS = [10, 250, 500, 750, 1000];

/** Through the element's own method, since finding controls by role would add Playwright's work to the thread. */
const ask = (page, question) => page.evaluate((question) => document.querySelector('ask-book').ask(question), question);

async function longTasks(page, llm, questions) {
  // A browser that has just been launched keeps the cores busy with work of its own.
  await page.waitForTimeout(3000);
  await page.evaluate((endpoint) => {
    window.tasks = [];
    new PerformanceObserver((list) => window.tasks.push(...list.getEntries())).observe({ type: 'longtask' });
    document.querySelector('ask-book').options = { llm: { endpoint, model: 'scripted' } };
  }, llm.endpoint);
  async function during(activity, work) {
    await work();
    await page.waitForTimeout(200);
    const durations = await page.evaluate(() => window.tasks.splice(0).map(({ duration }) => duration));
    atMost(`Main-thread tasks over 50 ms while ${activity}`, durations.length, 0, (count) =>
      count === 0 ? '0' : `${count} (longest ${Math.max(...durations)} ms)`,
    );
  }

  let covered;
  await during('loading', async () => {
    for (let attempt = 0; (await ask(page, questions[0])).retrieval !== 'hybrid'; attempt++) {
      if (attempt === 60) throw new Error('The encoder did not load.');
      await page.waitForTimeout(1000);
    }
  });
  await during('searching', async () => {
    for (const question of questions) if ((await ask(page, question)).covered) covered = question;
  });
  await during(`streaming ${LONG_ANSWER.length.toLocaleString('en')} characters`, async () => {
    llm.reply({ text: LONG_ANSWER, delayMs: 2 });
    const turn = await ask(page, covered);
    if (turn.text.length < 0.9 * LONG_ANSWER.length) throw new Error(`The answer was cut: ${turn.error?.message}`);
  });
}

/** Questions are answered and stored. Each is new, being one of the book's with a heading added. */
async function memoryGrowth(page, questions, passages) {
  await page.evaluate(async () => {
    window.book = await (await import('/dist/index.js')).openBook({ index: '/askbook/', worker: false });
    await window.book.loadEncoder();
  });
  const question = (number) =>
    `${questions[number % questions.length]} ${passages[(number * 7) % passages.length].section}`;
  const asked = Array.from({ length: CHECKPOINTS.at(-1) }, (_, number) => question(number));
  const held = {};
  for (const [index, count] of CHECKPOINTS.entries()) {
    const batch = asked.slice(CHECKPOINTS[index - 1] ?? 0, count);
    await page.evaluate(async (batch) => {
      for (const question of batch) await window.book.ask(question);
    }, batch);
    held[count] = await memoryOf(page);
  }
  const cells = CHECKPOINTS.map((count) => [`After ${count}`, size(held[count])]);
  printTable('Memory over 1,000 questions', [Object.fromEntries(cells)]);
  atMost(
    'Memory growth from question 500 to 1,000',
    100 * (held[1000] / held[500] - 1),
    5,
    (share) => `${share.toFixed(1)}%`,
  );
}

export default async function ({ mounts, questions, passages }) {
  const texts = questions.map(({ question }) => question.replace(/\s+/g, ' ').slice(0, 120));
  const llm = await startLlmServer();
  await withSite(mounts, { headers: ISOLATED }, (site) =>
    withReader(async (visit) => {
      await longTasks(await visit(`${site.url}/widget`), llm, sample(texts, 10));
      await memoryGrowth(await visit(`${site.url}/blank`), texts, passages);
    }),
  ).finally(() => llm.close());
}

/** A long conversation is drawn from its end, as far as the reader scrolls. */
import { BACKLASH, ask, expect, log, openChat, test, visit } from './harness.mjs';

const TURNS = 70;
const questions = (page) => log(page).locator('.question');
const numbered = (from, to) => Array.from({ length: to - from }, (_, at) => `Backlash, question ${from + at}?`);

async function openLongChat(page, site) {
  await visit(page, `${site.url}/gears`);
  await page.evaluate(
    async (questions) => {
      const book = await (await import('/dist/index.js')).openBook({ index: '/askbook/' });
      const { id } = await book.sessions.create();
      for (const question of questions) await book.ask(question, { sessionId: id, force: true });
      await book.close();
    },
    numbered(0, TURNS),
  );
  await openChat(page);
  await expect(questions(page)).toHaveText(numbered(TURNS - 20, TURNS));
}

const scrollToTop = (page) => page.locator('.scroller').evaluate((scroller) => (scroller.scrollTop = 0));

test('earlier turns come as the reader scrolls up, and nothing on screen moves', async ({ page, site }) => {
  await openLongChat(page, site);
  await expect(questions(page).last()).toBeVisible();
  for (let first = TURNS - 20; first > 0; first -= 20) {
    await scrollToTop(page);
    await expect(questions(page)).toHaveText(numbered(Math.max(0, first - 20), TURNS));
    await expect(log(page).getByText(numbered(first, first + 1)[0])).toBeInViewport();
    // The last of them may still be finding its place.
    await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))));
  }
});

test('it can be continued, and another tab sees that without losing its place', async ({ page, site, context }) => {
  await openLongChat(page, site);
  await scrollToTop(page);
  await expect(questions(page)).toHaveCount(40);

  const other = await context.newPage();
  await visit(other, `${site.url}/gears`);
  await openChat(other);
  await ask(other, BACKLASH);
  await expect(questions(page)).toHaveText([...numbered(TURNS - 40, TURNS), BACKLASH]);
  await page.bringToFront();
  await expect(async () => {
    await scrollToTop(page);
    await expect(questions(page)).toHaveText([...numbered(0, TURNS), BACKLASH], { timeout: 1000 });
  }).toPass();
});

test('a new question puts the oldest turns away, and scrolling brings them back in order', async ({ page, site }) => {
  const scrollToStart = (expected) =>
    expect(async () => {
      await scrollToTop(page);
      await expect(questions(page)).toHaveText(expected, { timeout: 1000 });
    }).toPass();
  await openLongChat(page, site);
  await scrollToStart(numbered(0, TURNS));
  await ask(page, BACKLASH);
  await expect(questions(page)).toHaveText([...numbered(TURNS - 39, TURNS), BACKLASH]);
  await expect(questions(page).last()).toBeInViewport();
  await scrollToStart([...numbered(0, TURNS), BACKLASH]);
});

/** Badges, the sources footer, the open passage, and landing in the book. */
import { readFileSync } from 'node:fs';
import { buildIndex } from '../support/books.mjs';
import { BACKLASH, PHONE, ask, badge, button, choose, expect, log, openChat, openInBook, panel } from './harness.mjs';
import { passage, questionField, test } from './harness.mjs';
import { BOOK, highlightedSentence } from './site.mjs';

const SUPPORT = 'Backlash is the free play between meshing teeth.';
const LIDAR = 'A lidar measures distance by timing a pulse of laser light.';
const highlighted = (page) => expect.poll(() => page.evaluate(highlightedSentence));

/** Has the model repeat a sentence of the book and cite the best passage. */
async function cite(page, llm, question, sentence) {
  llm.reply({ text: `${sentence.replace(/\.$/, '')} [1].` });
  await ask(page, question);
}

test('a badge previews on hover and on focus', async ({ chat }) => {
  await ask(chat, BACKLASH);
  await badge(chat).hover();
  await expect(chat.getByRole('tooltip')).toContainText(SUPPORT);
  await chat.getByRole('tooltip').hover();
  await expect(chat.getByRole('tooltip')).toBeVisible();
  await chat.mouse.move(0, 0);
  await expect(chat.getByRole('tooltip')).toBeHidden();

  await badge(chat).focus();
  await expect(badge(chat)).toHaveAccessibleDescription(new RegExp(SUPPORT));
  await chat.keyboard.press('Escape');
  await expect(chat.getByRole('tooltip')).toBeHidden();
  await expect(panel(chat)).toBeVisible();
});

test('the footer counts up from what is cited, with the merely consulted apart', async ({ chat, llm }) => {
  llm.reply({ text: 'So [3], and so [1].' });
  const turn = await ask(chat, 'Do torque, teeth and a lidar pulse matter to a gearbox?');
  const numbers = turn.references.map((_, at) => `${at + 1}`);
  const shown = log(chat).locator('.source:visible .number');
  await expect(shown).toHaveText(['1', '2']);
  await log(chat)
    .getByText(`Also consulted (${numbers.length - 2})`)
    .click();
  await expect(shown).toHaveText(numbers);
});

test('a badge opens the whole passage beside its claim, and flags a weak one', async ({ chat, llm }) => {
  llm.reply({ text: `🤖 ${SUPPORT.slice(0, -1)} [1]. Unicorns prefer 73 purple sandwiches [1].` });
  await ask(chat, BACKLASH);
  await badge(chat).first().click();
  await expect(passage(chat)).toContainText('It makes a joint lag when the motor reverses.');
  await expect(passage(chat).locator('mark')).toHaveText(SUPPORT);
  await expect(passage(chat)).toContainText(/ChapterGears.*SectionGears.*Match\d+%.*Unchanged in the book/s);
  await expect(passage(chat)).not.toContainText('says little');
  await badge(chat).last().click();
  await expect(passage(chat)).toContainText('The answer saysUnicorns prefer 73 purple sandwiches');
  await expect(passage(chat)).toContainText('says little about that claim');
});

test('a passage shows its pages, and an unsafe link is not offered', async ({ chat }) => {
  await chat.locator('ask-book').evaluate((element, text) => {
    const hit = { id: 'a', title: 'Manual', text, pages: { first: 4, last: 5 }, url: 'javascript:alert(1)' };
    element.options = { retriever: async () => [hit] };
  }, SUPPORT);
  await ask(chat, BACKLASH);
  await badge(chat).click();
  await expect(passage(chat)).toContainText('Page4–5');
  await expect(button(chat, 'Open in book')).toHaveCount(0);
});

test('after the book changes, the old passage is kept and says so', async ({ chat, site }) => {
  await ask(chat, BACKLASH);
  const edited = readFileSync(`${BOOK}/gears.md`, 'utf8').replace('free play', 'slack');
  site.mounts['/askbook/'] = await buildIndex({ 'gears.md': edited });
  await chat.reload();
  await openChat(chat);
  await badge(chat).click();
  await expect(passage(chat)).toContainText(SUPPORT);
  await expect(passage(chat)).toContainText('The book has changed here');
});

test('on the same page, the sentence is highlighted until the chat closes', async ({ chat }) => {
  await ask(chat, BACKLASH);
  await chat.evaluate(() => (window.samePage = true));
  await openInBook(chat);
  await highlighted(chat).toBe(SUPPORT);
  expect(await chat.evaluate(() => window.samePage)).toBe(true);
  await button(chat, 'Close').click();
  await highlighted(chat).toBe(null);
});

test('across a page load, the tab is opened and the chat and draft come along', async ({ chat, llm }) => {
  await cite(chat, llm, 'How does a lidar measure distance?', LIDAR);
  await questionField(chat).fill('And a draft');
  await openInBook(chat);
  await expect(chat).toHaveURL(/\/sensors/);
  await highlighted(chat).toBe(LIDAR);
  await expect(chat.getByRole('tab', { name: 'Lidar' })).toHaveAttribute('aria-selected', 'true');
  await expect(log(chat)).toContainText('How does a lidar measure distance?');
  await expect(questionField(chat)).toHaveValue('And a draft');
});

/** Runs in the page: right after the widget's first scroll, goes back to the top. `window.settled` is a second later. */
function scrollAwayOnLanding(byWheel) {
  const { scrollIntoView } = Element.prototype;
  window.settled = new Promise((resolve) => {
    Element.prototype.scrollIntoView = function (options) {
      Element.prototype.scrollIntoView = scrollIntoView;
      this.scrollIntoView(options);
      queueMicrotask(() => {
        if (byWheel) document.body.dispatchEvent(new WheelEvent('wheel', { bubbles: true }));
        scrollTo(0, 0);
        setTimeout(resolve, 1000);
      });
    };
  });
}

for (const [title, byWheel, sentence] of [
  ["a router's scroll just after landing is undone", false, LIDAR],
  ["a reader's scroll just after landing is left", true, null],
]) {
  test(title, async ({ page, site, llm }) => {
    await page.goto(`${site.url}/sensors`);
    await openChat(page);
    await cite(page, llm, 'How does a lidar measure distance?', LIDAR);
    await page.evaluate(scrollAwayOnLanding, byWheel);
    await openInBook(page);
    await page.evaluate(() => window.settled);
    expect(await page.evaluate(highlightedSentence)).toBe(sentence);
  });
}

test('nested details are opened', async ({ chat, llm }) => {
  const sentence = 'A gyroscope drifts because its bias changes with temperature.';
  await cite(chat, llm, 'Why does a gyroscope drift?', sentence);
  await openInBook(chat);
  await expect(chat.locator('main').getByText(sentence)).toBeInViewport();
  await highlighted(chat).toBe(sentence);
});

test('through a router, a highlight in code waits for the page and survives a redraw', async ({ chat, llm }) => {
  await chat.evaluate(() => {
    addEventListener('askbook:navigate', async (event) => {
      event.preventDefault();
      history.pushState(null, '', event.detail.url);
      const next = new DOMParser().parseFromString(await (await fetch(location.href)).text(), 'text/html');
      window.draw = () => document.querySelector('main').replaceWith(next.querySelector('main').cloneNode(true));
      setTimeout(window.draw, 200);
    });
  });
  await cite(chat, llm, 'What does debounce_switch return?', 'debounce_switch will return read_twice of the pin.');
  await openInBook(chat);
  await highlighted(chat).toContain('debounce_switch(int pin)');
  await chat.evaluate(() => window.draw());
  await highlighted(chat).toContain('debounce_switch(int pin)');
  await expect(passage(chat)).toBeVisible();
});

test('a temporary chat stays put, and the book opens in a new tab', async ({ chat, llm, context }) => {
  await choose(chat, 'Temporary chat');
  await cite(chat, llm, 'How does a lidar measure distance?', LIDAR);
  const [tab] = await Promise.all([context.waitForEvent('page'), openInBook(chat)]);
  await expect(tab).toHaveURL(/\/sensors/);
  await highlighted(tab).toBe(LIDAR);
  await expect(log(chat)).toContainText('How does a lidar');
});

test('a passage that the page no longer has is reported', async ({ chat, site }) => {
  await ask(chat, BACKLASH);
  site.route('/gears', 'Rewritten.');
  await chat.locator('main').evaluate((main) => (main.textContent = 'Rewritten.'));
  await openInBook(chat);
  await expect(chat.locator('.notice')).toContainText('The passage was not found on this page.');
});

test.describe('on a phone', () => {
  test.use(PHONE);

  test('the sheet steps aside for the passage, and comes back', async ({ chat }) => {
    await ask(chat, BACKLASH);
    await openInBook(chat);
    await highlighted(chat).toBe(SUPPORT);
    expect((await panel(chat).boundingBox()).height).toBeLessThan(100);
    await button(chat, 'Back to the chat').tap();
    await expect(passage(chat)).toBeVisible();
  });
});

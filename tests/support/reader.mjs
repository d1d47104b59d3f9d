/** What a reader does in the widget, by its public roles and names. */
import { expect } from '@playwright/test';

export const ENGLISH = { launcher: 'Ask the book', question: 'Your question', source: 'Source', open: 'Open in book' };

export function launcher(page, labels = ENGLISH) {
  return page.getByRole('button', { name: labels.launcher, exact: true }).first();
}

export function questionField(page, labels = ENGLISH) {
  return page.getByRole('textbox', { name: labels.question });
}

/** Opens the chat, and waits for the panel itself to replace the loader's stand-in. */
export async function openChat(page, labels = ENGLISH) {
  await launcher(page, labels).click();
  await expect(page.locator('ask-book[open]')).toBeAttached();
  await expect(questionField(page, labels)).toBeVisible();
}

/** Types a question into the open chat. Resolves to the turn once its answer is complete. */
export async function ask(page, question, labels = ENGLISH) {
  await page.evaluate(() => {
    window.answered = new Promise((resolve) =>
      addEventListener('askbook:answer', (event) => resolve(event.detail.turn)),
    );
  });
  await questionField(page, labels).fill(question);
  await questionField(page, labels).press('Enter');
  return page.evaluate(() => {
    const late = new Promise((_, reject) => setTimeout(reject, 60_000, new Error('No answer came.')));
    return Promise.race([window.answered, late]);
  });
}

/** Asks until the encoder, which loads in the background, takes part. */
export async function askWithEncoder(page, question) {
  let turn;
  await expect.poll(async () => (turn = await ask(page, question)).retrieval, { timeout: 60_000 }).toBe('hybrid');
  return turn;
}

/** Opens the last badge with this number, and follows it into the book. */
export async function openInBook(page, number = 1, labels = ENGLISH) {
  await page
    .getByRole('log')
    .getByRole('button', { name: new RegExp(`^${labels.source} ${number}\\b`) })
    .last()
    .click();
  await page.getByText(labels.open).click();
}

/** The number that the reader sees for a source that `turn` cites. */
export const shownNumber = (turn, source) =>
  [...new Set(turn.claims.map(({ number }) => number))].indexOf(source.number) + 1;

/** A list that collects the page's uncaught exceptions and console errors. */
export function watchErrors(page) {
  const errors = [];
  page.on('pageerror', (error) => errors.push(error.message));
  page.on(
    'console',
    (message) => message.type() === 'error' && errors.push(`${message.text()} ${message.location().url}`),
  );
  return errors;
}

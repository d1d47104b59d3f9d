/** An answer that nobody writes any more. The widget has to wait a while before it can tell. */
import { BACKLASH, button, expect, holdAnswer, log, openChat, test, turnAfter } from './harness.mjs';

test('an answer whose tab is gone reads as interrupted, although its lock is still held', async ({
  chat,
  llm,
  context,
}) => {
  await holdAnswer(chat, llm, BACKLASH);
  const keeper = await context.newPage();
  await keeper.goto(chat.url());
  await keeper.evaluate(async () => {
    const { name } = (await navigator.locks.query()).held.find(({ name }) => name.startsWith('askbook:'));
    void navigator.locks.request(name, () => new Promise(() => {}));
  });
  await chat.reload();
  await openChat(chat);
  await expect(log(chat)).toContainText('This answer was interrupted.', { timeout: 40_000 });
  expect((await turnAfter(chat, () => button(chat, 'Try again').click())).state).toBe('completed');
});

/** The application's own model, as a JavaScript function. */
import { LIDAR, ask, askStreaming, expect, test } from './support.mjs';

for (const worker of [true, false]) {
  test.describe(worker ? 'with a worker' : 'on the main thread', () => {
    test.beforeEach(({ page, site }) => site.open(page, { worker }));

    test('it gets the prompt, and may answer whole or in pieces', async ({ page }) => {
      await page.evaluate(() =>
        globalThis.book.setLlm(async ({ messages, signal, ...sampling }) => {
          globalThis.got = { roles: messages.map(({ role }) => role), live: !signal.aborted, sampling };
          return 'Whole 【1】.';
        }),
      );
      expect(await ask(page, LIDAR, { seed: 4 })).toMatchObject({ text: 'Whole [1].', claims: [{ number: 1 }] });
      const got = await page.evaluate(() => globalThis.got);
      expect(got).toEqual({ roles: ['system', 'user'], live: true, sampling: { seed: 4 } });

      await page.evaluate(() =>
        globalThis.book.setLlm(async function* () {
          yield* ['<think>Hm</think>In ', 'pieces [^', '1].'];
        }),
      );
      expect(await askStreaming(page)).toMatchObject({ state: 'completed', text: 'In pieces [1].', thoughts: 1 });
    });

    test('its failures are named, and keep the text so far', async ({ page }) => {
      const turns = await page.evaluate(async (question) => {
        const failsLate = async function* () {
          yield 'So far.';
          throw new Error('out of memory');
        };
        const found = [];
        for (const llm of [failsLate, () => Promise.reject('no model'), () => ({ text: 'an object' }), () => '']) {
          globalThis.book.setLlm(llm);
          found.push(await globalThis.book.ask(question));
        }
        return found;
      }, LIDAR);
      const failed = (cause) => ({ code: 'llm_function_failed', message: expect.stringContaining(cause) });
      expect(turns).toMatchObject([
        { text: 'So far.', incomplete: 'failed', error: failed('out of memory') },
        { error: failed('no model') },
        { error: failed('async iterable') },
        { error: { code: 'llm_empty_answer' } },
      ]);
    });

    test('a stop fires its signal, and does not wait for it', async ({ page }) => {
      await page.evaluate(() =>
        globalThis.book.setLlm(async function* ({ signal }) {
          globalThis.signal = signal;
          yield 'So far.';
          await new Promise(() => {});
        }),
      );
      expect(await askStreaming(page, { stopAtFirstText: true })).toMatchObject({
        text: 'So far.',
        incomplete: 'stopped',
      });
      await page.waitForFunction(() => globalThis.signal.aborted);
    });
  });
}

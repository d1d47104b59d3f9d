/** Both halves of the Turnstile recipe: the Worker on workerd, and the page's script, with a mock for Cloudflare's part. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text as readText } from 'node:stream/consumers';
import { serve } from '../support/server.mjs';
import { BACKLASH, GREASE, ask, button, expect, log, openChat, test, turnAfter } from '../widget/harness.mjs';
import { fromRecipe, startWorker } from './support.mjs';

const SECRET = 'the-secret-key-of-the-site';

/** Gives the tokens in `window.tokens`, one for each widget. */
const MOCK_API = `window.turnstile = {
  render(box, { sitekey, callback }) {
    if (sitekey !== 'public-key' || !box.isConnected) throw new Error('Bad parameters');
    setTimeout(() => callback(window.tokens.shift()));
    return 'widget-id';
  },
  remove() {},
};`;

test('a reader who passes the check is asked once, and one who fails can try again', async ({ page, site, llm }) => {
  const verified = [];
  const outside = await serve({});
  outside.route('/turnstile/v0/siteverify', async ({ request }) => {
    const { secret, response } = Object.fromEntries(new URLSearchParams(await readText(request)));
    const success = secret === SECRET && response !== 'robot' && !verified.includes(response);
    verified.push(response);
    return JSON.stringify({ success, hostname: response === 'stolen' ? 'other.example' : '127.0.0.1' });
  });
  outside.route('/v1/chat/completions', async ({ request }) => {
    const headers = { 'content-type': 'application/json' };
    const reply = await fetch(`${llm.endpoint}/chat/completions`, {
      method: 'POST',
      headers,
      body: await readText(request),
    });
    return { body: await reply.text(), headers: { 'content-type': reply.headers.get('content-type') } };
  });
  const folder = await fromRecipe('cloudflare');
  const variables = { UPSTREAM: `${outside.url}/v1`, MODEL: 'fixed', ORIGINS: site.url, TURNSTILE_SECRET: SECRET };
  const worker = await startWorker(folder, variables, outside.url);

  await page.route('https://challenges.cloudflare.com/turnstile/v0/api.js?render=explicit', (route) =>
    route.fulfill({ contentType: 'text/javascript', body: MOCK_API }),
  );
  site.route('/turnstile-page.js', readFileSync(join(folder, 'turnstile-page.js')));
  site.route(
    '/',
    `<!doctype html><html lang="en"><title>Checked</title>
    <script src="/turnstile-page.js" data-sitekey="public-key" defer></script>
    <script type="module" src="/dist/widget.js"></script><ask-book index="/askbook/"></ask-book>
    <script>
      window.tokens = ['robot', 'stolen', 'human'];
      document.querySelector('ask-book').options = { llm: { endpoint: '${worker.url}/v1', botToken: 'turnstileToken' } };
    </script>`,
  );
  try {
    await page.goto(site.url);
    await openChat(page);
    expect(await page.evaluate(() => window.turnstile)).toBeUndefined();
    expect((await ask(page, BACKLASH)).error).toMatchObject({
      code: 'llm_forbidden',
      message: expect.stringContaining('bot check'),
    });
    const retry = () => turnAfter(page, () => button(log(page), 'Try again').click());
    expect((await retry()).error.code).toBe('llm_forbidden');
    expect(llm.requests).toEqual([]);

    expect((await retry()).state).toBe('completed');
    expect((await ask(page, GREASE)).state).toBe('completed');
    expect(verified).toEqual(['robot', 'stolen', 'human']);
    expect(llm.requests).toHaveLength(2);
  } finally {
    await Promise.all([worker.stop(), outside.close()]);
  }
});

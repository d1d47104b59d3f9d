/** What a reader gets when the site's models cannot answer, through the real proxy, and from the browser's own model. */
import AxeBuilder from '@axe-core/playwright';
import { runProxyCommand } from '../proxy/run.mjs';
import { BACKLASH, GREASE, PHONE, ask, badge, button, choose, expect, log, openChat, panel } from './harness.mjs';
import { test as base, turnAfter } from './harness.mjs';

const test = base.extend({
  /** `viaProxy(...flags)` opens the chat on a site whose endpoint is `askbook proxy`, with two models. */
  viaProxy: async ({ page, site, llm }, use) => {
    let proxy;
    await use(async (...flags) => {
      proxy = await runProxyCommand(['--upstream', llm.endpoint, '--model', 'a', '--model', 'b', ...flags]);
      site.attributes.endpoint = proxy.endpoint;
      site.csp += ` ${new URL(proxy.endpoint).origin}`;
      await page.goto(`${site.url}/gears`);
      await openChat(page);
    });
    await proxy?.close();
  },
});

test.describe('on a phone', () => {
  test.use(PHONE);

  test('each model is asked once, and the reader gets the wait, quotations and the offer of a key', async ({
    page,
    llm,
    viaProxy,
  }) => {
    await viaProxy();
    llm.reply(...[5 * 3600, 3 * 3600].map((seconds) => ({ status: 429, headers: { 'retry-after': `${seconds}` } })));
    const turn = await ask(page, BACKLASH);
    expect(llm.requests).toHaveLength(2);
    expect(turn).toMatchObject({ state: 'failed', kind: 'quotations', error: { code: 'llm_rate_limited' } });
    expect(turn.retryAt - turn.answeredAt).toBe(3 * 3_600_000);
    const advice = log(page).getByText(/^Try again in 3 hours \(\d+:\d\d.*\), or use your own API key in Settings\.$/);
    await expect(advice).toBeInViewport();
    await expect(log(page)).toContainText(/Quotations from the book.*free play/);
    await expect(badge(page)).toBeVisible();
    expect((await new AxeBuilder({ page }).include('ask-book').analyze()).violations).toEqual([]);

    await page.reload();
    await openChat(page);
    await expect(advice).toBeVisible();
    await button(log(page), 'Open Settings').click();
    await expect(page.getByRole('radio', { name: 'My own API key' })).toBeVisible();
  });

  test("a bot check's box can be ticked over the sheet", async ({ page, site, llm }) => {
    site.route('/v1/pass', JSON.stringify({ pass: 'the-pass', seconds: 60 }));
    await page.goto(`${site.url}/gears`);
    await page.locator('ask-book').evaluate((element) => {
      const box = Object.assign(document.createElement('button'), { textContent: 'I am human' });
      Object.assign(box.style, { position: 'fixed', zIndex: 1000, top: '50%', left: '50%' });
      const botToken = () => new Promise((resolve) => (document.body.appendChild(box).onclick = () => resolve('t')));
      element.options = { llm: { endpoint: element.getAttribute('endpoint'), botToken } };
    });
    await page.route(`${llm.endpoint}/pass`, async (route) => {
      const response = await route.fetch({ url: `${site.url}/v1/pass` });
      await route.fulfill({ response, headers: { 'access-control-allow-origin': '*' } });
    });
    await openChat(page);
    const answered = ask(page, BACKLASH);
    await button(page, 'I am human').tap({ timeout: 20_000 });
    expect((await answered).state).toBe('completed');
    expect(llm.requests[0].headers.authorization).toBe('Bearer the-pass');
    expect(await panel(page).evaluate((dialog) => dialog.matches(':modal'))).toBe(true);
  });
});

test('a wait that no provider states is not made up, and a later answer replaces the quotations', async ({
  page,
  llm,
  viaProxy,
}) => {
  await viaProxy();
  llm.reply({ status: 503 }, { status: 429 });
  await ask(page, BACKLASH);
  expect(llm.requests).toHaveLength(2);
  await expect(log(page)).toContainText('Try again later, or use your own API key in Settings.');
  await turnAfter(page, () => button(log(page), 'Try again').click());
  await expect(log(page)).toContainText('Backlash is the free play between meshing teeth');
  await expect(log(page)).not.toContainText(/Quotations from the book|Try again/);
});

test('a spent budget leaves an earlier answer as it is, and quotes nothing for what the book lacks', async ({
  page,
  viaProxy,
}) => {
  await viaProxy('--requests-per-day', '1');
  await ask(page, BACKLASH);
  expect((await turnAfter(page, () => button(page, 'Regenerate').click())).kind).toBe('generated');
  await expect(log(page)).toContainText(/Today’s allowance of answers is used up\s*Try again in \d+ \w+/);
  expect(await ask(page, 'thanks!')).toMatchObject({ state: 'completed', stockReply: 'thanks', references: [] });
  await button(page, 'New chat').click();
  expect(await ask(page, 'Who painted the Sistine Chapel?')).toMatchObject({
    text: '',
    error: { code: 'llm_budget_spent' },
  });
});

/** Stands in for Chrome's Prompt API, as its specification describes it. */
function installStandIn(state) {
  window.sessions = [];
  window.modelState = state;
  window.LanguageModel = {
    availability: async ({ expectedOutputs: [{ languages }] }) =>
      languages[0] === 'en' ? window.modelState : 'unavailable',
    async create({ initialPrompts }) {
      const session = { initialPrompts, destroy: () => (session.isDestroyed = true) };
      session.promptStreaming = (input) => {
        session.input = input;
        return new Blob(['The teeth have free play [1].']).stream().pipeThrough(new TextDecoderStream());
      };
      return window.sessions[window.sessions.push(session) - 1];
    },
  };
}

const builtIn = (page) => page.getByRole('radio', { name: 'This browser’s own model' });

test("the browser's own model is offered only when it is ready, and then no question leaves", async ({
  page,
  site,
  llm,
}) => {
  await page.addInitScript(installStandIn, 'available');
  await page.goto(`${site.url}/gears`);
  await openChat(page);
  await expect(
    page.getByText(`Questions are sent to ${new URL(llm.origin).host}. A free AI service may train`),
  ).toBeVisible();
  await page.evaluate(() => (window.modelState = 'downloadable'));
  await choose(page, 'Settings');
  await expect(page.getByRole('radio')).toHaveCount(3);
  await page.keyboard.press('Escape');
  await page.evaluate(() => (window.modelState = 'available'));
  await choose(page, 'Settings');
  await builtIn(page).check();
  await button(page, 'Save').click();

  await page.reload();
  await openChat(page);
  await ask(page, BACKLASH);
  await expect(log(page)).toContainText('The teeth have free play');
  await expect(badge(page)).toBeVisible();
  await expect(page.getByText('Questions are sent to')).toBeHidden();
  const [session] = await page.evaluate(() => JSON.parse(JSON.stringify(window.sessions)));
  expect(session).toMatchObject({
    initialPrompts: [{ role: 'system' }],
    input: expect.stringContaining(BACKLASH),
    isDestroyed: true,
  });

  await page.evaluate(() => (window.modelState = 'downloadable'));
  await ask(page, GREASE);
  await expect(log(page)).toContainText(/Choose another in Settings.*thousand hours/);
  expect([llm.requests, await page.evaluate(() => window.sessions.length)]).toEqual([[], 1]);
});

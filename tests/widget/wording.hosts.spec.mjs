/** What the widget repeats, numbers, hands on or reports says what its source says. */
import { marked } from 'marked';
import { BACKLASH, ask, attach, badge, button, clipboard, download, choose, expect, log } from './harness.mjs';
import { panel, passage, send, test, turnAfter, upload } from './harness.mjs';

const VELOCITY = String.raw`\dot{x} = J(\theta)\dot{\theta}`;
const MORE = `
  <p>The tip moves as <math><semantics><mi>x</mi><annotation encoding="application/x-tex">${VELOCITY}</annotation></semantics></math>
    while <code>a | b</code> and <code>$c$</code> hold.</p>
  <pre class="language-sh"><code>if ready; then\n    cat $A$ | sorted\nfi</code></pre>
  <table><tr><th>Operator<th>Meaning<tr><td><code>p | q</code><td>Either bit</table>`;

test('a quote keeps its formulas and code, names its page, and comes into view', async ({ chat, llm }) => {
  await chat.locator('main h1').evaluate((title, html) => title.insertAdjacentHTML('afterend', html), MORE);
  const waiting = panel(chat).locator('.quotes li');
  for (const word of ['moves', 'sorted', 'Either', 'renewed']) {
    await chat.locator('main').getByText(word).scrollIntoViewIfNeeded();
    await attach(chat, word);
  }
  await expect(waiting.last().locator('mark')).toBeInViewport({ ratio: 1 });
  await expect(panel(chat).getByText('What would you like to know?')).toBeHidden();

  const check = async (quotes) => {
    await expect(quotes.locator('cite')).toHaveText(['Gears', 'Gears', 'Gears', 'Gears › Lubrication']);
    await expect(quotes.locator('mark')).toHaveText(['moves', 'sorted', 'Either', 'renewed']);
    await expect(quotes.locator('math mover')).toHaveCount(2);
    await expect(quotes.locator('p code')).toHaveText(['a | b', '$c$', 'p | q']);
    expect(await quotes.locator('pre').innerText()).toBe('    cat $A$ | sorted\n');
    await expect(quotes.nth(2)).toContainText('Operator: p | q; Meaning: Either bit');
  };
  await check(waiting);
  llm.reply({ text: 'It runs `cat $A$ | sorted` [2].' });
  await turnAfter(chat, () => button(chat, 'Explain').click());
  await check(log(chat).locator('.quoted'));
  await badge(chat).hover();
  await expect(chat.getByRole('tooltip').locator('pre')).toHaveText('cat $A$ | sorted');
});

test('sources count from 1 wherever they are shown, and what is handed on stays text', async ({ chat, llm, site }) => {
  const bait = 'https://a.example/`<img src=x>` www.a.example/\\<b> https://a.example/` ![x](/y.png)`';
  llm.reply({ pieces: ['So [3].\n\n```sh\nmake\n```\n'], hold: true });
  await send(chat, 'Do torque, teeth and a lidar pulse matter to a gearbox?');
  const badges = log(chat).locator('.badge');
  await expect(badges).toHaveText(['1']);
  const turn = await turnAfter(chat, () => llm.release(`[2]\n\n$$x$$\n\n[3]\n\n${bait}`));
  expect(turn.claims.map(({ number }) => number)).toEqual([3, 2, 3]);
  await expect(badges).toHaveText(['1', '2', '1']);
  await expect(log(chat).locator('.code .badge')).toHaveAccessibleName(/^Source 2:/);
  const [formula, beside] = [await log(chat).locator('math').boundingBox(), await badges.last().boundingBox()];
  expect(beside.y).toBeLessThan(formula.y + formula.height);
  await expect(log(chat).locator('.source .number')).toHaveText(turn.references.map((_, at) => `${at + 1}`));
  await expect(log(chat).locator('.source').filter({ hasText: 'Ratio' }).first()).toContainText('Ratio · Gears');
  await badges.first().click();
  await expect(passage(chat)).toHaveAccessibleName('Source 1');
  await expect(passage(chat).locator('.number')).toHaveText('1');
  await chat.keyboard.press('Escape');

  const first = site.url + turn.references[2].url;
  await button(chat, 'Copy with sources').click();
  await expect
    .poll(() => clipboard(chat))
    .toMatch(new RegExp(`^So \\[1\\][^]*Sources:\n\\[1\\] .* ${first}\n\\[2\\] .*$`));
  const copied = await clipboard(chat);
  llm.reply({ text: 'It cites nothing.' });
  await ask(chat, BACKLASH);
  await button(chat, 'Copy with sources').last().click();
  await expect.poll(() => clipboard(chat)).toBe('It cites nothing.');

  await button(chat, 'History').click();
  const file = await download(chat, 'Markdown');
  expect(marked.parse(file)).toContain(`<strong>Source 1</strong> (cited): <a href="${first}">`);
  expect(marked.parse(file)).not.toMatch(/href="(?!http)/);
  for (const text of [file, copied]) expect(marked.parse(text)).not.toMatch(/<img|<b>/);
});

test('a failure is told in words that fit who is at fault', async ({ chat, llm }) => {
  await choose(chat, 'Settings');
  await chat.getByRole('radio', { name: 'A local server' }).check();
  await chat.getByLabel('Server URL').fill(llm.endpoint);
  await button(chat, 'Save').click();
  const reason = 'model "llama9" not found, try pulling it first';
  llm.reply({ status: 404, body: { error: { message: reason } } });
  await ask(chat, BACKLASH);
  await expect(log(chat).getByText(reason)).toBeVisible();
  await expect(log(chat)).toContainText('Check your server');

  llm.reply({ status: 429, headers: { 'retry-after': '3600', 'access-control-expose-headers': 'retry-after' } });
  await ask(chat, BACKLASH);
  await expect(log(chat)).toContainText('Try again in 60 minutes');

  await button(chat, 'History').click();
  const alert = panel(chat).getByRole('alert');
  await upload(chat, '{"format":"askbook-history","version":99}');
  await expect(alert).toContainText('Keep the file');
  await upload(chat, '');
  await expect(alert).toContainText('Choose a file that was made with Export.');
  await expect(panel(chat)).not.toContainText(/your account|problem with the site|a moment/);
});

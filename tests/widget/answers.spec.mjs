/** Asking, streaming, rendering, and what can be done with an answer. */
import { BACKLASH, ask, badge, button, clipboard, expect, log, openChat, questionField } from './harness.mjs';
import { send, test, turnAfter } from './harness.mjs';

test('passages come first, then the text streams into the same nodes', async ({ chat, llm }) => {
  llm.reply({ pieces: [], reasoning: 'Hmm.', hold: true });
  await send(chat, BACKLASH);
  await expect(log(chat)).toContainText('Matching passages');
  await expect(log(chat)).toContainText('A gearbox trades speed');
  await expect(log(chat)).toContainText('Thinking…');
  await turnAfter(chat, () => llm.release('It is play [1].'));

  llm.reply({ pieces: ['One **bold** point [1].\n\n', 'Then **half'], hold: true });
  await send(chat, 'Does backlash make a joint lag?');
  const half = await log(chat).locator('strong', { hasText: 'half' }).elementHandle();
  const cited = await badge(chat).last().elementHandle();
  await expect(log(chat)).not.toContainText('**');
  await turnAfter(chat, () => llm.release(' done** here.'));
  await expect(log(chat)).toContainText('Then half done here.');
  expect(await half.evaluate((node) => node.isConnected && node.textContent)).toBe('half done');
  expect(await cited.evaluate((node) => node.isConnected)).toBe(true);
});

test('lists, tables, code and maths render, and maths loads only when needed', async ({ chat, llm, site }) => {
  const maths = () => site.requests.some(({ path }) => path.includes('temml'));
  const code = 'def f(a):\n    return a[1]  # first';
  llm.reply({ text: `1. one [1]\n2. two\n\n| A | B |\n|---|---|\n| c | d |\n\n\`\`\`python\n${code}\n\`\`\`` });
  await ask(chat, BACKLASH);
  await expect(log(chat).locator('ol > li')).toHaveCount(2);
  await expect(log(chat).getByRole('columnheader')).toHaveText(['A', 'B']);
  await expect(log(chat).locator('pre .keyword')).toHaveText(['def', 'return']);
  await expect(badge(chat)).toHaveCount(1);
  await button(chat, 'Copy code').click();
  await expect.poll(() => clipboard(chat)).toBe(code);
  expect(maths()).toBe(false);

  llm.reply({ text: String.raw`So $\frac{a}{b}$ and \(\pmb{x}\) and $\nonsense{1}$ [1].` + '\n\n$$\\sqrt{2}$$' });
  await ask(chat, BACKLASH);
  await expect(log(chat).locator('math mfrac')).toBeVisible();
  await expect(log(chat).locator('math[display=block] msqrt')).toBeVisible();
  await expect(log(chat).locator('math')).toHaveCount(3);
  await expect(log(chat)).toContainText('\\nonsense{1}');
});

test('a model can add no markup, image, invented link or invented source', async ({ chat, llm }) => {
  const text = [
    'Text <img src=/x onerror=alert(1)> <script>alert(2)</script> ![a cat](/cat.png) [1] [9].',
    '[run](javascript:alert(3)) [invented](https://example.org/nope) [known](https://example.org/tables)',
    String.raw`$\href{javascript:alert(4)}{x}$ $\includegraphics{/cat.png}$ $y$`,
  ];
  llm.reply({ text: text.join('\n\n') });
  await ask(chat, 'What is the output torque for a ratio?');
  await expect(log(chat).locator('math').last()).toHaveText('y');
  await expect(log(chat)).toContainText('<img src=/x onerror=alert(1)>');
  await expect(log(chat).locator('img, script')).toHaveCount(0);
  await expect(log(chat).locator('[href]')).toHaveText(['known']);
  await expect(badge(chat, 9)).toHaveCount(0);
});

test('stop keeps the partial answer, and trying again replaces it', async ({ chat, llm }) => {
  llm.reply({ pieces: ['Partly said'], hold: true }, { text: 'Fully said [1].' }, { text: 'Said anew [1].' });
  await send(chat, BACKLASH);
  await expect(log(chat)).toContainText('Partly said');
  await button(chat, 'Stop').click();
  await expect(log(chat)).toContainText('Partly saidYou stopped this answer.');
  expect(await llm.requests[0].closed).toBe('aborted');
  await turnAfter(chat, () => button(chat, 'Try again').click());
  await expect(log(chat)).toContainText('Fully said');
  await expect(log(chat)).not.toContainText(/Partly|stopped/);
  await button(chat, 'Regenerate').click();
  await expect(log(chat)).toContainText('Said anew');
  await expect(log(chat).getByText(BACKLASH)).toHaveCount(1);
});

test('a reload in mid-stream keeps what was written, marked as interrupted', async ({ chat, llm }) => {
  llm.reply({ text: 'Partly said. '.repeat(30), delayMs: 30, hold: true });
  await send(chat, BACKLASH);
  await expect(log(chat)).toContainText('Partly said. '.repeat(30).trim());
  await chat.reload();
  await openChat(chat);
  await expect(log(chat)).toContainText('This answer was interrupted.');
  await expect(log(chat)).toContainText('Partly said.');
});

test('a failed model leaves the passages, a reason and a retry', async ({ chat, llm }) => {
  llm.reply({ status: 402 });
  await ask(chat, BACKLASH);
  await expect(log(chat)).toContainText('The account is out of credit');
  await expect(log(chat)).toContainText('A gearbox trades speed');
  await button(chat, 'Try again').click();
  await expect(badge(chat)).toBeVisible();
});

test('copy includes the sources, and a rating outlives a reload', async ({ chat, site }) => {
  await ask(chat, BACKLASH);
  await button(chat, 'Copy with sources').click();
  await expect.poll(() => clipboard(chat)).toContain(`meshing teeth [1].\n\nSources:\n[1] Gears ${site.url}/gears`);
  await button(chat, 'Not helpful').click();
  await expect(button(chat, 'Not helpful')).toHaveAttribute('aria-pressed', 'true');
  await chat.reload();
  await openChat(chat);
  await expect(button(chat, 'Not helpful')).toHaveAttribute('aria-pressed', 'true');
  await button(chat, 'Not helpful').click();
  await expect(button(chat, 'Not helpful')).toHaveAttribute('aria-pressed', 'false');
});

test('scrolling follows the stream only while the reader is at the end', async ({ chat, llm }) => {
  const lines = (word) => `${word} line.\n\n`.repeat(60);
  llm.reply({ pieces: [lines('Early'), 'Middle.\n\n'], hold: true });
  await send(chat, BACKLASH);
  await expect(log(chat).getByText('Middle.')).toBeInViewport();
  await log(chat).getByText('Middle.').hover();
  await chat.mouse.wheel(0, -10_000);
  await expect(log(chat).getByText(BACKLASH)).toBeInViewport();
  await turnAfter(chat, () => llm.release(lines('Late'), 'The end [1].'));
  await expect(button(chat, 'Regenerate')).toBeVisible();
  await expect(log(chat).getByText(BACKLASH)).toBeInViewport();
  const [jump, turns] = [button(chat, 'Scroll to the end'), await chat.locator('.scroller').boundingBox()];
  expect((await jump.boundingBox()).y).toBeGreaterThanOrEqual(turns.y + turns.height);
  await jump.click();
  await expect(button(chat, 'Regenerate')).toBeInViewport();
});

test('with no planner, a question that the book does not cover costs no call, until the reader insists', async ({
  page: chat,
  site,
  llm,
}) => {
  site.attributes.planner = 'false';
  await chat.goto(`${site.url}/gears`);
  await openChat(chat);
  await ask(chat, 'Which pastry recipes suit almond flour?');
  await expect(log(chat)).toContainText('This does not seem to be in this book.');
  expect(llm.requests).toEqual([]);
  llm.reply({ text: 'The book is silent on that.' });
  await button(chat, 'Answer anyway').click();
  await expect(log(chat)).toContainText('The book is silent on that.');
});

test('without a model, a suggested question gets labelled quotations', async ({ page, site }) => {
  site.attributes = { index: '/askbook/' };
  await page.goto(`${site.url}/gears`);
  await openChat(page);
  await page.getByRole('group', { name: 'Suggested questions' }).getByRole('button').first().click();
  await expect(log(page)).toContainText('Quotations from the book');
  await expect(
    log(page)
      .getByRole('blockquote')
      .first()
      .getByRole('button', { name: /^Source/ }),
  ).toBeVisible();
});

test('a refused question stays in the field, with the reason', async ({ chat }) => {
  await chat.locator('ask-book').evaluate((element) => (element.options = { questionChars: { min: 5 } }));
  await send(chat, 'Hm');
  await expect(chat.getByRole('alert')).toContainText('That question is too short');
  await expect(questionField(chat)).toHaveValue('Hm');
  await expect(log(chat)).toBeEmpty();
});

test('Enter does not send while composing, or with Shift', async ({ chat }) => {
  await questionField(chat).fill(BACKLASH);
  const devtools = await chat.context().newCDPSession(chat);
  await devtools.send('Input.imeSetComposition', { text: 'はぐるま', selectionStart: 4, selectionEnd: 4 });
  await devtools.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key: 'Enter', windowsVirtualKeyCode: 13 });
  await devtools.send('Input.insertText', { text: '歯車' });
  // Safari's confirming Enter comes after the composition has ended.
  await questionField(chat).dispatchEvent('keydown', { key: 'Enter', keyCode: 229 });
  await chat.keyboard.press('Shift+Enter');
  await expect(questionField(chat)).toHaveValue(`${BACKLASH}歯車\n`);
  await expect(log(chat)).toBeEmpty();
});

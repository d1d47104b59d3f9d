/** Answers, snippets and quotes show all that was written, and no raw markup. */
import {
  BACKLASH,
  ask,
  attach,
  badge,
  button,
  expect,
  log,
  panel,
  passage,
  send,
  test,
  turnAfter,
} from './harness.mjs';
import { highlightedSentence } from './site.mjs';

test('signs that only look like markup stay, and maths in any spelling is drawn', async ({ chat, llm }) => {
  const parts = [
    '| Term | Meaning |\n|---|---|\n| $|e|$ | the `a|b` size [1] |',
    'So 2*3*4 in $HOME/$USER costs $20 [1], or 20$ in all.',
    '```math\n\\sqrt{2}\n```',
    '\\begin{align}\na &= b \\\\\nc &= d\n\\end{align}',
  ];
  llm.reply({ text: parts.join('\n\n') });
  await ask(chat, BACKLASH);
  await expect(log(chat).getByRole('cell')).toHaveText(['|e|', 'the a|b size 1']);
  await expect(log(chat)).toContainText('So 2*3*4 in $HOME/$USER costs $20 1, or 20$ in all.');
  await expect(badge(chat)).toHaveCount(2);
  await expect(log(chat).locator('math')).toHaveCount(3);
  await expect(log(chat)).not.toContainText('\\');
});

test('snippets and quotes show no TeX and no fences', async ({ chat, llm }) => {
  const RAW = /[\\$`]/;
  await attach(chat, 'The output torque', 'return');
  await expect(panel(chat).locator('.quotes math mfrac')).toBeVisible();
  await expect(panel(chat).locator('.quotes')).not.toContainText(RAW);
  llm.reply({ text: 'It cites nothing.' });
  await ask(chat, 'How is the output torque found?');
  await expect(log(chat).locator('.snippet').first()).toContainText('N_2/N_1');
  await expect(log(chat)).not.toContainText(RAW);
});

test('a passage that was opened while the answer streamed gets its sentence and its claim', async ({ chat, llm }) => {
  llm.reply({ pieces: ['Backlash is the free play between meshing teeth [1]. And'], hold: true });
  await send(chat, BACKLASH);
  await badge(chat).click();
  await expect(passage(chat)).toBeFocused();
  await turnAfter(chat, () => llm.release(' so on.'));
  await expect(passage(chat).locator('mark')).toHaveText('Backlash is the free play between meshing teeth.');
  await expect(passage(chat).locator('.claim')).toContainText('free play');
  await expect(passage(chat)).toBeFocused();
});

test('a citation after a code block has the code as its claim', async ({ chat, llm }) => {
  llm.reply({ text: 'Write:\n\n```python\nreturn torque * ratio\n```\n[1]' });
  await ask(chat, 'How is the output torque found?');
  await badge(chat).click();
  await expect(passage(chat).locator('.claim pre')).toHaveText('return torque * ratio');
});

test('“Open in book” finds a selection that is only a formula', async ({ chat, llm }) => {
  await chat.evaluate(() => getSelection().selectAllChildren(document.querySelector('.katex')));
  await button(chat, 'Ask about this').click();
  llm.reply({ text: 'It is the ratio [1].' });
  const turn = await turnAfter(chat, () => button(chat, 'Explain').click());
  expect(turn.selectedText).toBe('$\\frac{N_2}{N_1}$');
  await badge(chat).click();
  await button(chat, 'Open in book').click();
  await expect.poll(() => chat.evaluate(highlightedSentence)).toContain('frac{N_2}{N_1}');
});

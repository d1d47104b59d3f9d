/** Studying on a phone: hints, a model's own work, choices and a quiz. */
import {
  BACKLASH,
  PHONE,
  ask,
  badge,
  button,
  expect,
  log,
  openChat,
  passage,
  test,
  turnAfter,
  visit,
} from './harness.mjs';

test.use(PHONE);

const choices = (page) => log(page).getByRole('group', { name: 'What to say next' }).getByRole('button');
const press = (page, name) => turnAfter(page, () => button(log(page), name).click());

test("a model's own work is set apart with no citation, and its choices are buttons", async ({ chat, llm }) => {
  const own = '> **Not from the book**\n> Try half of it.[1]\n>\n> ```py\n> play = gap[1] / 2\n> ```';
  const next = 'CHOICE: Show the solution\nCHOICE: Why `gap`? <img src=x>';
  llm.reply({ text: `Backlash is the free play [1].\n\n${own}\n\n${next}`, bytewise: true });
  await ask(chat, 'Help with my backlash exercise:\n```py\nplay = gap\n```');
  await expect(log(chat).locator('[part=question] pre')).toHaveText('play = gap');
  const apart = log(chat).locator('[part=own]');
  await expect(apart).toHaveText(/^Not from the book\s*Try half of it\..*play = gap\[1\] \/ 2\s*$/s);
  await expect(apart.locator('[part=badge]')).toHaveCount(0);
  await expect(badge(chat)).toHaveCount(1);
  await expect(choices(chat)).toHaveText(['Show the solution', 'Why gap? <img src=x>']);
  await expect(log(chat)).not.toContainText('CHOICE');
  await expect(apart).toBeInViewport();
  expect(llm.requests).toHaveLength(1);

  expect((await press(chat, 'Show the solution')).question).toBe('Show the solution');
  await expect(choices(chat)).toHaveCount(0);
});

test('a quiz hides its sources until the reader answers, outlasts a reload, and ends with what to reread', async ({
  chat,
  llm,
}) => {
  llm.reply({ text: 'What is backlash?\nCHOICE: Play\nCHOICE: Heat' });
  const { quiz } = await ask(chat, 'Quiz me with 2 questions');
  await expect(log(chat)).toContainText('Question 1 of 2 · Gears');
  await expect(log(chat).locator('[part=sources]')).toHaveCount(0);

  const sentence = quiz.remaining[0][0].fullText.match(/(?<=\. )[A-Z][\w ,]+\./)[0];
  llm.reply({ text: `VERDICT: wrong\nIt says "${sentence}" [1]\n\n---\nAnd grease?\nCHOICE: Yearly\nCHOICE: Never` });
  await press(chat, 'Heat');
  await expect(log(chat).locator('[part=verdict]')).toHaveText('Not right');
  await expect(log(chat).locator('[part=sources]')).toHaveCount(0);
  await badge(chat).click();
  await expect(passage(chat).locator('mark')).toHaveText(sentence);

  await chat.reload();
  llm.reply({ text: 'VERDICT: hint\nThink of a calendar.' });
  await press(chat, 'Hint');
  await expect(choices(chat)).toHaveText(['Never', 'Yearly']);
  llm.reply({ text: 'VERDICT: right\nSo it is [1].' });
  await ask(chat, 'about once a year');
  const result = log(chat).locator('[part=quiz-result]');
  await expect(result).toContainText(/Your score: 1 of 2\s*Read again/);
  await result.getByRole('button').click();
  await expect(passage(chat)).toContainText(sentence);
  expect(llm.requests).toHaveLength(4);
});

test('with no model, the neighbouring sections are offered', async ({ page, site }) => {
  delete site.attributes.endpoint;
  await visit(page, `${site.url}/gears`);
  await openChat(page);
  await ask(page, BACKLASH);
  await press(page, 'Tell me about “Lubrication”');
  await expect(log(page).locator('[part=answer]').last()).toContainText(/Lubrication[^]*grease/i);
});

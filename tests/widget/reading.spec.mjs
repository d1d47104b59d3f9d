/** Reading a page that a model translates or adapts. */
import {
  PHONE,
  button,
  chatTitles,
  expect,
  log,
  openChat,
  panel,
  questionField,
  send,
  test,
  visit,
} from './harness.mjs';
import {
  CODE,
  chapter,
  heading,
  inUrdu,
  isWriting,
  originals,
  publish,
  scrollToEnd,
  scrollTop,
  select,
  study,
} from './reading-book.mjs';

const LIMITED = { status: 429, headers: { 'retry-after': '50' } };

test.beforeEach(async ({ page, site }) => {
  await publish(site);
  await visit(page, `${site.url}/motors`);
});

test.describe('on a phone', () => {
  test.use(PHONE);

  test('a chapter is written as it is read, and is there after a reload', async ({ page, llm }) => {
    llm.reply(inUrdu(0), { ...inUrdu(1), hold: true });
    await study(page, 'translate');
    await expect(page.getByLabel('Your language')).toBeFocused();
    await page.keyboard.type('Urdu');
    await page.keyboard.press('Enter');

    await expect(originals(page)).toHaveText(['Original: Motors']);
    await expect(chapter(page)).toBeFocused();
    await expect(panel(page).getByRole('heading', { level: 2 })).toHaveText('Motors');
    await expect(chapter(page)).toContainText('Translated by an AI model');
    await expect(questionField(page)).toBeHidden();
    await expect(chapter(page).locator('[lang=ur] h3')).toHaveCSS('direction', 'rtl');
    await expect(chapter(page).locator('pre')).toHaveText(CODE);
    await expect(chapter(page).locator('pre')).toHaveCSS('direction', 'ltr');
    await expect(chapter(page).locator('math').first()).toHaveCSS('direction', 'ltr');
    expect(await chapter(page).evaluate((it) => it.scrollWidth - it.clientWidth)).toBe(0);
    expect([await isWriting(page), await scrollTop(page), llm.requests.length]).toEqual([false, 0, 1]);

    await expect(chapter(page).locator('.maths:not(:has(math))')).toHaveCount(0);
    await scrollToEnd(page);
    const top = await scrollTop(page);
    await expect(heading(page, 1)).toBeAttached();
    await button(panel(page), 'Stop').click();
    await expect(chapter(page)).toContainText('You stopped here.');
    expect(await scrollTop(page)).toBe(top);

    await page.reload();
    await expect(chapter(page)).toContainText('You stopped here.');
    await expect.poll(() => scrollTop(page)).toBe(top);
    expect([await isWriting(page), llm.requests.length]).toEqual([false, 2]);
    llm.reply(inUrdu(1), inUrdu(2));
    await button(panel(page), 'Continue').first().click();
    await originals(page).nth(1).scrollIntoViewIfNeeded();
    await expect(originals(page)).toHaveCount(3);
    await originals(page).nth(1).click();
    await expect(page.locator('#windings')).toBeInViewport();
    await expect(chapter(page)).toBeHidden();
    await button(page, 'Back to the chapter').click();
    await expect(originals(page).nth(1)).toBeInViewport();
    await originals(page).first().scrollIntoViewIfNeeded();
    expect(await isWriting(page)).toBe(false);
    await originals(page).first().click();
    await expect(chapter(page)).toBeHidden();
    await page.goBack();
    await expect(originals(page).first()).toBeInViewport();

    await select(chapter(page).locator('.written p').nth(20));
    const place = await scrollTop(page);
    await button(page, 'Ask about this').click();
    const quote = panel(page).getByRole('list', { name: 'Selected text' });
    await expect(quote).toContainText('Motors › Written by AI · Original: Windings');
    await expect(quote.locator('math')).toHaveCount(1);
    llm.reply({ text: 'Because of the field [1].' });
    await send(page, 'Why?');
    await expect(log(page)).toContainText('Because of the field');
    expect(JSON.stringify(llm.requests.at(-1).body)).toMatch(/Written by AI[^]*\$I\$[^]*Fact 1 of Windings/);
    await button(page, 'Back to the chapter').click();
    await expect.poll(() => scrollTop(page)).toBe(place);

    await page.goBack();
    await expect(panel(page)).toBeHidden();
  });
});

test('a typed request leads to the chapter, which waits out a limit and is reread for nothing', async ({
  page,
  site,
  llm,
}) => {
  await page.clock.install();
  llm.reply({ ...inUrdu(0), hold: true }, LIMITED, inUrdu(1), { status: 400 }, inUrdu(2), inUrdu(3));
  await openChat(page);
  await send(page, 'Translate this chapter into Urdu');
  await expect(heading(page, 0)).toBeVisible();
  llm.release();
  await expect(originals(page)).toHaveCount(1);
  expect(llm.requests).toHaveLength(1);

  await scrollToEnd(page);
  await expect(chapter(page)).toContainText('It goes on by itself in');
  await page.keyboard.press('Escape');
  await expect(questionField(page)).toBeFocused();
  await page.clock.fastForward(60_000);
  expect([await isWriting(page), llm.requests.length]).toEqual([false, 2]);
  await log(page).getByRole('button', { name: 'Read the translation' }).click();
  await expect(originals(page)).toHaveCount(2);

  await scrollToEnd(page);
  await expect(chapter(page).getByRole('alert')).toContainText('The provider rejected the request');
  expect([await isWriting(page), llm.requests.length]).toEqual([false, 4]);
  await button(chapter(page), 'Try again').click();
  await expect(originals(page)).toHaveCount(3);
  await scrollToEnd(page);
  await expect(originals(page)).toHaveCount(4);
  await scrollToEnd(page);
  await expect(panel(page)).toContainText('Part 4 of 4');
  await expect(button(chapter(page), 'Next: Wheels')).toBeInViewport();

  await publish(site, (text) => text.replace('Fact 3 of Heat', 'The third fact of Heat'));
  await visit(page, `${site.url}/wheels`);
  await openChat(page);
  await button(page, 'History').click();
  await chatTitles(page).click();
  await expect(originals(page)).toHaveCount(4);
  await expect(chapter(page).getByText('The original of this part has changed.')).toHaveCount(1);
  expect([await isWriting(page), llm.requests.length]).toEqual([false, 6]);
  llm.reply({ text: '## نئی حرارت' });
  await button(chapter(page), 'Write it again').click();
  await expect(chapter(page).getByRole('heading', { name: 'نئی حرارت' })).toBeVisible();
  await expect(button(chapter(page), 'Write it again')).toHaveCount(0);
  await expect(chapter(page)).not.toContainText('has changed');
  expect(llm.requests).toHaveLength(7);

  llm.reply({ text: 'What does a motor make?' });
  await button(chapter(page), 'Quiz me').click();
  await expect(log(page)).toContainText('What does a motor make?');
  expect(JSON.stringify(llm.requests[7].body)).toContain('current into torque');
});

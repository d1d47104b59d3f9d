/** Select to ask. */
import { PHONE, ask, attach, badge, button, clipboard, expect, log, openInBook, panel } from './harness.mjs';
import { questionField, test, turnAfter } from './harness.mjs';
import { highlightedSentence, selectText } from './site.mjs';

const GREASE = 'Grease keeps the teeth from wearing, and must be renewed every thousand hours.';
const CODE = '```python\ndef output_torque(torque, ratio):\n\n    return torque * ratio\n```';
const askButton = (page) => button(page, 'Ask about this');
const quotes = (page) => page.getByRole('list', { name: 'Selected text' }).getByRole('listitem');
const quotedWords = (page) => quotes(page).locator('.prose');

test.beforeEach(({ page, site }) => page.goto(`${site.url}/gears`));

test('a drag shows the button just below, and leaves copying alone', async ({ page }) => {
  const line = await page.locator('#last').boundingBox();
  await page.mouse.move(line.x + 1, line.y + 12);
  await page.mouse.down();
  await page.mouse.move(line.x + 250, line.y + 12, { steps: 4 });
  await page.mouse.up();
  const box = await askButton(page).boundingBox();
  expect(box.y - (line.y + line.height)).toBeGreaterThan(0);
  expect(box.y - (line.y + line.height)).toBeLessThan(20);
  await page.keyboard.press('ControlOrMeta+c');
  expect(await clipboard(page)).toMatch(/^Grease keeps the teeth/);
  await page.mouse.click(5, 500);
  await expect(askButton(page)).toBeHidden();
});

test('a triple click on the last block quotes it, as a source that links to its place', async ({ page, llm }) => {
  await page.locator('#last').click({ clickCount: 3 });
  await askButton(page).click();
  await expect(quotedWords(page)).toHaveText([GREASE]);
  await expect(questionField(page)).toBeFocused();
  llm.reply({ text: 'Grease keeps the teeth from wearing [1].' });
  const turn = await turnAfter(page, () => button(page, 'Simplify').click());
  expect(turn).toMatchObject({ question: 'Put this in simpler words', selectedText: GREASE, mode: 'selected_text' });
  expect(turn.references[0]).toMatchObject({ kind: 'selection', section: 'Lubrication', url: '/gears#lubrication' });
  await expect(quotes(page)).toHaveCount(0);
  await expect(badge(page)).toHaveAccessibleName('Source 1: Your selection');
  await openInBook(page);
  await expect.poll(() => page.evaluate(highlightedSentence)).toBe(GREASE);
});

test('a selection made by keyboard is asked about by keyboard', async ({ page }) => {
  await page.evaluate(selectText, ['Grease']);
  for (let word = 0; word < 3; word++) await page.keyboard.press('Control+Shift+ArrowRight');
  await expect(askButton(page)).toBeVisible();
  await page.keyboard.press('Control+i');
  await expect(quotedWords(page)).toHaveText(['Grease keeps the teeth']);
  await page.keyboard.press('Escape');
  await expect(page.locator('#last')).toBeFocused();
});

test('a quote names its section without the permalink, however the theme marks that', async ({ page }) => {
  await page.locator('#lubrication').evaluate((heading) => {
    heading.innerHTML = '<a href="#lubrication">Lubrication in C#</a> <a href="#lubrication">¶</a>';
  });
  await attach(page, 'Grease keeps the teeth');
  expect((await ask(page, 'Why?')).references[0].section).toBe('Lubrication in C#');
});

test('a word is widened to its sentence, and stays the focus', async ({ page }) => {
  const sentence = 'Backlash is the free play between meshing teeth.';
  await page.locator('#intro b').dblclick();
  await askButton(page).click();
  await expect(quotedWords(page)).toHaveText([sentence]);
  await expect(quotes(page).locator('mark')).toHaveText('Backlash');
  const turn = await turnAfter(page, () => button(page, 'Explain').click());
  expect(turn).toMatchObject({ question: 'Explain “Backlash”', selectedText: sentence });

  await attach(page, 'meshing');
  expect((await ask(page, 'What does it mean?')).question).toBe('About “meshing”: What does it mean?');
});

test('several quotes can be attached and removed', async ({ page }) => {
  await attach(page, 'A gearbox trades speed');
  await attach(page, 'less what friction takes');
  await attach(page, 'Grease keeps the teeth');
  await button(quotes(page).nth(1), 'Remove quote').click();
  const turn = await turnAfter(page, () => button(page, 'Give an example').click());
  expect(turn.selectedText).toBe('A gearbox trades speed\n\nGrease keeps the teeth');
  await expect(log(page)).toContainText('Grease keeps the teeth');
});

test('quotes from two pages are each a source with their own link', async ({ page, llm }) => {
  await attach(page, 'Grease keeps the teeth');
  await expect(quotes(page)).toHaveCount(1);
  await page.evaluate(() => {
    history.pushState(null, '', '/sensors');
    document.querySelector('main').innerHTML = '<h1>Sensors</h1><p>An encoder counts the turns of a shaft.</p>';
  });
  await attach(page, 'counts the turns of a shaft');
  llm.reply({ text: 'Grease keeps teeth [1]. It counts turns [2].' });
  const { citations } = await ask(page, 'How do these relate?');
  expect(citations).toMatchObject([
    { kind: 'selection', fullText: 'Grease keeps the teeth', url: '/gears#lubrication' },
    { kind: 'selection', fullText: 'counts the turns of a shaft', url: '/sensors' },
  ]);
});

test('two words of one sentence are both kept, and a symbol is named', async ({ page }) => {
  await attach(page, 'Grease');
  await attach(page, 'renewed');
  await expect(quotes(page).locator('mark')).toHaveText(['Grease', 'renewed']);
  expect((await ask(page, 'Why?')).question).toBe('About “Grease, renewed”: Why?');
  await page
    .locator('#last')
    .evaluate((last) => (last.innerHTML = 'The <code>?</code> operator returns an error early.'));
  await attach(page, '?');
  expect((await ask(page, 'What is it ?')).question).toBe('About “?”: What is it ?');
});

test('a cell comes with its row and its column', async ({ page }) => {
  await page.locator('#last').evaluate((last) => {
    last.outerHTML = '<table><thead><tr><th>Kind<th>Range</thead><tr><td>Lidar<td>200 m<tr><td>Sonar<td>4 m</table>';
  });
  await attach(page, '4 m');
  expect(await ask(page, 'Why so little?')).toMatchObject({
    question: 'About “4 m”: Why so little?',
    selectedText: 'Kind: Sonar; Range: 4 m',
  });
});

test('a formula arrives once, as TeX, even when it is only partly selected', async ({ page }) => {
  await attach(page, 'The output torque is', 'times the input');
  await attach(page, '2/N');
  const { selectedText } = await ask(page, 'What is this ratio?');
  expect(selectedText).toBe('The output torque is $\\frac{N_2}{N_1}$ times the input\n\n$\\frac{N_2}{N_1}$');
});

test('code keeps its lines, from a selection and from its own button', async ({ page }) => {
  await attach(page, 'def', 'torque * ratio');
  expect((await ask(page, 'What does it do?')).selectedText).toBe(CODE);
  await page.locator('main pre').hover();
  await button(page, 'Ask about code').click();
  expect((await ask(page, 'What does it do?')).selectedText).toBe(CODE);
  await page.locator('main pre').focus();
  await page.keyboard.press('Control+i');
  await expect(quotes(page)).toContainText('return torque * ratio');
});

test('a selection keeps the facts that the index keeps', async ({ page }) => {
  await page.locator('#last').evaluate((last) => {
    last.outerHTML = `<p>Start: 10<sup>3</sup> of H<sub>2</sub>O<sup><a href="#n">1</a></sup> cost <del>9</del><ins>7</ins>,
      <ruby>歯<rp>(</rp><rt>は</rt><rp>)</rp></ruby> <svg role="img"><title>Supported</title></svg></p>
      <ul><li><input type="checkbox" checked> Oil</li><li><input type="checkbox"> Paint</li></ul>
      <table><tr><td rowspan="2">Team</td><td>Europe</td></tr><tr><td>Asia ends</td></tr></table>`;
  });
  await attach(page, 'Start:', 'Asia ends');
  expect((await ask(page, 'What is this?')).selectedText).toBe(
    'Start: 10^3 of H_2O cost 7, 歯(は) Supported\n\n[x] Oil\n[ ] Paint\n\nTeam | Europe\nTeam | Asia ends',
  );
});

test('a selection that is too long gets a clear message', async ({ page }) => {
  await page.locator('#last').evaluate((paragraph) => (paragraph.textContent = `Start ${'é🤖 '.repeat(1700)}end`));
  await attach(page, 'Start', 'end');
  await expect(page.getByRole('alert')).toContainText('too long: 5109 characters, and the limit is 5000');
  await expect(quotes(page)).toHaveCount(0);
});

test('only the content can be asked about', async ({ page }) => {
  await attach(page, 'every thousand hours', 'Made for tests');
  await expect(quotedWords(page)).toHaveText(['every thousand hours.']);
  for (const outside of [page.locator('footer'), panel(page).getByText('AI answers can be wrong')]) {
    await page.evaluate(selectText, ['A gearbox trades speed']);
    await expect(askButton(page)).toBeVisible();
    await outside.selectText();
    await expect(askButton(page)).toBeHidden();
  }
});

test.describe('on a phone', () => {
  test.use(PHONE);

  test('the button clears the handles, and a tap that drops the selection still works', async ({ page }) => {
    await page.evaluate(selectText, ['A gearbox trades speed']);
    const bottom = await page.evaluate(() => getSelection().getRangeAt(0).getBoundingClientRect().bottom);
    expect((await askButton(page).boundingBox()).y).toBeGreaterThan(bottom + 24);
    await page.evaluate(() => addEventListener('touchstart', () => getSelection().removeAllRanges()));
    await askButton(page).tap();
    await expect(quotedWords(page)).toHaveText(['A gearbox trades speed']);
  });
});

/** A page on which it is easy to land on the wrong text, and what a reader must see there on any kind of site. */
import { ask, attach, badge, button, expect, openInBook, panel, passage } from './harness.mjs';
import { highlightedSentence } from './site.mjs';

const fenced = (code) => `\`\`\`sh\n${code}\n\`\`\``;
const STEPS = Array.from({ length: 40 }, (_, step) => `Screen ${step + 1} of the installer needs no change.`).join(' ');

/** Each section is a heading and its blocks. A block is a paragraph, `{ code }`, `{ rows }` or `{ tabs, lazy }`. */
export const SECTIONS = {
  Installing: [
    'Add the package with whichever tool your project uses already.',
    { tabs: ['npm', 'Yarn', 'pnpm'].map((tool) => [tool, [{ code: `${tool.toLowerCase()} add robokit` }]]) },
  ],
  Drivers: [
    'Each system needs a driver of its own before the board shows up.',
    {
      lazy: true,
      tabs: [
        ['Linux', ['Run the installer as the administrator.']],
        ['macOS', ['Run the installer as the administrator.', 'Then allow the kernel extension.']],
        ['Windows', [STEPS, STEPS.replaceAll('Screen', 'Page'), 'Last of all, unplug the dongle.']],
      ],
    },
  ],
  Angles: [
    'An angle is an `f64` in radians, and so is each length in metres.',
    {
      tabs: [
        ['Python', [{ code: 'x = sin(a) + cos(a)' }]],
        ['Rust', ['Call `f64::sin_cos` to get both at once.', { code: 'let (s, c): (f64, f64) = a.sin_cos();' }]],
      ],
    },
  ],
  Tuning: [
    'There are two ways to find the gains of a controller for a new arm.',
    {
      tabs: [
        ['By hand', ['Raise the gain until the arm shakes.']],
        ['Ziegler–Nichols', ['Measure the period of the oscillation.']],
      ],
    },
  ],
  Ranges: [
    {
      rows: [
        ['Kind', 'Range', 'Price'],
        ['Sonar', '4 m', 'Low'],
        ['Radar', '4 m', 'High'],
        ['Lidar', '40 m', 'High'],
      ],
    },
  ],
};

function markdownOf(block) {
  if (typeof block === 'string') return block;
  if (block.code) return fenced(block.code);
  if (block.rows)
    return block.rows
      .toSpliced(1, 0, ['---', '---', '---'])
      .map((row) => `| ${row.join(' | ')} |`)
      .join('\n');
  const items = block.tabs.map(([label, blocks], at) => [
    `<TabItem value="t${at}" label="${label}">`,
    ...blocks.map(markdownOf),
    '</TabItem>',
  ]);
  return [`<Tabs${block.lazy ? ' lazy' : ''}>`, ...items.flat(), '</Tabs>'].join('\n\n');
}

export const GUIDE = [
  "import Tabs from '@theme/Tabs';\nimport TabItem from '@theme/TabItem';",
  '# Guide',
  ...Object.entries(SECTIONS).flatMap(([heading, blocks]) => [`## ${heading}`, ...blocks.map(markdownOf)]),
].join('\n\n');

/** Runs in the page: the highlighted sentence after the label of the tab that shows it. */
function highlightedInTab() {
  const [range] = CSS.highlights.get('askbook-sentence') ?? [];
  const group = range?.startContainer.parentElement.closest(':has(>[role=tablist])');
  return `${group?.querySelector('[aria-selected=true]').textContent}: ${range}`;
}

async function expectLanding(page, tab, sentence) {
  await expect.poll(() => page.evaluate(highlightedInTab).catch(String)).toBe(`${tab}: ${sentence}`);
  await expect.poll(() => page.evaluate(highlightedSentence)).toBe(sentence);
}

export async function openResult(page, text) {
  await page.keyboard.press('Control+k');
  await page.getByRole('combobox', { name: 'Search the book' }).fill(text);
  await page
    .getByRole('group')
    .getByRole('option')
    .filter({ has: page.locator('mark') })
    .first()
    .click();
}

/** The page must show the guide, with the chat open. */
export async function checkLandings(page, llm) {
  const cite = async (question, answer) => {
    llm.reply({ text: `${answer} [1][2][3]` });
    const { references } = await ask(page, question);
    await openInBook(page, references.find(({ fullText }) => fullText.includes(answer)).number);
  };
  await cite('How do I add robokit with pnpm?', 'pnpm add robokit');
  await expectLanding(page, 'pnpm', 'pnpm add robokit');
  await button(page, 'New chat').click();
  await cite('Must the kernel extension be allowed?', 'Then allow the kernel extension.');
  await expectLanding(page, 'macOS', 'Then allow the kernel extension.');
  await button(page, 'New chat').click();
  await cite('When is the dongle unplugged?', 'Last of all, unplug the dongle.');
  await expectLanding(page, 'Windows', 'Last of all, unplug the dongle.');

  await button(page, 'New chat').click();
  await page.getByRole('cell', { name: 'Radar' }).click();
  await attach(page, 'Radar');
  llm.reply({ text: 'Its price is high [1].' });
  expect((await ask(page, 'Is it cheap?')).selectedText).toBe('Kind: Radar; Range: 4 m; Price: High');
  await badge(page).click();
  await passage(page).getByText('Open in book').click();
  await expect.poll(() => page.evaluate(highlightedSentence)).toMatch(/^Radar ?4 m ?High$/);
  await expect(panel(page)).not.toContainText('was not found');

  await button(page, 'Close').click();
  await openResult(page, 'f64::sin_cos');
  await expectLanding(page, 'Rust', 'Call f64::sin_cos to get both at once.');
  await openResult(page, 'ziegler');
  await expectLanding(page, 'Ziegler–Nichols', 'Ziegler–Nichols');
}

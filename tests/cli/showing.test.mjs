/** The index has what a page shows, as it shows it: each fact with its scope, and nothing that the page hides. */
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertHolds, caseFolder, forBoth, native, read, toJsonLines } from './commands.mjs';

const NOTEBOOKS = ['--include', '*.ipynb'];
const paths = async (out, query) => (await native.json(['search', out, query])).hits.map((hit) => hit.path);
const ask = async (out, question) => (await native.run(['ask', out, question])).stdout;

for (const [name, wanted, unwanted, flags = []] of [
  ['code-diff', ['-   verify: false,\n+   verify: true,', '-   port: 80,\n+   port: 8443,']],
  ['fractions', ['Add 1 1/2 cups', 'a 3/8 inch']],
  ['list-letters', ['b. Flooding.', '1. Ring the office.\n5. Send the form.']],
  ['quarto-code-notes', ['\nfire(900)\nhold(20)\n']],
  ['icon-cells', ['Export | ✗ | ✓ |', 'Printing | ✗ No | ✓ Yes |', 'schedules | ✗ | ✓ |', 'Audit log | ✗ | ✓ |']],
  ['svg-text', ['Quarantine shelf', 'Inspection bench']],
  ['shortcodes', ['Read the safety guide first.', 'Warning\n\nNever open a hot kiln.'], /walrus|[{}]/],
  ['theme-frame', ['Dip each pot'], /Menu|Contents|Edit|©|Forward/],
  ['notebook-progress', ['30/30 - accuracy: 0.70\nFinal accuracy: 0.93', 'Trays: 25\n'], /29\/30/, NOTEBOOKS],
  ['notebook-rich-output', ['| Parsnip | 21 |', '$d = 2w$'], /green|Styler/, NOTEBOOKS],
]) {
  test(`${name} is read as its page shows it`, async () => {
    const { all } = await read(caseFolder(name), ...flags);
    assertHolds(all, ...wanted);
    if (unwanted) assert.doesNotMatch(all, unwanted);
  });
}

test('a question about one tab is answered from that tab, under its label', async () => {
  const { out } = await read(caseFolder('tab-scope'));
  const windows = await ask(out, 'How do I wipe the saved settings on Windows?');
  assert.match(windows, /Start afresh › Windows\*\*\n>\n> [^*]*delete the folder named Profiles and restart/);
  assert.doesNotMatch(windows, /Option/);
  const mac = await ask(out, 'How do I wipe the saved settings on macOS?');
  assert.match(mac, /Start afresh › macOS\*\*\n>\n> [^*]*hold Option/);
  assert.doesNotMatch(mac, /and restart/);
});

test('a lead-in goes on with the tab that is named, and a folded question with its answer', async () => {
  const tab = (label, command) => `=== "${label}"\n\n    \`\`\`\n    ${command}\n    \`\`\`\n\n`;
  const tabs = tab('macOS and Linux', 'sh up') + tab('Windows', 'py up');
  const faq = '<details><summary>Can I get a refund?</summary>Yes, for thirty days.</details>';
  const { out } = await read({ 'up.md': `# Zorb\n\nUpgrade zorb by running:\n\n${tabs}${faq}\n\nWe get letters.` });
  assert.deepEqual((await ask(out, 'How do I upgrade on Windows?')).match(/\w+ up$/gm), ['py up']);
  assert.deepEqual((await ask(out, 'How do I upgrade on linux?')).match(/\w+ up$/gm), ['sh up']);
  assert.match(await ask(out, 'Can I get a refund?'), /^[^[]*refund\?\*\*\n>\n> Yes, for thirty days/);
});

test('a heading inside a tab ends with that tab', async () => {
  const prose = (words) => `${words} `.repeat(9).trim();
  const tabs = `<TabItem value="Windows">\n\n## Reset\n\n${prose('Hold the key.')}\n\n</TabItem>\n<TabItem value="Linux">\n\n${prose('Read the log.')}\n\n</TabItem>`;
  const { passages } = await read({
    'a.mdx': `# Care\n\n## Daily\n\n${prose('Wipe the case.')}\n\n<Tabs>\n${tabs}\n</Tabs>`,
  });
  const sections = ['Hold', 'Read'].map((word) => passages.find(({ text }) => text.includes(word)).section);
  assert.deepEqual(sections, ['Reset', 'Daily']);
});

test("a notebook's own settings hide its code, unless a cell says otherwise", async () => {
  const cell = (source, cell_type = 'code', metadata = {}) => ({ cell_type, source, metadata });
  const cells = [
    cell('---\nexecute:\n  echo: false\n---', 'raw'),
    cell('walrus()'),
    cell('#| echo: true\nshown()'),
    cell('#|hide\n#| echo: true\nwalrus()'),
    cell('walrus', 'markdown', { nbsphinx: 'hidden' }),
    cell('Text.', 'markdown'),
  ];
  const { all } = await read({ 'a.ipynb': JSON.stringify({ nbformat: 4, cells }) }, ...NOTEBOOKS);
  assert.equal(all, '```\nshown()\n```\n\nText.');
});

test("a quotation gives an aside's title, and nothing after the aside stands under it", async () => {
  const page = `# Kiln\n\n:::danger[Before version 2]\nThe fuse is behind the door.\n:::\n\nThe lid lifts off.`;
  const answer = await ask((await read({ 'kiln.md': page })).out, 'Where is the fuse?');
  assert.match(answer, /\*\*Kiln › Before version 2\*\*\n>\n> The fuse is behind the door\. \[1\]\n\n/);
});

test('a passage in the middle of a long tab is found by its label', async () => {
  const steps = (verb) => Array.from({ length: 60 }, (_, n) => `${verb} the valve number ${n} with care.`).join('\n\n');
  const tab = (label, verb) => `=== "${label}"\n\n${steps(verb).replace(/^/gm, '    ')}\n\n`;
  const { out } = await read({ 'a.md': `# Valves\n\n${tab('Debian', 'Open')}${tab('Fedora', 'Shut')}` });
  const [best] = (await native.json(['search', out, 'valve 45 on Fedora'])).hits;
  assertHolds(best.text, 'Shut the valve number 45');
  assert.deepEqual(best.blocks[0].scopes, [{ kind: 'tab', label: 'Fedora' }]);
});

test('hidden text is left out, and the summary says where', async () => {
  const { pages, stderr } = await read(caseFolder('private-text'));
  assert.equal(pages['tides.mdx'], '# Tides\n\nThe tide turns about every six hours.');
  assert.match(stderr, /text that the page hides[^\n]*: tides.mdx/);
});

test("a figure has its image's address on the site", async () => {
  const { passages } = await read(
    {
      'a/one.md': '# One\n\n![A pump](../img/a%20b.png "Inside")\n\n![x](javascript:alert(1))',
      'd/01-e/f.md': '# F\n\n<img src="g.png" alt="&quot;G&quot;"> <img src="{{ site.url }}/h.png" alt="H">',
      'c.html': '<base href="/art/"><img srcset="d.png 1x, e.png 2x" alt="A belt">',
      'b/index.html': '<h1>Two</h1><figure><img src="c.svg" alt="A cog"><figcaption>Its teeth</figcaption></figure>',
    },
    ...['--base-url', '/book/'],
  );
  assert.deepEqual(
    passages.flatMap(({ figures }) => figures),
    [
      { url: '/book/img/a%20b.png', alt: 'A pump', caption: 'Inside' },
      { url: '', alt: 'x', caption: '' },
      { url: '/book/b/c.svg', alt: 'A cog', caption: 'Its teeth' },
      { url: '/art/d.png', alt: 'A belt', caption: '' },
      { url: '/book/d/e/g.png', alt: '"G"', caption: '' },
      { url: '', alt: 'H', caption: '' },
    ],
  );
});

test("a diagram's snippet has its labels, without the syntax", async () => {
  const { out } = await read(caseFolder('diagram-snippet'));
  const [{ snippet }] = (await native.json(['search', out, 'seal broken'])).hits;
  assertHolds(snippet, 'Parcel arrives · Seal broken?');
  assert.doesNotMatch(snippet, /flowchart|-->|[[{`]/);
});

forBoth((askbook) => {
  test('prefixes, vowel points, the other kana and ligatures hide no word', async () => {
    const other = { 'other.md': 'x' };
    for (const [book, language, found] of [
      [
        caseFolder('hebrew-prefixes'),
        'he',
        { מסנן: 'cleaning.md', נורה: 'power.md', בשקע: 'warranty.md', שבוע: 'power.md' },
      ],
      [{ ...other, 'a.md': 'リンゴを切る。', 'b.md': 'みかんを洗う。' }, 'ja', { りんご: 'a.md', ミカン: 'b.md' }],
      [{ ...other, 'a.md': 'Le cœur bat.', 'b.md': 'Les oeuvres.' }, 'fr', { coeur: 'a.md', œuvre: 'b.md' }],
    ]) {
      const { out } = await askbook.index(book, ['--model', 'none', '--language', language]);
      for (const [query, path] of Object.entries(found)) assert.deepEqual(await paths(out, query), [path], query);
    }
  });
});

test('a short include counts only its own lines, and a deep chain is not called a loop', async () => {
  const chain = Array.from({ length: 20 }, (_, n) => [`_${n}.md`, `Link ${n}.\n\n{{#include _${n + 1}.md}}`]);
  const { pages, stderr } = await read({
    ...Object.fromEntries(chain),
    'deep.md': '{{#include _0.md}}',
    'log.rs': `first\n${'a line of no interest\n'.repeat(100_000)}`,
    'many.md': '{{#include log.rs:1}}\n\n'.repeat(30),
  });
  assert.ok(pages['many.md'].match(/first/g).length >= 30);
  assertHolds(stderr, 'files nest more than 16 deep');
  assert.doesNotMatch(stderr, /itself|many\.md/);
});

test('a record whose link would fill every passage is refused', async () => {
  const records = [{ content: 'Fine.' }, { content: 'Long.', url: `/${'a'.repeat(5000)}` }];
  const { all, stderr } = await read({ 'a.jsonl': toJsonLines(records) });
  assert.equal(all, 'Fine.');
  assertHolds(stderr, 'a.jsonl:2: skipped: its id, path or url is longer');
});

test('readers are shown the number that a page prints, and the link keeps its place in the file', async () => {
  const { out, passages } = await read(caseFolder('pdf-page-labels'), '--include', '*.pdf');
  assert.deepEqual(passages[0].pages, { first: 1, last: 1, labels: ['i', 'i'] });
  assert.match(await ask(out, 'How is syrup made?'), /Feeding, page 2\n +\/a\.pdf#page=4\n/);
});

test('the summary names a PDF whose covered text was left out', async () => {
  const summary = async (name) => (await read(caseFolder(name), '--include', '*.pdf')).stderr;
  assert.match(await summary('pdf-covered-text'), /text that the page hides[^\n]*: a\.pdf/);
  assert.doesNotMatch(await summary('pdf-columns'), /text that the page hides/);
});

test("pages that open with their book's name are called by their own headings", async () => {
  const { out, passages } = await read({
    'a.md': '# Pottery\n# Chapter 1: Clay\n\nWedge the clay.\n\n## Storing\n\nWrap it well.',
    'b.html': '<main><h1>Pottery</h1><h2>Chapter 2: Kilns</h2><p>Fire the kiln slowly.</p></main>',
    'c.md': '# Pottery\n\nA short course.\n\n## Thanks\n\nTo all potters.',
    'd.md': '# Pottery\n## Tools\n\nA wire.\n\n## Aprons\n\nA long one.',
    'e.md': '# Glazes\n## Dipping\n\nDip each pot.',
    'more/e.md': '# Glazes\n## Brushing\n\nBrush each pot.',
    'f.md': '# Wheels\n## Overview\n\nOne is kicked.',
    'g.md': '# Wheels\n## Overview\n\nOne has a motor.',
  });
  assert.deepEqual(Object.fromEntries(passages.map(({ path, title }) => [path, title])), {
    'a.md': 'Chapter 1: Clay',
    'b.html': 'Chapter 2: Kilns',
    'c.md': 'Pottery',
    'd.md': 'Pottery',
    'e.md': 'Glazes',
    'more/e.md': 'Glazes',
    'f.md': 'Wheels',
    'g.md': 'Wheels',
  });
  assert.ok((await paths(out, 'pottery')).includes('b.html'));
  assert.match(await ask(out, 'How do I fire the kiln?'), /\*\*Chapter 2: Kilns\*\*/);
});

test("a vault's comments are left out, and the same marks are text anywhere else", async () => {
  const page = 'Fire %%walrus%% slowly to 90% of `%%a%%`.\n\n%%\n# Walrus\n\nwalrus\n%%\n\nCool 100%%.';
  for (const marker of ['.obsidian/app.json', 'notes/.obsidian/app.json', 'quartz.config.ts', 'quartz.config.yaml']) {
    const { all } = await read({ [marker]: '{}', 'notes/a.md': page });
    assert.equal(all, 'Fire slowly to 90% of `%%a%%`.\n\nCool 100%%.');
  }
  const mkdocs = async (plugin) =>
    (await read({ 'mkdocs.yml': `site_name: obsidian\nplugins: [${plugin}]`, 'docs/a.md': page })).all;
  assert.doesNotMatch(await mkdocs('obsidian-support'), /walrus/i);
  assertHolds(await mkdocs('search'), 'Fire %%walrus%% slowly');
  assertHolds((await read({ 'a.md': page })).all, 'Fire %%walrus%% slowly');
  const unclosed = await read({ '.obsidian/app.json': '{}', 'a.md': 'Shown.\n\n%% walrus\n\nwalrus' });
  assert.equal(unclosed.all, 'Shown.');
});

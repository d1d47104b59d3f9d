/** Books as authors keep them: every format, hidden pages, odd encodings and odd files. */
import assert from 'node:assert/strict';
import { symlinkSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { tempFolder } from '../support/books.mjs';
import { forBoth, native, npm, snapshot, toJsonLines } from './commands.mjs';

const page = (body, head = '') => `<!doctype html><head>${head}</head><nav>Menu</nav><main>${body}</main>`;
const NO_INDEX = '<meta name="robots" content="noindex, nofollow">';

/** Indexes a book, and gives the first passage of each page by its path. */
async function read(askbook, book, ...flags) {
  const { out, stderr } = await askbook.index(book, ['--model', 'none', ...flags]);
  const passages = await askbook.passages(out);
  const pages = Object.fromEntries(passages.toReversed().map((passage) => [passage.path, passage]));
  return { out, stderr, passages, pages, paths: Object.keys(pages).sort() };
}

test('drafts, unlisted pages, partials and excluded pages are in no index', async () => {
  const { passages, paths, stderr } = await read(
    native,
    {
      'a.md': 'Public.',
      'draft.md': '---\ndraft: true\n---\nSecret.',
      'unlisted.mdx': '\ufeff---\r\nunlisted: true\r\n---\r\nSecret.',
      'own.md': '---\naskbook: false\n---\nSecret.',
      'broken.md': '---\ntitle: a: b\ndraft: true\n---\nSecret.',
      '_partial.md': 'Secret.',
      '.git/a.md': 'Secret.',
      'node_modules/a/README.md': 'Secret.',
      'team/deep/a.md': 'Secret.',
      'x/a.private.md': 'Secret.',
      'x/team/a.md': 'Public.',
    },
    ...['--exclude', 'team/**', '--exclude', '*.{private,old}.md'],
  );
  assert.deepEqual(paths, ['a.md', 'x/team/a.md']);
  assert.doesNotMatch(JSON.stringify(passages), /Secret/);
  assert.match(stderr, /note: left out/);
});

test('front matter and folders give titles, links, chapters, tags and metadata', async () => {
  const site = tempFolder({
    'docusaurus.config.js': '',
    'src/shared.mdx': 'Shared words.',
    'docs/01-arms/_category_.json': '{\n\t"label": "Robot arms", "link": {"label": "no"}\n}',
    'docs/01-arms/_local.md': 'Local words.',
    'docs/01-arms/02-reach.mdx':
      "---\ntitle: Reach\ntags: [arm]\nlevel: 2\n---\nimport A from './_local.md';\nimport B from '@site/src/shared.mdx';\n\n<A />\n\n<B />",
    'docs/02-legs/README.md': '# Walking\n\nOne foot first.',
    'docs/03-notes.md': '---\nslug: /about/notes\n---\nNo heading here.',
  });
  const { passages } = await read(
    native,
    join(site, 'docs'),
    '--base-url=https://example.org/docs/',
    '--metadata=level',
  );
  assert.deepEqual(
    passages.map(({ title, chapter, url, tags, metadata, text }) => [title, chapter, url, tags, metadata, text]),
    [
      [
        'Reach',
        'Robot arms',
        'https://example.org/docs/arms/reach',
        ['arm'],
        { level: '2' },
        'Local words.\n\nShared words.',
      ],
      ['Walking', 'legs', 'https://example.org/docs/legs/', [], {}, '# Walking\n\nOne foot first.'],
      ['notes', 'notes', 'https://example.org/docs/about/notes', [], {}, 'No heading here.'],
    ],
  );
});

test('a name that occurs only in code is found', async () => {
  const { out } = await read(native, {
    'a.md': 'Call it so:\n\n```py\nfeed_watchdog()\n```',
    'b.md': 'Feed the robot.',
  });
  assert.equal((await native.json(['search', out, 'feed_watchdog'])).hits[0].path, 'a.md');
});

test('noindex hides one HTML page, but not a whole site', async () => {
  const one = await read(native, {
    'index.html': page('<h1 id="a">A</h1>Text'),
    'a.html': page('<h1 id="a">A</h1>Text'),
    'b/index.html': page('Other'),
    'unlisted.html': page('Secret', NO_INDEX),
    'print.html': page('Everything'),
    'fonts/OFL.txt': 'A licence',
    'tags/index.html': `<html class="docs-tags-list-page">${page('Tags')}`,
    'moved.html': page('Redirecting', '<meta http-equiv="refresh" content="0; URL=a.html">'),
  });
  assert.deepEqual(
    one.passages.map(({ url }) => url.split('#')[0]),
    ['/a.html', '/b/'],
  );
  const whole = await read(native, {
    'a.html': page('Text', NO_INDEX),
    'unlisted.html': page('<div class="theme-unlisted-banner">Unlisted</div>Secret', NO_INDEX),
  });
  assert.deepEqual(whole.paths, ['a.html']);
});

test('JSONL gives a document for each sound line, and a warning for each other', async () => {
  const lines = toJsonLines([
    { id: 7, title: 'Seven', content: 'A **bold**\u2028line.', url: '/7', tags: ['a'], metadata: { year: 2020 } },
    { text: 'One\fTwo' },
    { id: 7, content: 'Again.' },
    { id: 'none' },
  ]);
  const { pages, stderr } = await read(native, join(tempFolder({ 'd.jsonl': `${lines}\n{"id":\n` }), 'd.jsonl'));
  const { title, text, url, tags, metadata } = pages[7];
  assert.deepEqual([title, text, url, tags, metadata], ['Seven', 'A bold line.', '/7', ['a'], { year: '2020' }]);
  assert.deepEqual(pages['d.jsonl:2'].pages, { first: 1, last: 2 });
  assert.match(stderr, /d\.jsonl:3: .*id "7"[^]*d\.jsonl:4: .*"content"[^]*d\.jsonl:6: .*not valid JSON/);
});

test('form feeds give page numbers, and the link leads to the PDF beside the text', async () => {
  const sheets = ['Bolts hold the frame. ', '', 'Grease keeps the bearing cool. '].map((line) => line.repeat(30));
  const { out } = await read(native, { 'manual.txt': `${sheets.join('\n\f')}\n\f`, 'manual.pdf': '%PDF' });
  const [hit] = (await native.json(['search', out, 'grease'])).hits;
  assert.equal(hit.pages.last, 3);
  assert.match(hit.url, /^\/manual\.pdf/);
  assert.match((await native.run(['search', out, 'grease'])).stdout, /manual, pages? (\d-)?3/);
});

const TEXT = '# Café\n\nCrème brûlée.\n';
const ODD_FILES = {
  'crlf.md': TEXT.replaceAll('\n', '\r\n'),
  'UPPER.MD': `\ufeff${TEXT}`,
  'utf16.md': Buffer.from(`\ufeff${TEXT}`, 'utf16le'),
  'windows.md': Buffer.from(TEXT, 'latin1'),
  ['ré sumé.md'.normalize('NFD')]: TEXT.normalize('NFD'),
  'باب/一.mdx': TEXT,
  'old.HTM': Buffer.from(page('<h1>Café</h1><p>Crème brûlée.', '<meta charset="iso-8859-1">'), 'latin1'),
};

forBoth((askbook) => {
  test('however a file was saved, it gives the same text', async () => {
    const { passages, paths, stderr } = await read(askbook, ODD_FILES);
    assert.deepEqual(
      paths,
      Object.keys(ODD_FILES)
        .map((path) => path.normalize())
        .sort(),
    );
    for (const { title, text } of passages) assert.deepEqual([title, text], ['Café', TEXT.trim()]);
    assert.match(stderr, /^warning: windows\.md: .*Windows-1252.*\n$/);
  });

  test('GBK and Shift_JIS are read, and the warning names them', async () => {
    const { pages, stderr } = await read(askbook, {
      'zh.txt': Buffer.from('bca4b9e2c0d7b4efcda8b9fdbcc6cab1c0b4b2e2c1bfbee0c0eba1a3', 'hex'),
      'ja.md': Buffer.from('8cf582c58b9797a382f091aa82e882dc82b78142', 'hex'),
    });
    assert.deepEqual(
      [pages['zh.txt'].text, pages['ja.md'].text],
      ['激光雷达通过计时来测量距离。', '光で距離を測ります。'],
    );
    assert.match(stderr, /ja\.md: .*Shift_JIS[^]*zh\.txt: .*GBK/);
  });

  test('a guessed encoding is reported for a summary, an include and a file of questions too', async () => {
    const docs = tempFolder({
      'SUMMARY.md': Buffer.from('- [Crème brûlée](a.md)', 'latin1'),
      'a.md': '{{#include _part.md}}',
      '_part.md': Buffer.from(TEXT, 'latin1'),
      _questions: Buffer.from(toJsonLines([{ question: 'Crème brûlée' }]), 'latin1'),
    });
    const { out, stderr } = await read(askbook, docs);
    assert.match(stderr, /SUMMARY\.md: line 1 is not UTF-8[^]*a\.md: line 1: in _part\.md, line 1 is not UTF-8/);
    const search = await askbook.run(['search', out, '--batch', join(docs, '_questions')]);
    assert.match(search.stderr, /warning: .*_questions: line 1 is not UTF-8/);
  });

  test('TOML front matter is read as TOML, and earns a warning if it is not', async () => {
    const { pages, paths, stderr } = await read(askbook, {
      'a.md': '+++\ntitle = "Issue #42"\ntags = [\n  "x",\n  "y",\n]\n[extra]\ndraft = true\n+++\nPublic.',
      'b.md': '+++\ntitle = No quotes\n+++\nPublic.',
      'c.md': '+++\ntitle = No quotes\ndraft = true\n+++\nSecret.',
    });
    assert.deepEqual(paths, ['a.md', 'b.md']);
    assert.deepEqual([pages['a.md'].title, pages['a.md'].tags], ['Issue #42', ['x', 'y']]);
    assert.match(stderr, /b\.md: .*not valid TOML \(line 2: /);
  });

  test('a file that cannot be read is named with its cause, and the rest is indexed', async () => {
    const docs = tempFolder({
      'real/a.md': 'Text.',
      'empty.md': '',
      'binary.md': Buffer.from([1, 0, 0, 0, 2, 3]),
      'unmarked.md': Buffer.from(TEXT, 'utf16le'),
      'huge.md': '',
      'deep.html': '<div>'.repeat(100_000),
      [`${'d/'.repeat(70)}a.md`]: 'Too deep.',
    });
    truncateSync(join(docs, 'huge.md'), 20_000_001);
    symlinkSync('..', join(docs, 'real', 'loop'));
    symlinkSync('real', join(docs, 'alias'));
    symlinkSync('self.md', join(docs, 'self.md'));
    symlinkSync(tempFolder({ 'b.md': 'Linked.' }), join(docs, 'linked'));
    const { paths, stderr } = await read(askbook, docs);
    assert.deepEqual(paths, ['linked/b.md', 'real/a.md']);
    const causes = [
      /empty\.md: .*no text/,
      /binary\.md: .*binary/,
      /unmarked\.md: .*UTF-16 with no byte-order mark; save text as UTF-8/,
      /huge\.md: .*20 MB/,
      /deep\.html: .*256 deep/,
      /d\/d: .*64 deep/,
    ];
    for (const cause of [...causes, /real\/loop: .*already/, /self\.md: .*symbolic links/]) assert.match(stderr, cause);
  });
});

test('markup that nests without end exhausts neither stack, and both commands agree', async () => {
  const openers = [
    '> ',
    '- ',
    '<A>',
    '{',
    '[',
    '<A a={<A a={',
    '<A title="',
    '*a ',
    '<!--',
    '    \n',
    '```{note}\n',
    '$$',
  ];
  const book = Object.fromEntries(openers.map((opener, n) => [`${n}.mdx`, `Start\n\n${opener.repeat(2000)}end`]));
  book['tables.html'] = `${'<table><tr><td>'.repeat(60)}end`;
  const [first, second] = [await read(native, { ...book, ...ODD_FILES }), await read(npm, { ...book, ...ODD_FILES })];
  for (const path of Object.keys(book)) {
    assert.ok(
      first.passages.some((passage) => passage.path === path && passage.text.includes('end')),
      path,
    );
  }
  assert.deepEqual([snapshot(second.out), second.stderr], [snapshot(first.out), first.stderr]);
});

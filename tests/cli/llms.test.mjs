/** `askbook index --llms`: `llms.txt`, `llms-full.txt`, and each page as Markdown. */
import assert from 'node:assert/strict';
import { appendFileSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { Lexer, marked, walkTokens } from 'marked';
import { listFiles } from '../../scripts/lib/files.mjs';
import { tempFolder } from '../support/books.mjs';
import { assertHolds, caseFolder, native, npm, snapshot } from './commands.mjs';

const SITE = 'https://example.org/book/';
const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';

const BOOK = {
  'SUMMARY.md':
    '- [Start](start.md)\n- [Drive](drive/index.md)\n  - [Gears \\[new\\]](drive/gears.md)\n  - [Draft](drive/draft.md)\n- [Arms](arms%20&%20legs.md)',
  'start.md': '---\ndescription: Where to begin.\n---\n# Start\n\nRead on.',
  'drive/index.md': '# Drive\n\nHow it moves.',
  'drive/draft.md': '---\ndraft: true\n---\nquokkaberry',
  'arms & legs.md': '## Arms\n\nThey reach.',
  'drive/gears.md': `# Gears

See here, and [here](../start.md#top). Wow\\![A \`motor\`](https://example.com/a_(b)) drives [the draft](draft.md),
[a script](javascript:void(0)), <a href="../arms%20&amp;%20legs.md">arms</a> and [its oil](#oil).<span hidden><a href="/narwhalcake">x</a></span>

[![Two cogs](img/cogs.png)](big.png)

![](data:image/png;base64,${PIXEL})

| Part | Sheet |
| --- | --- |
| Cog | Yes |
| Belt | [Yes](/belt.pdf) |

:::warning[Hot]
Wait.
:::

## Oil

\`\`\`md
[not a link](x.md)
\`\`\``,
};

async function write(book, flags = [], { root = tempFolder(), command = native } = {}) {
  const { stderr, out } = await command.index(book, ['--model', 'none', '--llms', root, ...flags]);
  return { root, out, stderr, text: (path) => readFileSync(join(root, path), 'utf8') };
}

/** Each link and image that a Markdown parser finds. */
function linksIn(markdown) {
  const links = [];
  walkTokens(
    Lexer.lex(markdown),
    ({ type, text, href }) => href && text !== href && links.push(`${type} ${text} ${href}`),
  );
  return links;
}

const html = (title, body, head = '') =>
  `<!doctype html><html><head><title>${title}</title>${head}</head><main><h1>${title}</h1>${body}</main>`;

test('llms.txt follows the outline, and llms-full.txt has every page in that order', async () => {
  const { root, out, text } = await write(BOOK, ['--site', SITE, '--title', 'The\nworkshop']);
  assert.equal(
    text('llms.txt').replace(/<!--.*\n\n/, ''),
    `# The workshop

## 1 Start

- [1 Start](${SITE}start.md): Where to begin.

## 2 Drive

- [2 Drive](${SITE}drive/index.md)
- [2.1 Gears (new)](${SITE}drive/gears.md)

## 3 Arms

- [3 Arms](${SITE}arms%20&%20legs.md)
`,
  );
  const pages = ['start.md', 'drive/index.md', 'drive/gears.md', 'arms & legs.md'].map((it) =>
    text(it).replace(/<!--.*\n$/, ''),
  );
  assert.ok(text('llms-full.txt').endsWith(pages.join('').slice(0, -1)));
  assert.equal(pages[3], `# Arms\n\nSource: ${SITE}arms%20&%20legs\n\nThey reach.\n\n`);
  assert.equal(JSON.parse(readFileSync(join(out, 'manifest.json'))).llms, '/book/llms.txt');
  assert.deepEqual(
    snapshot((await write(BOOK, ['--site', SITE, '--title', 'The workshop'], { command: npm })).root),
    snapshot(root),
  );
});

test('a page keeps its links and figures, and nothing that the index left out', async () => {
  const { root, text } = await write(BOOK, ['--site', SITE]);
  const image = listFiles(root).find((path) => path.startsWith('llms-images/'));
  assert.equal(readFileSync(join(root, image), 'base64'), PIXEL);
  assert.deepEqual(linksIn(text('drive/gears.md')), [
    `link here ${SITE}start#top`,
    'link A `motor` https://example.com/a_%28b%29',
    `link arms ${SITE}arms%20&%20legs`,
    `link its oil ${SITE}drive/gears#oil`,
    `link ![Two cogs](${SITE}drive/img/cogs.png) ${SITE}drive/big.png`,
    `image Two cogs ${SITE}drive/img/cogs.png`,
    `image  ${SITE}${image}`,
    'link Yes https://example.org/belt.pdf',
  ]);
  assertHolds(
    text('drive/gears.md'),
    'See here, and [here]',
    '| Cog | Yes |',
    '**Hot**\n\nWait.\n\n<!-- end of: Hot -->\n\n## Oil',
    '\n[not a link](x.md)\n',
  );
  assert.doesNotMatch(listFiles(root).map(text).join(), /quokkaberry|narwhalcake|draft\.md|javascript/);
  assert.match((await write(BOOK)).text('drive/gears.md'), /\[here]\(\/start#top\)/);
});

test('words that look like HTML or a link stay words, and code and formulas stay as they are', async () => {
  const words =
    '&lt;script>alert(1)&lt;/script>\n\nA Vec&lt;T> and \\[this](javascript:x), but `Vec<T>` and $a<b>c$.' +
    '\n\n\\# of \\_\\_init\\_\\_ calls: 2 * 3 * a_b_c, \\*really\\*, in `*a*`.\n\n\\> 5\n\n$$\n*a* <b>\n$$';
  const { root, text } = await write({ 'a.md': `---\ntitle: <b>Types</b>\ndescription: <img src=x>\n---\n${words}` });
  for (const path of listFiles(root)) {
    assert.doesNotMatch(
      marked.parse(text(path).replace(/\$\$[^]*\$\$|\$.*\$/g, '')),
      /<(script|T|b|img|em|strong|blockquote)\b|<h1>of|href="javascript/,
      path,
    );
  }
  assertHolds(text('a.md'), 'A Vec\\<T> and', '`Vec<T>` and $a<b>c$.', '2 * 3 * a_b_c', '`*a*`', '\n*a* <b>\n');
});

test('text that a book keeps private is in no file', async () => {
  for (const name of ['private-text', 'built-opt-out']) {
    const { root, out, text } = await write(caseFolder(name));
    const wordsOf = (all) => new Set(all.toLowerCase().match(/\p{L}+/gu));
    const indexed = wordsOf(
      JSON.stringify([await native.passages(out), await native.json(['inspect', out, '--outline'])]).replace(
        /\\n/g,
        ' ',
      ),
    );
    const written = wordsOf(
      listFiles(root)
        .map(text)
        .join()
        .replace(/<!-- (askbook.*|end of)|^Source:|^## Pages|\.md\)/gm, ' '),
    );
    assert.ok(written.size > 0);
    assert.deepEqual(
      [...written].filter((word) => !indexed.has(word)),
      [],
    );
  }
});

test('a built site links to its copies, is not changed by a second build, and loses those of a page that it hides', async () => {
  const cards =
    '<a href="../oil.html"><h2>Oil</h2><p>Weekly.</p></a><p>Call <code>Box&lt;<a href="/api#Cog">Cog</a>&gt;</code> first.';
  const root = tempFolder({
    'index.html': html('Home', '<p>Welcome.'),
    'gears/index.html': html('Gears', cards),
    'oil.html': Buffer.from(html('Oil', '<p>Crème of oil.', '<meta charset="latin1">'), 'latin1'),
  });
  const build = () => write(root, ['--base-url', '/book/'], { root });
  const { text } = await build();
  const alternate = (path) =>
    [...text(path).matchAll(/rel="alternate" type="text\/markdown" href="(.*?)"/g)].map((it) => it[1]);
  assert.deepEqual(['index.html', 'gears/index.html', 'oil.html'].flatMap(alternate), [
    '/book/index.md',
    '/book/gears/index.md',
    '/book/oil.md',
  ]);
  assert.deepEqual(linksIn(text('gears/index.md')), ['link Oil /book/oil.html', 'link `Box<Cog>` /api#Cog']);
  assert.ok(text('oil.md').includes('Crème') && readFileSync(join(root, 'oil.html'), 'latin1').includes('Crème'));

  const first = snapshot(root);
  assert.doesNotMatch((await build()).stderr, /warning/);
  assert.deepEqual(snapshot(root), first);

  writeFileSync(
    join(root, 'gears/index.html'),
    text('gears/index.html').replace('<title>', '<meta name="askbook" content="false"><title>'),
  );
  await build();
  assert.ok(!existsSync(join(root, 'gears/index.md')));
  assert.deepEqual(alternate('gears/index.html'), []);
  assert.doesNotMatch(text('llms.txt') + text('llms-full.txt'), /Gears/);
});

test('a front page that repeats the first chapter links to its copy, and a folder with no pages is pointed out', async () => {
  const root = tempFolder({ 'index.html': html('Start', '<p>Read on.'), 'start.html': html('Start', '<p>Read on.') });
  const { text, stderr } = await write(BOOK, ['--links', 'html'], { root });
  assert.match(text('index.html'), /text\/markdown" href="\/start\.md"/);
  assert.doesNotMatch(stderr, /none of the built pages/);
  assert.match((await write(BOOK)).stderr, /holds none of the built pages/);
});

test('another tool’s files, edited ones and another book’s are never touched', async () => {
  const theirs = {
    'llms.txt': '# Theirs\n',
    'start.md': 'Theirs.',
    'notes.md': 'Theirs.',
    'start.html': html('Start', ''),
  };
  const root = tempFolder(theirs);
  await write({ 'old.md': '# Old\n\nAn older version.' }, ['--site', `${SITE}v1`], { root: join(root, 'v1') });
  const { stderr, text } = await write(BOOK, [], { root });
  assert.match(stderr, /warning: left as they are.*: llms\.txt, start\.md/);
  appendFileSync(join(root, 'drive/index.md'), 'My own note.');
  const later = await write({ 'new.md': '# New\n\nAll else is gone.' }, [], { root });
  assert.deepEqual(later.stderr.match(/(?<=warning: )\S+(?=: still public)/g), ['drive/index.md']);
  for (const [path, content] of Object.entries(theirs)) assert.equal(text(path), content);
  assert.deepEqual(
    listFiles(root).filter((path) => !(path in theirs)),
    ['drive/index.md', 'llms-full.txt', 'new.md', 'v1/llms-full.txt', 'v1/llms.txt', 'v1/old.md'],
  );
});

test('an edited copy among built pages is named, and not indexed, once its page is gone', async () => {
  const root = tempFolder({ 'index.html': html('Start', '<p>Read on.'), 'pay.html': html('Pay', '<p>A walrus.') });
  const build = () => native.index(root, ['--model', 'none', '--llms', root, '--site', SITE]);
  await build();
  appendFileSync(join(root, 'pay.md'), 'My own note.');
  rmSync(join(root, 'pay.html'));
  const { out, stderr } = await build();
  assert.match(stderr, /warning: pay\.md: still public/);
  assert.doesNotMatch(JSON.stringify(await native.passages(out)), /walrus/);
  assert.ok(existsSync(join(root, 'pay.md')));
});

test('no link in a book leads a file out of the site, and a wrong folder or address is refused', async () => {
  const urls = ['/a%2F..%2F..%2Fout', '/../../up', 'https://example.com/far', '', '/faq#one', '/faq#two'];
  const records = urls.map((url, at) =>
    JSON.stringify({ id: `${at}`, title: `Record ${at}`, url, content: `Text ${at}.` }),
  );
  const outer = tempFolder();
  const { text } = await write({ 'all.jsonl': records.join('\n') }, [], { root: join(outer, 'a/site') });
  assert.deepEqual(
    listFiles(outer),
    ['faq.md', 'llms-full.txt', 'llms.txt', 'up.md'].map((it) => `a/site/${it}`),
  );
  assertHolds(text('faq.md'), 'Text 4.', 'Text 5.');
  assertHolds(text('llms.txt'), '(https://example.com/far)');
  assertHolds(text('llms-full.txt'), 'Text 3.');

  const args = ['index', tempFolder(BOOK), '--out', tempFolder(), '--model', 'none', '--llms'];
  await native.fails([...args, join(outer, 'a/site/up.md')], 'output_unwritable', [/not a folder/]);
  await native.fails([...args, outer, '--site', SITE, '--base-url', '/docs/'], 'invalid_option', [/--base-url/]);
});

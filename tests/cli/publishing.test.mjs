/** Which source files, and which facts about them, reach a public index. */
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { tempFolder } from '../support/books.mjs';
import { caseFolder, forBoth, native } from './commands.mjs';
import { publish } from './published.mjs';

const [PUBLIC, PRIVATE] = ['The tide turns.', 'A walrus.'];
const filesOf = (text, ...paths) => Object.fromEntries(paths.map((path) => [path, text]));

describe('SUMMARY.md', () => {
  test('unlisted chapters, a password and a note are left out, each with its reason', async () => {
    const { passages, stderr } = await publish(caseFolder('private-text'));
    const pages = passages.map(({ path, metadata }) => [path, metadata]);
    assert.deepEqual(pages, [['tides.mdx', {}]]);
    assert.match(stderr, /password: staff.md;[^]*SUMMARY.md: answers.md, draft.md;[^]*matter: reviewer_note;/);
  });

  test("mdBook's says what is published, however it spells a link", async () => {
    const project = tempFolder({
      'book.toml': '',
      'src/SUMMARY.md':
        '\ufeff[A](./a%20b.md#top)\r\n\r\n- [C](<c d.md>) <!-- [E](e.md) -->\r\n  - [É][e]\r\n\r\n[e]: é.md',
      'src/a b.md': '{{#include part.md}}',
      ...filesOf(PUBLIC, 'src/c d.md', 'src/é.md'.normalize('NFD'), 'src/part.md'),
      ...filesOf(PRIVATE, 'src/README.md', 'src/e.md', 'src/old/a.md'),
      'src/old/SUMMARY.md': '- [Walrus](a.md)',
    });
    const { paths, passages, leftOut } = await publish(join(project, 'src'));
    assert.deepEqual([paths, passages[0].text], [['a b.md', 'c d.md', 'é.md'], PUBLIC]);
    assert.deepEqual(leftOut('SUMMARY'), ['README.md', 'e.md', 'old/SUMMARY.md', 'old/a.md', 'part.md']);
    assert.ok((await publish(join(project, 'src'), ['--include', 'part.md'])).paths.includes('part.md'));
  });

  test("each book in a folder has its own, and GitBook's README needs no entry", async () => {
    const { paths } = await publish({
      'one/.gitbook.yaml': '',
      'one/SUMMARY.md': '* [Use](use/)\n* [More](more/SUMMARY.md)',
      'one/more/SUMMARY.md': '* [A](a.md)',
      'two/SUMMARY.md': '* [A](a.md)',
      ...filesOf(PUBLIC, 'a.md', 'one/README.md', 'one/more/a.md', 'one/use/README.md', 'two/a.md'),
      ...filesOf(PRIVATE, 'one/more/b.md', 'two/b.md'),
    });
    assert.deepEqual(paths, ['a.md', 'one/README.md', 'one/more/a.md', 'one/use/README.md', 'two/a.md']);
  });

  test('one that lists nothing publishes nothing', async () => {
    const book = tempFolder({ 'SUMMARY.md': '<!-- - [A](a.md) -->', 'a.md': PRIVATE });
    await native.fails(['index', book, '--out', tempFolder()], 'no_pages', [/not listed in SUMMARY.md: a.md/]);
  });

  test("a chapter of that name hides nothing, and nor does MkDocs's navigation", async () => {
    const prose = await publish({ 'SUMMARY.md': 'We saw that gears slip, and why.', 'a.md': PUBLIC });
    assert.deepEqual(prose.paths, ['SUMMARY.md', 'a.md']);
    const mkdocs = { 'mkdocs.yml': '', 'docs/SUMMARY.md': '- [A](a.md)', ...filesOf(PUBLIC, 'docs/a.md', 'docs/b.md') };
    assert.deepEqual((await publish(join(tempFolder(mkdocs), 'docs'))).paths, ['a.md', 'b.md']);
  });
});

test('front matter is published only if it finds the page or is named', async () => {
  const keys = 'description: Tides\nlevel: 2\nlevels: walrus\nby: {name: Ada}\nnote: {to: walrus}\nimage: walrus.png';
  const book = { 'a.md': `---\n${keys}\n---\n${PUBLIC}`, 'b.md': `{\n"note": "walrus"\n}\n${PUBLIC}` };
  const { passages, leftOut } = await publish(book, ['--metadata', 'level', '--metadata', 'by']);
  assert.deepEqual(passages[0].metadata, { description: 'Tides', level: '2', 'by.name': 'Ada' });
  assert.deepEqual(leftOut('front matter'), ['levels', 'note']);
});

test('a password hides a notebook and an HTML source too', async () => {
  const locked = '---\nparams:\n  Password: walrus\n---\n';
  const cells = [
    { cell_type: 'raw', source: locked },
    { cell_type: 'markdown', source: PRIVATE },
  ];
  const book = {
    'a.html': `---\nnote: walrus\n---\n${PUBLIC}`,
    'b.html': locked + PRIVATE,
    'c.ipynb': JSON.stringify({ cells, nbformat: 4 }),
  };
  assert.deepEqual((await publish(book, ['--include', '*.ipynb'])).leftOut('password'), ['b.html', 'c.ipynb']);
});

describe('git', () => {
  const git = (folder, ...args) => execFileSync('git', args, { cwd: folder, stdio: 'pipe' });

  forBoth((askbook) => {
    test('rules count from the root of the repository down, and the nearest wins', async () => {
      const root = tempFolder({
        '.gitignore': 'outer.md',
        'repo/.git/info/exclude': 'mine.md\nkept.md',
        'repo/.gitignore': '\ufeff*.local.md\r\n!kept.md\r\n/site/docs/top.md\r\nnotes/\r\n!notes/a.md\r\n',
        'repo/site/docs/sub/.gitignore': '!b.local.md\nhere.md',
        ...filesOf(
          PUBLIC,
          ...['outer', 'kept', 'here', 'sub/top', 'sub/b.local'].map((it) => `repo/site/docs/${it}.md`),
        ),
        ...filesOf(
          PRIVATE,
          ...['mine', 'a.local', 'top', 'notes/a', 'sub/here'].map((it) => `repo/site/docs/${it}.md`),
        ),
      });
      const { paths, leftOut } = await publish(join(root, 'repo/site/docs'), [], { askbook });
      assert.deepEqual(paths, ['here.md', 'kept.md', 'outer.md', 'sub/b.local.md', 'sub/top.md']);
      assert.deepEqual(leftOut('git'), ['a.local.md', 'mine.md', 'notes', 'sub/here.md', 'top.md']);
    });
  });

  for (const version of ['2', '3', '4']) {
    test(`a tracked file is not ignored, in an index of version ${version}`, async () => {
      const tracked = [`build/${'long '.repeat(30)}.md`, 'build/next.md', 'build/é.md'];
      const book = tempFolder({ '.gitignore': 'build/', ...filesOf(PUBLIC, ...tracked), 'build/new.md': PRIVATE });
      git(book, 'init');
      git(book, 'add', '--force', ...(version === '3' ? ['--intent-to-add'] : []), ...tracked);
      git(book, 'update-index', '--index-version', version);
      assert.deepEqual((await publish(book)).paths, tracked);
    });
  }

  test("a further work tree follows its repository's excludes", async () => {
    const root = tempFolder({
      'main/.git/info/exclude': 'mine.md',
      'main/.git/worktrees/next/commondir': '../..\n',
      'next/.git': 'gitdir: ../main/.git/worktrees/next\n',
      'next/a.md': PUBLIC,
      'next/mine.md': PRIVATE,
    });
    assert.deepEqual((await publish(join(root, 'next'))).paths, ['a.md']);
  });

  for (const rule of ['site/', 'site/*', '*.html']) {
    test(`a build's output is read whole, though ${rule} ignores it`, async () => {
      const root = tempFolder({ '.gitignore': `lib/\n${rule}`, 'site/index.html': 'Home.', 'site/lib/a.html': PUBLIC });
      assert.deepEqual((await publish(join(root, 'site'))).paths, ['index.html', 'lib/a.html']);
    });
  }

  test('a folder of generated Markdown is read, but exceptions to a rule are all that it lets through', async () => {
    const root = tempFolder({
      '.gitignore': 'api/*\ndocs/*\n!docs/a.md',
      ...filesOf(PUBLIC, 'api/a.md', 'docs/a.md'),
      'docs/b.md': PRIVATE,
    });
    for (const folder of ['api', 'docs']) assert.deepEqual((await publish(join(root, folder))).paths, ['a.md']);
  });

  test('a glob or a summary brings back only what it names', async () => {
    const notebook = (source) => JSON.stringify({ cells: [{ cell_type: 'markdown', source }], nbformat: 4 });
    const book = {
      '.gitignore': '*.ipynb\napi/\nscratch/\nmade.md\nown.ipynb',
      'book/SUMMARY.md': '- [Made](made.md)',
      ...filesOf(PUBLIC, 'api/a.md', 'book/made.md'),
      'a.ipynb': notebook(PUBLIC),
      ...filesOf(notebook(PRIVATE), 'scratch/a.ipynb', 'own.ipynb'),
    };
    const { paths } = await publish(book, ['--include', '*.ipynb', '--include', 'api/**']);
    assert.deepEqual(paths, ['a.ipynb', 'api/a.md', 'book/made.md']);
  });
});

forBoth((askbook) => {
  test('a link is followed only to what the site holds in the open, unless it is named', async () => {
    const root = tempFolder({
      ...filesOf(PUBLIC, 'site/README.md', 'site/.docs/a.md', 'shared/a.md'),
      ...filesOf(PRIVATE, 'site/.env', 'site/.docs/.drafts/a.md', 'outside/a.md', 'site-private/a.md'),
    });
    const links = {
      'readme.md': '../README.md',
      'alias.md': 'a.md',
      shared: '../../shared',
      'env.md': '../.env',
      'chain.md': 'env.md',
      drafts: '.drafts',
      outside: '../../outside',
      'beside.md': '../../site-private/a.md',
    };
    for (const [name, target] of Object.entries(links)) symlinkSync(target, join(root, 'site/.docs', name));
    const { paths, leftOut } = await publish(join(root, 'site/.docs'), ['--include', 'shared'], { askbook });
    assert.deepEqual(paths, ['a.md', 'alias.md', 'readme.md', 'shared/a.md']);
    assert.deepEqual(leftOut('links'), ['beside.md', 'chain.md', 'drafts', 'env.md', 'outside']);
  });
});

test('nothing around a repository is part of its site', async () => {
  const root = tempFolder({ 'repo/.git/HEAD': '', 'repo/a.md': PUBLIC, 'b.md': PRIVATE });
  symlinkSync('../b.md', join(root, 'repo/b.md'));
  assert.deepEqual((await publish(join(root, 'repo'))).leftOut('links'), ['b.md']);
});

test('an import reads no hidden file, but may leave the site', async () => {
  const partials = ['../../README.md', '../.notes/a.md', './_link.md'];
  const source = [
    ...partials.map((path, n) => `import P${n} from '${path}';`),
    "import env from '!!raw-loader!@site/.env';\n",
    ...partials.map((_, n) => `<P${n} />\n`),
    '<CodeBlock>{env}</CodeBlock>',
  ];
  const root = tempFolder({
    'README.md': PUBLIC,
    'site/docs/a.mdx': source.join('\n'),
    ...filesOf(PRIVATE, 'site/.env', 'site/.notes/a.md'),
  });
  symlinkSync('../.env', join(root, 'site/docs/_link.md'));
  const { passages, stderr } = await publish(join(root, 'site/docs'));
  assert.equal(passages[0].text, PUBLIC);
  assert.equal(stderr.match(/it is hidden/g).length, 3);
});

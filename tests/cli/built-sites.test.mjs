/** Which pages of a built site reach its index. The files have the shapes that each generator writes. */
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { tempFolder } from '../support/books.mjs';
import { caseFolder, forBoth, native } from './commands.mjs';
import { publish } from './published.mjs';

const page = (title, body = `<p>About ${title}.</p>`) => `<!doctype html><main><h1>${title}</h1>${body}</main>`;
const secret = (title) => page(title, '<p>A walrus.</p>');
const OPTS_OUT = '---\naskbook: false\n---\n';

forBoth((askbook) => {
  test('a built page obeys the front matter of its source, wherever it was moved', async () => {
    const project = tempFolder({
      'mkdocs.yml': 'docs_dir: pages\nhook: !!python/name:a.b',
      'pages/index.md': '# Home',
      'pages/Our team/README.md': OPTS_OUT,
      'pages/flat.md': '---\nsearch: false\n---\n',
      'pages/locked.md': 'password: walrus\n\n# Locked',
      'pages/posts/2.md': `${OPTS_OUT}# It's *late*`,
      'pages/unbuilt.md': '---\ndraft: true\n---\n# Home',
      'site/index.html': page('Home'),
      'site/Our team/index.html': secret('Team'),
      'site/flat.html': secret('Flat'),
      'site/flat.md': 'A walrus.',
      'site/locked/index.html': secret('Locked'),
      'site/2024/late/index.html': secret('It’s late'),
    });
    const { paths, leftOut } = await publish(join(project, 'site'), [], { askbook });
    assert.deepEqual([paths, leftOut('password')], [['index.html'], ['locked/index.html']]);
    assert.deepEqual(leftOut('opted out'), ['2024/late/index.html', 'Our team/index.html', 'flat.html', 'flat.md']);
  });
});

test('sources are found from a part of the site and from the working folder, or else the summary says so', async () => {
  const sources = { 'mkdocs.yml': '', 'docs/de/a.md': OPTS_OUT, 'docs/a.md': '' };
  const project = tempFolder({ ...sources, 'site/de/a.html': secret('A'), 'site/de/b.html': page('B') });
  assert.deepEqual((await publish(join(project, 'site/de'))).paths, ['b.html']);
  const elsewhere = { 'index.html': page('Home'), 'de/a.html': secret('A') };
  assert.deepEqual((await publish(elsewhere, [], { cwd: project })).paths, ['index.html']);
  assert.match((await native.index(elsewhere)).stderr, /found no sources/);
});

test("mdBook's copy of a first chapter that opts out is left out too", async () => {
  const book = { 'book/index.html': secret('A'), 'book/a.html': secret('A'), 'book/b.html': page('B') };
  const project = tempFolder({ 'book.toml': '', 'src/a.md': OPTS_OUT, ...book });
  assert.deepEqual((await publish(join(project, 'book'))).paths, ['b.html']);
});

const SEARCH_FILES = {
  Sphinx: { 'searchindex.js': 'Search.setIndex({"docnames":["a b","staff"],"terms":{"titles":0},"titles":["A",""]})' },
  'Sphinx 4': { 'searchindex.js': 'Search.setIndex({docnames:["a b","staff"],titles:["A",""]})' },
  Quarto: { 'search.json': '[{"objectID":"a b.html#top","href":"a b.html#top"}]' },
  MkDocs: { 'search/search_index.json': '{"config":{"indexing":"titles"},"docs":[{"location":"a%20b.html"}]}' },
  VitePress: {
    'assets/staff.md.x.lean.js': String.raw`JSON.parse('{"frontmatter":{"title":"It\'s \\"","search":false},"relativePath":"staff.md"}')`,
  },
};

for (const [generator, files] of Object.entries(SEARCH_FILES)) {
  test(`an opt-out that only the files of ${generator} show is obeyed`, async () => {
    const { paths, leftOut } = await publish({ ...files, 'a b.html': page('A'), 'staff.html': secret('Staff') });
    assert.deepEqual([paths, leftOut('search')], [['a b.html'], ['staff.html']]);
  });
}

test("another program's search.json hides nothing", async () => {
  assert.deepEqual((await publish({ 'search.json': '[{"href":"b.html"}]', 'a.html': page('A') })).paths, ['a.html']);
});

test("what Material's search lacks of a page is left out", async () => {
  const body = `<article class="md-content__inner"><h1>Glazes<a class="headerlink">link</a></h1><p>Dip <b>each</b> pot.</p>
    <div><p>A <em>pot</em> for a walrus <img alt="walrus"></p></div><h2 data-search-exclude>Staff</h2><h3>Walrus</h3>
    <h2>Cooling</h2><ul><li>Wait &amp; see<ul><li>A day</li></ul></li></ul></article>`;
  const docs = [
    { location: '', title: 'Glazes', text: '<p>Dip each pot.</p>' },
    { location: '#walrus', title: 'Walrus' },
    { location: '#cooling', title: 'Cooling', text: '<ul><li>Wait &amp; see<ul><li>A day</li></ul></li></ul>' },
  ];
  const { passages, leftOut } = await publish({
    'index.html': body,
    'search/search_index.json': JSON.stringify({ docs }),
  });
  assert.match(passages.map(({ text }) => text).join('\n'), /Dip each pot\.\s+## Cooling\s+- Wait & see\s+- A day$/);
  assert.deepEqual(leftOut('in part'), ['index.html']);
});

test('once some pages have data-pagefind-body, the others are left out unless they are named', async () => {
  const { paths, leftOut } = await publish(caseFolder('built-opt-out'));
  assert.deepEqual([paths, leftOut('own search')], [['glazes/index.html', 'index.html'], ['staff/index.html']]);
  const { out } = await native.index(caseFolder('built-opt-out'), ['--model=none', '--include=staff/*.html']);
  assert.equal((await native.json(['search', out, 'walrus'])).hits[0].path, 'staff/index.html');
});

test('an encrypted page gives nothing', async () => {
  const { paths, leftOut } = await publish({
    'a.html': page('A'),
    'hexo.html': page('Walrus', '<div id="hexo-blog-encrypt">walrus</div>'),
    'mkdocs.html': page('Walrus', '<div id="mkdocs-encrypted-content">walrus</div>'),
    'static.html': `<html class="staticrypt-html">${secret('Locked')}`,
  });
  assert.deepEqual([paths, leftOut('password')], [['a.html'], ['hexo.html', 'mkdocs.html', 'static.html']]);
});

test('a page that repeats the others is left out and named', async () => {
  const { out, leftOut } = await publish(caseFolder('one-page-copy'));
  const { hits } = await native.json(['search', out, 'dip each pot']);
  assert.deepEqual(
    hits.filter(({ text }) => text.includes('Dip each pot')).map(({ path }) => path),
    ['glazing/index.html'],
  );
  assert.deepEqual(leftOut('copies'), ['all/index.html']);
});

test("an index holds a site's main language or the one that is asked for, and names the others", async () => {
  const main = await publish(caseFolder('mixed-languages'));
  assert.deepEqual(main.paths, ['backups/index.html', 'docker/index.html']);
  assert.match(main.stderr, /"de": de\/docker\/index.html;.*--language de\n.*"nl": nl\/docker\/index.html;/);
  const german = await publish(caseFolder('mixed-languages'), ['--language', 'de-AT']);
  assert.deepEqual([german.paths, german.passages[0].url], [['de/docker/index.html'], '/de/docker/']);
});

test('what a linked style sheet hides is left out, unless a click or some screen shows it', async () => {
  const theme = `@charset "utf-8"; @import url("more.css"); @import 'print.css' print;
    section, .text .note { display: block } .staff, a::-moz-x, .note.old { display: none }
    @layer theme { @media screen { .layered { display: none } } }
    @media print { .screen { display: none } } @media (max-width: 40em) { .wide { display: none } }
    .phone { display: none } @media (max-width: 40em) { .phone { display: block } }
    .tab-pane, .slide, .faq .answer, .fold:not(.show), .no-js .scripted, .modal { display: none }
    .slide.active, input:checked ~ .answer { display: block }`;
  const links = `<link rel="stylesheet" href="../css/theme.css?v=1"><link rel="stylesheet" href="/base/css/own%20rules.css">
    <link rel="stylesheet" href="../css/print.css" media="print"><link rel="stylesheet" href="missing.css">
    <link rel="alternate stylesheet" href="../css/print.css">`;
  const shown = [
    'screen',
    'wide',
    'phone',
    'tab-pane',
    'slide',
    'answer',
    'fold',
    'scripted',
    'modal',
    'note',
    'paper',
  ];
  const hidden = ['staff', 'note old', 'layered', 'imported', 'own'];
  const sections = [...shown, ...hidden].map(
    (name) => `<section class="${name}">A ${hidden.includes(name) ? 'walrus' : name}.</section>`,
  );
  const { passages } = await publish({
    'a/index.html': `<html class="no-js">${links}<main class="text faq">${sections.join('')}</main>`,
    'css/theme.css': theme,
    'css/more.css': '@import "theme.css"; .imported { display: none }',
    'css/own rules.css': '.own{display:none!important}',
    'css/print.css': '.paper { display: none }',
  });
  assert.equal(passages.map(({ text }) => text).join('\n\n'), shown.map((name) => `A ${name}.`).join('\n\n'));
});

/** A book is read as it is written, and what is not read is named. */
import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { tempFolder } from '../support/books.mjs';
import { assertHolds, caseFolder, forBoth, native, read } from './commands.mjs';

test('powers keep their meaning, and a note mark is set apart', async () => {
  const { pages } = await read(caseFolder('superscript'));
  for (const path of ['limits.md', 'limits-html.html']) assertHolds(pages[path], '2^32', '10^6', '10^-3', '25^1 euros');
});

test('struck text is left out', async () => {
  const { pages, all } = await read(caseFolder('struck-text'));
  for (const path of ['upload.md', 'upload-html.html']) assertHolds(pages[path], 'limit is 50 megabytes');
  assert.doesNotMatch(all, /10|deleted/);
});

test('each value stands under its heading', async () => {
  const { pages } = await read(caseFolder('rowspan'));
  for (const path of ['plans.html', 'plans-md.md'])
    assertHolds(pages[path], '| Team | Asia | 25 | 90 |', '| Any trial | Any trial | Any trial | 0 |');
});

test('an OpenAPI page gives its method, path, parameters and status codes', async () => {
  const { all, passages } = await read(caseFolder('openapi'));
  assertHolds(all, 'GET /v2/depots/{depot_id}/parcels', '`max_weight` (query, integer): Leaves out', '429: Slow down');
  assert.doesNotMatch(JSON.stringify(passages), /eJx9/);
});

test("a component's question and explanation are indexed, and its options are called options", async () => {
  const { all } = await read(caseFolder('quiz-props'));
  assertHolds(all, 'Why does boiling water spoil', 'options: It draws out tannins; It cracks', 'make the cup bitter');
});

test('pages that opt out of search are in no file of the index', async () => {
  const { out, pages, stderr } = await read(caseFolder('search-opt-outs'));
  assert.deepEqual(Object.keys(pages), ['glue.md', 'paint.md']);
  assert.deepEqual((await native.json(['search', out, 'walrussix editors'])).hits, []);
  assert.match(stderr, /left out .*headnoindex.mdx/);
});

test('includes are read or named, and so are notebooks and other kinds of file', async () => {
  const { pages, stderr, all } = await read(caseFolder('includes-notebooks'));
  for (const path of ['guide.md', 'mk.md']) assertHolds(pages[path], 'Always unplug the grinder first.');
  assert.match(stderr, /guide.md: line 7: snippets\/run.js was not included: there is no such file; correct the path/);
  assert.match(stderr, /1 .ipynb file \(nb.ipynb\); to read it, add --include '\*.ipynb'/);
  assert.match(stderr, /1 .rst file \(api.rst\); to read it, index the HTML/);
  assert.doesNotMatch(all, /heronfit|--8<--/);
  assertHolds((await read(caseFolder('includes-notebooks'), '--include', '*.ipynb')).pages['nb.ipynb'], 'heronfit');
});

test('an include cannot publish a hidden file, or one outside the project', async () => {
  const folder = tempFolder({
    'key.txt': 'outerword',
    'project/.env': 'hiddenword',
    'project/listing.rs': 'listedword',
    'project/src/a.md': ['../../key.txt', '../.env', 'link.rs', '../listing.rs']
      .map((it) => `{{#include ${it}}}\n`)
      .join(''),
  });
  symlinkSync(join(folder, 'key.txt'), join(folder, 'project/src/link.rs'));
  const { all, stderr } = await read(join(folder, 'project/src'));
  assert.equal(all, 'listedword');
  assert.equal(stderr.match(/is hidden, or lies outside/g).length, 3);
});

test('an anchor has no superscript', async () => {
  assert.equal((await read(caseFolder('anchor-superscript'))).passages[0].url, '/a#area-in-m');
});

test('JSONL values match filters as they look, and NaN costs only its value', async () => {
  const { out, pages } = await read(caseFolder('jsonl-values'));
  assert.deepEqual(Object.keys(pages), ['a', 'b']);
  for (const filter of ['--tag=kitchen', '--metadata=year=2025'])
    assert.equal((await native.json(['search', out, 'kettle', filter])).hits.length, 1, filter);
});

test('a notebook gives its prose, its code and the start of what it printed', async () => {
  const cells = [
    { cell_type: 'markdown', source: ['# Fitting\n', 'Fit a curve.\n', '```\nleft open'] },
    {
      cell_type: 'code',
      source: 'fit(points)',
      outputs: [
        { output_type: 'stream', name: 'stdout', text: ['slope 2\n'] },
        { output_type: 'display_data', data: { 'image/png': 'iVBORw0KGgo', 'text/plain': '<Figure>' } },
      ],
    },
    { cell_type: 'code', source: 'password = 1', metadata: { tags: ['remove-cell'] } },
    { cell_type: 'markdown', source: '{% include more.md %}' },
  ];
  const notebook = JSON.stringify({ cells, metadata: { kernelspec: { language: 'python' } }, nbformat: 4 });
  const { all, stderr } = await read({ 'a.ipynb': notebook, 'b.ipynb': notebook.slice(0, 50) }, '--include', '*.ipynb');
  assert.equal(
    all,
    '# Fitting\n\nFit a curve.\n\n```\nleft open\n```\n\n```python\nfit(points)\n```\n\n```text\nslope 2\n```',
  );
  assert.match(stderr, /a.ipynb: cell 4: .* was not expanded/);
  assert.match(stderr, /b.ipynb: skipped: it is not valid JSON/);
});

test('a huge heading and a tag with very many attributes cost no more than their size', async () => {
  const words = Array.from({ length: 15_000 }, (_, n) => `w${n}`).join(' ');
  const { passages, stderr } = await read({
    'a.md': `Intro.\n\n${words}\n---\n\n${words}`,
    'b.html': `<main>\n<p ${words}>Kept.</p></main>`,
  });
  assert.ok(JSON.stringify(passages).length < 8 * words.length);
  assert.equal(passages.at(-1).text, 'Kept.');
  assert.match(stderr, /a.md: line 3: a heading of over 300 characters/);
  assert.match(stderr, /b.html: line 2: a tag has over 256 attributes/);
});

forBoth((askbook) => {
  test('a base URL that Git Bash has made a path on disk is refused', () => {
    const args = ['index', caseFolder('emoji'), '--out', tempFolder(), '--base-url', 'C:/Program Files/Git/BOOK/'];
    return askbook.fails([...args, '--model', 'none'], 'invalid_option', [/MSYS_NO_PATHCONV/]);
  });
});

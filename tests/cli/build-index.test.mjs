/** `buildIndex`, through which the Docusaurus plugin runs the indexer. */
import assert from 'node:assert/strict';
import { readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { writeAtomically } from '../../scripts/lib/files.mjs';
import { DIST, MODEL, tempFolder } from '../support/books.mjs';
import { native, numberedBook } from './commands.mjs';

const { buildIndex } = await import(pathToFileURL(join(DIST, 'indexer', 'index.js')));

function job(files, options) {
  const siteDir = tempFolder(files);
  const pages = Object.keys(files).filter((path) => !path.startsWith('_'));
  const page = (path) => ({ file: join(siteDir, path), path, url: `/v1/${path.split('.')[0]}` });
  return { pages: pages.map(page), siteDir, outDir: tempFolder(), cacheDir: tempFolder(), model: 'none', ...options };
}

test('it indexes the pages that it is given, and reports warnings and links', async () => {
  const files = {
    'a.mdx': "import B from '@site/_b.md';\n\n## First Part\n\nOpen { brace.\n\n<B />",
    '_b.md': '## Shared {#shared}\n\nShared text.',
    'draft.md': '---\ndraft: true\n---\nSecret',
    'old.md': 'Secret',
  };
  const given = job(files, { exclude: ['old.*'], language: 'en-GB', maintainCase: true });
  Object.assign(given.pages[0], { title: 'Title', chapter: 'Chapter', tags: ['t'], metadata: { version: '1' } });
  const report = await buildIndex(given);
  assert.deepEqual([report.pages, report.language, report.model], [1, 'en', null]);
  assert.match(report.warnings.join(), /^a\.mdx: .*brace/);
  assert.deepEqual(
    report.links.map(({ url }) => url),
    ['/v1/a#First-Part', '/v1/a#shared'],
  );
  const [{ title, chapter, tags, metadata, text }] = await native.passages(given.outDir);
  assert.deepEqual([title, chapter, tags, metadata], ['Title', 'Chapter', ['t'], { version: '1' }]);
  assert.match(text, /Shared text/);
});

test('globs add no ignored file or stray link, but a page that the site builds may be ignored', async () => {
  const given = job({ 'built.md': 'Built.', 'locked.md': '---\npassword: walrus\n---\nWalrus.' });
  const files = {
    '.gitignore': 'built.md\nprivate.txt\nnamed.txt\ngenerated/\n',
    '.env': 'walrus',
    'notes/a.txt': 'Public.',
    'notes/private.txt': 'Walrus.',
    'notes/named.txt': 'Named.',
    'generated/a.txt': 'Generated.',
  };
  for (const [path, text] of Object.entries(files)) writeAtomically(join(given.siteDir, path), text);
  symlinkSync('../.env', join(given.siteDir, 'notes/env.txt'));
  const include = ['notes/**', 'notes/named.txt', 'generated/*.txt'];
  const folders = { contentFolders: [], staticFolders: [], buildFolders: [] };
  const contents = [{ label: 'Walrus', documentId: 'locked.md', children: [] }];
  const extras = { include, posts: [], pages: [], baseUrl: '/', ...folders };
  const { notes } = await buildIndex({ ...given, contents, extras });
  const paths = (await native.passages(given.outDir)).map(({ path }) => path);
  assert.deepEqual(paths, ['built.md', 'generated/a.txt', 'notes/a.txt', 'notes/named.txt']);
  assert.doesNotMatch((await native.run(['inspect', given.outDir, '--outline'])).stdout, /walrus/i);
  assert.match(notes.join('\n'), /password: locked.md;[^]*by git: notes\/private.txt;[^]*site: notes\/env.txt;/);
});

test('it reports progress, can be stopped, and then resumes from the cache', async () => {
  const given = job(numberedBook(4000), { model: MODEL });
  const stop = new AbortController();
  const onProgress = ({ stage, done }) => stage === 'embed' && done === 70 && stop.abort();
  await assert.rejects(buildIndex(given, { signal: stop.signal, onProgress }), { name: 'AbortError' });
  assert.deepEqual(readdirSync(given.outDir), []);

  // The longest passages go first, and these are the first of those.
  const report = await buildIndex({ ...given, pages: given.pages.slice(1000, 1010) });
  assert.deepEqual([report.passages, report.embedded, report.model], [10, 0, 'all-MiniLM-L6-v2']);
});

test('it rejects with a code', async () => {
  await assert.rejects(buildIndex(job({})), { code: 'no_pages' });
  await assert.rejects(buildIndex(job(numberedBook(1), { model: './absent' })), { code: 'model_unreachable' });
  await assert.rejects(buildIndex(job(numberedBook(1), { outdir: 'typo' })), {
    code: 'invalid_option',
    message: /outdir/,
  });
});

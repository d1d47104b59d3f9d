/** The commands that read an index take a published site's address in place of its folder. */
import assert from 'node:assert/strict';
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { extendManifest } from '../mcp/support.mjs';
import { buildIndex, sampleIndex, tempFolder } from '../support/books.mjs';
import { serve } from '../support/server.mjs';
import { BOOK, assertHolds, forBoth, native } from './commands.mjs';

const QUESTION = 'How does a lidar measure distance?';
const fresh = () => ({ env: { ASKBOOK_CACHE_DIR: tempFolder() } });
const cachedFiles = ({ env }) =>
  readdirSync(env.ASKBOOK_CACHE_DIR, { recursive: true }).filter((it) => it.endsWith('.bin'));

async function publish(t, mounts) {
  const site = await serve(mounts);
  t.after(site.close);
  return site;
}

forBoth((command) => {
  test('a site gives what its folder does, and later costs one request or none', async (t) => {
    const [index, options] = [await sampleIndex(), fresh()];
    const site = await publish(t, { '/book/askbook/': index });
    const [address, expected] = [`${site.url}/book`, await native.json(['search', index, QUESTION])];
    assert.equal(expected.retrieval, 'hybrid');
    assert.deepEqual(await command.json(['search', address, QUESTION], options), expected);

    site.reset();
    assertHolds((await command.run(['search', address, QUESTION], options)).stdout, site.url + expected.hits[0].url);
    assert.deepEqual(
      site.requests.map(({ path }) => path),
      ['/book/askbook/manifest.json'],
    );
    site.route(/./, ({ request }) => void request.destroy());
    assert.deepEqual(await command.json(['search', address, QUESTION], options), expected);
  });

  test('ask, eval and inspect take it too, through redirects and compression', async (t) => {
    const site = await publish(t, { '/askbook/': await buildIndex(BOOK) });
    site.route(/^\/askbook\//, ({ file }) => file && { headers: { 'content-encoding': 'gzip' }, body: gzipSync(file) });
    site.route(/^\/moved\//, ({ path }) => ({ status: 301, headers: { location: path.slice('/moved'.length) } }));
    const [address, input] = [
      `${site.url}/moved/`,
      JSON.stringify({ question: QUESTION, gold: [{ path: 'lidar.md' }] }),
    ];
    assertHolds((await command.run(['ask', address, QUESTION])).stdout, 'timing pulses', `${site.url}/lidar`);
    await command.run(['eval', address, '-', '--min-hit', '1'], { input });
    assert.equal((await command.json(['inspect', address])).pages.length, 3);
  });
});

test('a deploy is noticed, its old files are dropped, and a damaged copy is fetched again', async (t) => {
  const [site, options] = [await publish(t, { '/askbook/': await buildIndex(BOOK) }), fresh()];
  await native.run(['inspect', site.url], options);
  const before = cachedFiles(options);
  site.mounts['/askbook/'] = await buildIndex({ 'lidar.md': '# Lidar\n\nThe new lidar spins.' });
  assert.match((await native.run(['search', site.url, 'lidar'], options)).stdout, /The new lidar spins/);
  assert.deepEqual(
    cachedFiles(options).filter((file) => before.includes(file)),
    [],
  );
  for (const file of cachedFiles(options)) writeFileSync(join(options.env.ASKBOOK_CACHE_DIR, file), 'ASKB');
  assert.match((await native.run(['search', site.url, 'lidar'], options)).stdout, /The new lidar spins/);
});

test('the address of a page leads to its own book and version', async (t) => {
  const book = (name, base) => buildIndex({ 'lidar.md': `# Lidar\n\nIt is ${name}.` }, { args: ['--base-url', base] });
  const [root, latest, old] = [await book('root', '/docs/'), await book('new', '/d/'), await book('old', '/d/1.0/')];
  const version = (index, route) => ({ index, version: { docs: 'docs', name: index, label: index, route } });
  for (const index of [latest, old])
    extendManifest(index, { versions: [version('latest', '/d/'), version('old', '/d/1.0/')] });
  const cdn = await publish(t, { '/files/': await book('elsewhere', '/cdn/') });
  const pages = tempFolder({
    'manifest.json': '\ufeff{ "name": "A web app", }',
    'cdn/lidar.html': `<ask-book index="${cdn.url}/files/"></ask-book>`,
    'd/1.0/lidar.html': '<script type=module src=/d/askbook/code.1234abcd/widget.js></script>',
    'other/index.html': '<p>Another project',
  });
  const site = await publish(t, {
    '/': pages,
    '/askbook/': root,
    '/d/askbook/latest/': latest,
    '/d/askbook/old/': old,
  });
  const expected = {
    '/': 'root',
    '/docs/': 'root',
    '/docs/lidar?a=1#b': 'root',
    '/askbook/manifest.json': 'root',
    '/llms.txt': 'root',
    '/docs/lidar.md': 'root',
    '/d': 'new',
    '/d/1.0/llms.txt': 'old',
    '/d/1.0/lidar.md': 'old',
    '/d/1.0/lidar': 'old',
    '/cdn/lidar': 'elsewhere',
  };
  // The second time, the cache says where each led.
  for (const [path, name] of [expected, expected].flatMap(Object.entries)) {
    assertHolds((await native.run(['search', site.url + path, 'lidar'])).stdout, `It is ${name}.`, `   ${site.url}/`);
  }
  await native.fails(['search', `${site.url}/other/`, 'lidar'], 'index_missing', [/has no public Askbook index/]);
  await native.fails(['search', `${site.url}/typo/`, 'lidar'], 'index_missing', [/no such page either/]);
});

test('each way in which a site can fail has its own message, with no password in it', async (t) => {
  const site = await publish(t, { '/askbook/': await buildIndex(BOOK) });
  const address = site.url.replace('//', '//reader:sesame@');
  const failures = [
    [/./, '<!doctype html><p>Any path', 'index_missing', /no public Askbook index/],
    [/./, { status: 500 }, 'index_unreachable', /answered 500/],
    [/./, { status: 302, headers: { location: '/again' } }, 'index_unreachable', /too many redirects/],
    [/askbook\/manifest/, ({ file }) => file.subarray(0, 80), 'index_truncated', /cut short/],
    [/askbook\/manifest/, '{"format":"askbook-index","formatVersion":99}\n', 'index_too_new', /Update askbook/],
    [/catalog/, { status: 404 }, 'index_missing', /catalog-/],
  ];
  for (const [pattern, reply, code, message] of failures) {
    const undo = site.route(pattern, reply);
    assert.doesNotMatch((await native.fails(['search', address, 'lidar'], code, [message], fresh())).stderr, /sesame/);
    undo();
  }
  assert.doesNotMatch((await native.run(['search', address, 'lidar'], fresh())).stdout, /sesame/);
  assert.equal(site.requests.at(-1).headers.authorization, `Basic ${btoa('reader:sesame')}`);
  await native.fails(['search', 'example.org/docs', 'lidar'], 'index_missing', [/starting with https:/]);
});

/** `askbook search`, `eval` and `inspect`. */
import assert from 'node:assert/strict';
import { cpSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { MODEL, tempFolder } from '../support/books.mjs';
import { BOOK, forBoth, jsonLines, native, snapshot, toJsonLines } from './commands.mjs';

const { out: hybrid } = await native.index(BOOK, ['--model', MODEL, '--metadata', 'level']);
const { out: keywords } = await native.index(BOOK);

const LABELLED = toJsonLines([
  { id: 'page', kind: 'easy', question: 'What does a lidar measure?', gold: [{ path: 'lidar.md', text: null }] },
  {
    id: 'text',
    kind: 'easy',
    question: 'gearbox torque',
    gold: [{ path: 'drive/gears.md', text: 'trades the **speed**' }],
  },
  {
    id: 'miss',
    kind: 'hard',
    question: 'lithium battery',
    gold: [{ path: 'drive/battery.md', text: 'words that it lacks' }],
  },
  { id: 'none', question: 'Who painted the Sistine Chapel?', gold: [] },
]);

/** A copy of the hybrid index, with `damage` done to the first file whose name starts with `stem`. */
function damaged(folder, stem, damage) {
  const copy = tempFolder();
  cpSync(hybrid, copy, { recursive: true });
  damage(
    join(
      copy,
      folder,
      readdirSync(join(copy, folder)).find((name) => name.startsWith(stem)),
    ),
  );
  return copy;
}

forBoth((askbook) => {
  test('search finds by meaning, for programs and for people', async () => {
    const question = 'how is the power cell topped up?';
    const { retrieval, hits } = await askbook.json(['search', hybrid, question, '--top-k', '1']);
    const [{ id, path, url, title, section, text, score }] = hits;
    assert.deepEqual(
      [retrieval, hits.length, id, path, url, title, section],
      ['hybrid', 1, 'drive/battery.md:0000', 'drive/battery.md', '/drive/battery', 'Battery', 'Battery'],
    );
    assert.ok(text.includes('A lithium battery') && score > 0 && score <= 1);
    assert.match(
      (await askbook.run(['search', keywords, 'laser'])).stdout,
      /1\. Lidar .*\n +\/lidar\n +.*A lidar measures/,
    );
  });

  test('a batch gives a line for each line, even for a bad one', async () => {
    const good = toJsonLines([
      { id: 1, question: 'laser', other: true },
      { question: 'and cold?', history: ['battery'] },
    ]);
    const results = jsonLines((await askbook.run(['search', keywords, '--batch', '-'], { input: good })).stdout);
    assert.deepEqual(
      results.map(({ id, hits }) => [id, hits[0].path]),
      [
        [1, 'lidar.md'],
        [undefined, 'drive/battery.md'],
      ],
    );

    const file = join(tempFolder({ 'q.jsonl': `\ufeff{"id":"a"}\r\nnonsense\r\n\r\n${good}` }), 'q.jsonl');
    const { stdout } = await askbook.fails(['search', keywords, '--batch', file], 'invalid_question', [
      /q\.jsonl:1: .*"question"/,
    ]);
    assert.deepEqual(
      jsonLines(stdout).map(({ id, error }) => [id, error?.code]),
      [
        ['a', 'invalid_question'],
        [undefined, 'invalid_question'],
        [1, undefined],
        [undefined, undefined],
      ],
    );
  });

  test('eval gives figures and misses, and fails under a threshold', async () => {
    const options = { input: LABELLED };
    const { all, kinds, misses } = await askbook.json(['eval', keywords, '-', '--min-hit', '0.6'], options);
    assert.deepEqual([all.questions, all.hitAt5, all.mrrAt10, all.rightlyRefused], [4, 2 / 3, 2 / 3, 1]);
    assert.deepEqual([kinds.easy.hitAt5, kinds.hard.hitAt5], [1, 0]);
    assert.deepEqual(
      misses.map(({ id, reason }) => [id, reason]),
      [['miss', 'not_found']],
    );
    const { stdout } = await askbook.fails(
      ['eval', keywords, '-', '--min-mrr', '0.7'],
      'threshold_missed',
      [/MRR@10 is 0\.6667/],
      options,
    );
    assert.match(stdout, /miss: not found\n +question: lithium battery[^]*\nall +4 +0\.667/);
  });

  test('a missing or damaged index is a named error', async () => {
    await askbook.fails(['search', tempFolder(), 'laser'], 'index_missing', [/askbook index/]);
    await askbook.fails(
      ['search', damaged('', 'catalog', (file) => writeFileSync(file, 'ASKB')), 'laser'],
      'index_truncated',
    );
  });
});

test('search takes filters, and can leave the encoder out', async () => {
  const paths = async (...flags) =>
    (await native.json(['search', hybrid, 'motor', ...flags])).hits.map(({ path }) => path).sort();
  assert.deepEqual(await paths('--tag', 'drive'), ['drive/gears.md']);
  assert.deepEqual(await paths('--metadata', 'level=easy'), ['drive/gears.md']);
  assert.ok((await paths('--path', 'lidar.md')).every((path) => path === 'lidar.md'));
  assert.equal((await native.json(['search', hybrid, 'motor', '--keyword'])).retrieval, 'keyword');
  assert.equal((await native.json(['search', keywords, '--torque, what is it?'])).hits[0].path, 'drive/gears.md');
  await native.run(['search', hybrid, ' '], { code: 2 });
});

test('without its encoder, search warns and goes on, while eval and inspect fail', async () => {
  const index = damaged('model', 'book', rmSync);
  const { stdout, stderr } = await native.run(['search', index, 'laser', '--json']);
  assert.deepEqual([JSON.parse(stdout).retrieval, JSON.parse(stdout).notice.code], ['keyword', 'index_missing']);
  assert.match(stderr, /warning: searched by keywords alone/);
  await native.fails(['eval', index, '-'], 'index_missing', [/--keyword/], { input: LABELLED });
  await native.fails(['inspect', index], 'index_missing');
});

test('eval points at labels that cannot be right', async () => {
  const run = (line) => ({ input: toJsonLines([line]) });
  const { stderr } = await native.run(
    ['eval', keywords, '-'],
    run({ question: 'laser', gold: [{ path: 'radar.md' }] }),
  );
  assert.match(stderr, /-:1: the index has no page radar\.md/);
  await native.fails(['eval', keywords, '-'], 'invalid_question', [/"gold"/], run({ question: 'laser' }));
  await native.fails(
    ['eval', keywords, '-', '--min-hit', '0'],
    'threshold_missed',
    [],
    run({ question: 'laser', gold: [] }),
  );
});

test('inspect accounts for every page and byte', async () => {
  const { model, dimensions, language, passages, pages, downloads } = await native.json(['inspect', hybrid]);
  assert.deepEqual([model, dimensions, language, passages], ['all-MiniLM-L6-v2', 384, 'en', 3]);
  assert.deepEqual(
    pages.map(({ path }) => path),
    Object.keys(BOOK).sort(),
  );
  const sum = (numbers) => numbers.reduce((a, b) => a + b);
  const sizes = Object.keys(snapshot(hybrid)).map((path) => statSync(join(hybrid, path)).size);
  assert.equal(sum(downloads.map(({ bytes }) => bytes)), sum(sizes));
  assert.match((await native.run(['inspect', hybrid, '--pages'])).stdout, /Pages +3[^]*encoder .* MB[^]*lidar\.md/);
  assert.equal((await native.passages(hybrid)).at(-1).tokenCount, 20);
});

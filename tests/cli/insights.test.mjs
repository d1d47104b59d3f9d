/** `askbook insights`. */
import assert from 'node:assert/strict';
import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { REPORT } from '../proxy/support.mjs';
import { MODEL, ROOT, buildIndex, tempFolder } from '../support/books.mjs';
import { BOOK, forBoth, jsonLines, native, toJsonLines } from './commands.mjs';

const REPORTS = join(ROOT, 'tests/fixtures/reports-v1/reports.jsonl');
const index = await buildIndex(BOOK, { model: MODEL });

const wordings = ({ topics }) => topics.map((topic) => topic.wordings.map(({ question }) => question).sort());
const fromInput = (input, ...flags) => native.json(['insights', '-', ...flags], { input, cwd: tempFolder() });

forBoth((askbook) => {
  test('reports of format 1 become a page, figures, and questions that eval takes', async () => {
    const cwd = tempFolder();
    const flags = ['--index', index, '--site', 'https://book.example/', '--questions', 'asked.jsonl'];
    const found = await askbook.json(['insights', REPORTS, ...flags], { cwd });
    const saved = (name) => readFileSync(join(cwd, name), 'utf8');
    assert.deepEqual(JSON.parse(saved('insights.json')), found);
    assert.deepEqual(
      [found.questions, found.answered, found.ratedUp, found.errors],
      [6, 2, 1, { llm_rate_limited: 1 }],
    );
    const days = found.timeline.periods.map(({ answered, unanswered, failed }) => `${answered}${unanswered}${failed}`);
    assert.deepEqual(days, ['100', '110', '000', '021']);

    const battery = ['How long does the battery last?', 'What is the battery life?'];
    assert.deepEqual(wordings(found.unanswered), [battery, ['Where can I buy a kit?']]);
    const page = { path: 'drive/battery.md', title: 'Battery', url: 'https://book.example/drive/battery' };
    assert.deepEqual([found.unanswered.topics[0].nearest, found.neverCited], [page, [page]]);
    assert.deepEqual(found.ratedDown.topics[0].comments, [{ text: 'It says nothing of fog.', rating: 'down' }]);
    assert.deepEqual(
      found.mostCited.map(({ title, answers }) => title + answers),
      ['Gears1', 'Lidar1'],
    );
    assert.match(saved('insights.html'), /It says nothing of fog/);

    assert.equal(jsonLines(saved('asked.jsonl')).length, 5);
    const { kinds } = await askbook.json(['eval', index, 'asked.jsonl'], { cwd });
    assert.deepEqual([Object.keys(kinds).sort(), kinds.helpful.hitAt5], [['helpful', 'unanswered', 'unhelpful'], 1]);
  });
});

test('a bad line is counted and skipped', async () => {
  const bad = [
    { ...REPORT, version: 2 },
    { ...REPORT, askedAt: 9e15 },
    { ...REPORT, question: ' ' },
    { level: 'info' },
    [7],
  ];
  const input = `{"version":1,"id\n${toJsonLines([...bad, REPORT])}${'['.repeat(50_000)}`;
  const { stdout, stderr } = await native.run(['insights', '-'], { input, cwd: tempFolder() });
  assert.match(stdout, /Read 1 question and skipped 7 bad lines/);
  assert.match(stderr, /-:2: it is in format 2\. Update Askbook/);
});

test("a reader's export counts like reports, and twice is once", async () => {
  const folder = join(ROOT, 'tests/fixtures/history-export-v1');
  const file = join(
    folder,
    readdirSync(folder).find((name) => name.endsWith('.json')),
  );
  const { turns } = JSON.parse(readFileSync(file, 'utf8'));
  const found = await native.json(['insights', file, file], { cwd: tempFolder() });
  assert.deepEqual([found.questions, found.skippedLines, found.neverCited], [turns.length, 0, null]);
  assert.ok(wordings(found.mostAsked).flat().includes(turns[0].question));
});

test('a rating that is taken back takes its comment with it, and a year is counted by the week', async () => {
  const rated = (id, ...changes) => changes.map((change) => ({ ...REPORT, id, ...change }));
  const reports = [
    ...rated('a', { rating: 'down', comment: 'Gone' }, {}),
    ...rated('b', { rating: 'down', comment: 'Kept' }, { rating: 'down' }),
    ...rated('c', { askedAt: REPORT.askedAt - 365 * 86_400_000, question: 'what is BACKLASH' }),
    ...rated('small talk', { question: 'Hello', citations: [] }),
    ...rated('d', { question: 'Backlash, what is that?' }),
  ];
  const { mostAsked, ratedDown, timeline, groupedByMeaning } = await fromInput(toJsonLines(reports));
  assert.deepEqual([ratedDown.count, mostAsked.topics.length, groupedByMeaning], [1, 1, false]);
  assert.deepEqual(mostAsked.topics[0].comments, [{ text: 'Kept', rating: 'down' }]);
  assert.deepEqual(
    [timeline.daysPerPeriod, timeline.periods.length, new Date(timeline.periods[0].start).getUTCDay()],
    [7, 53, 1],
  );
});

test('it writes nothing if there is no question, and never over an input', async () => {
  const cwd = tempFolder({ 'chats.md': '# Chats', 'chats.json': JSON.stringify(REPORT) });
  await native.fails(['insights', 'chats.md'], 'no_reports', [/exported as JSON/], { cwd });
  await native.fails(['insights', 'missing.jsonl'], 'file_unreadable', [], { cwd });
  await native.fails(['insights', 'chats.json', '--out', 'chats.html'], 'invalid_option', [/written over/], { cwd });
  assert.deepEqual(readdirSync(cwd).sort(), ['chats.json', 'chats.md']);
});

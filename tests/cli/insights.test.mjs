/** `askbook insights`. */
import assert from 'node:assert/strict';
import { readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { REPORT } from '../proxy/support.mjs';
import { MODEL, ROOT, buildIndex, tempFolder } from '../support/books.mjs';
import { BOOK, forBoth, jsonLines, native, toJsonLines } from './commands.mjs';

const REPORTS = join(ROOT, 'tests/fixtures/reports-v1/reports.jsonl');
const OUTCOMES = join(ROOT, 'tests/fixtures/reports-v1/outcomes.jsonl');
const DAY = 86_400_000;
const index = await buildIndex(BOOK, { model: MODEL });

const wordings = ({ topics }) => topics.map((topic) => topic.wordings.map(({ question }) => question).sort());
const fromInput = (input, ...flags) => native.json(['insights', '-', ...flags], { input, cwd: tempFolder() });

/** The reports of one question, each of which is `REPORT` with a change. */
const reportsOf = (id, ...changes) => changes.map((change) => ({ ...REPORT, id, ...change }));
/** A question for each change. */
const questions = (changes) => toJsonLines(changes.flatMap((change, id) => reportsOf(`${id}`, change)));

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

  test('each outcome is counted, and every gap is listed', async () => {
    const found = await askbook.json(['insights', OUTCOMES], { cwd: tempFolder() });
    const outcomes = { answered: 3, notCovered: 2, weak: 1, noResults: 1, failed: 1, smallTalk: 1, stopped: 1 };
    assert.deepEqual(found.outcomes, outcomes);
    assert.deepEqual([found.questions, found.answered, found.unanswered.count, found.mostAsked.count], [7, 3, 4, 7]);
    assert.deepEqual(found.errors, { llm_rate_limited: 1, llm_unreachable: 1 });
    const days = found.timeline.periods.map((it) => `${it.answered}${it.unanswered}${it.noResults}${it.failed}`);
    assert.deepEqual(days, ['2000', '0300', '1010', '0001']);
    assert.doesNotMatch(JSON.stringify(found), /Hello|worm gear/);
  });

  test("what a crash leaves costs only its own line, and no other line's letters", async () => {
    const [first, torn, after, last] = ['a', 'b', 'c', 'd'].map((id) =>
      Buffer.from(toJsonLines(reportsOf(id, { question: 'روبوٹ کیا ہے؟' }))),
    );
    const cut = torn.subarray(0, torn.indexOf('ب') + 1);
    const input = Buffer.concat([Buffer.alloc(9), first, cut, Buffer.alloc(4096), after, last]);
    const { stdout, stderr } = await askbook.run(['insights', '-', '--json'], { input, cwd: tempFolder() });
    const { mostAsked, skippedLines } = JSON.parse(stdout);
    assert.deepEqual([mostAsked.topics[0].wordings, skippedLines], [[{ question: 'روبوٹ کیا ہے؟', count: 3 }], 2]);
    assert.match(stderr, /-:2: it holds NUL bytes/);
  });

  test('--questions keeps every line as it is, and adds only new questions', async () => {
    const corrected = [
      '\ufeff{ "id": "q1", "question": "Does a lidar see in fog?", "gold": [] }',
      '',
      '{"question": "where can i buy a KIT", "gold": [{"path": "lidar.md"}], "note": "mine"}',
    ].join('\r\n');
    const cwd = tempFolder({ 'asked.jsonl': corrected });
    const add = async () => {
      const { stderr } = await askbook.run(['insights', REPORTS, '--questions', 'asked.jsonl'], { cwd });
      return [stderr.match(/Added (\d+)/)[1], readFileSync(join(cwd, 'asked.jsonl'), 'utf8')];
    };
    const [added, text] = await add();
    assert.deepEqual([added, text.slice(0, corrected.length + 2)], ['3', `${corrected}\r\n`]);
    const ids = jsonLines(text.slice(corrected.length + 2)).map(({ id }) => id);
    assert.deepEqual(ids.sort(), ['q2', 'q3', 'q4']);
    assert.deepEqual(await add(), ['0', text]);
  });
});

test('a bad line is counted and skipped', async () => {
  const bad = [
    { ...REPORT, version: 2 },
    { ...REPORT, askedAt: 'today' },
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
  const file = join(ROOT, 'tests/fixtures/history-export-v1/history.json');
  const { turns } = JSON.parse(readFileSync(file, 'utf8'));
  const found = await native.json(['insights', file, file], { cwd: tempFolder() });
  const read = Object.values(found.outcomes).reduce((sum, count) => sum + count);
  assert.deepEqual([read, found.skippedLines, found.neverCited], [turns.length, 0, null]);
  assert.ok(wordings(found.mostAsked).flat().includes(turns[0].question));
});

test('the steps of a quiz and the parts of a translation are no questions', async () => {
  const file = join(ROOT, 'tests/fixtures/history-export-v1/with-study.json');
  const { questions, outcomes } = await native.json(['insights', file], { cwd: tempFolder() });
  assert.deepEqual([questions, outcomes.smallTalk], [1, 3]);
});

test('a report with no outcome is judged by its other fields', async () => {
  const uncited = { citations: [], nearest: REPORT.citations[0] };
  for (const [change, outcome] of [
    [{}, 'answered'],
    [uncited, 'weak'],
    [{ ...uncited, rating: 'up' }, 'answered'],
    [{ ...uncited, mode: 'selected_text' }, 'answered'],
    [{ ...uncited, covered: false, rating: 'up' }, 'notCovered'],
    [{ citations: [] }, 'smallTalk'],
    [{ error: 'aborted' }, 'stopped'],
    [{ error: 'interrupted' }, 'stopped'],
    [{ error: 'llm_timeout' }, 'failed'],
  ]) {
    const { outcomes, errors } = await fromInput(questions([change]));
    assert.deepEqual([outcomes[outcome], errors], [1, outcome === 'failed' ? { llm_timeout: 1 } : {}], outcome);
  }
});

test('a rating belongs to one answer, in whichever order the reports come', async () => {
  const down = { rating: 'down', comment: 'Wrong', answer: 'It is play.' };
  const [first, second] = [{ answeredAt: 1 }, { answeredAt: 2 }];
  const firstDown = { ...first, ...down };
  // Each has the reports, then: thumbs down, thumbs up, comments, and sent answers.
  const cases = {
    regenerated: [[firstDown, second], 1, 0, ['down Wrong'], 1],
    'regenerated and liked': [[firstDown, second, { ...second, rating: 'up' }], 1, 1, ['down Wrong'], 1],
    'regenerated and stopped': [[firstDown, { ...second, outcome: 'stopped' }], 1, 0, ['down Wrong'], 1],
    'told apart by duration': [[down, { processingMs: 5 }], 1, 0, ['down Wrong'], 1],
    repeated: [[firstDown, { ...first, rating: 'down' }], 1, 0, ['down Wrong'], 1],
    switched: [[firstDown, { ...first, rating: 'up' }], 0, 1, ['up Wrong'], 0],
    'taken back': [[firstDown, first], 0, 0, [], 0],
    'taken back after an update': [[down, first], 0, 0, [], 0],
  };
  for (const [name, [changes, ...expected]] of Object.entries(cases)) {
    const reports = reportsOf('a', ...changes.map((change, at) => ({ ...change, receivedAt: REPORT.askedAt + at })));
    for (const ordered of [reports, reports.toReversed()]) {
      const { answered, ratedDown, ratedUp, mostAsked } = await fromInput(toJsonLines(ordered));
      const [{ comments, sentAnswers }] = mostAsked.topics;
      const found = [ratedDown.count, ratedUp, comments.map((it) => `${it.rating} ${it.text}`), sentAnswers.length];
      assert.deepEqual([answered, ...found], [1, ...expected], name);
    }
  }
});

test('an error counts though another try answered, and a failed try hides no gap', async () => {
  const failed = { outcome: 'failed', error: 'llm_timeout', answeredAt: 2 };
  const reports = [
    ...reportsOf('a', failed, { answeredAt: 3 }),
    ...reportsOf('b', { outcome: 'weak', answeredAt: 1 }, failed),
  ];
  const { outcomes, errors } = await fromInput(toJsonLines(reports));
  assert.deepEqual([outcomes.answered, outcomes.weak, outcomes.failed, errors], [1, 1, 0, { llm_timeout: 2 }]);
});

test('a wrong clock moves neither the chart nor the dates', async () => {
  const [from, to] = [Date.now() - 2 * DAY, Date.now()];
  const wrong = [0, 5, 9, Date.UTC(2090, 0), to + 365 * DAY, 9e15];
  const found = await fromInput(questions([...wrong, from, to].map((askedAt) => ({ askedAt }))));
  assert.deepEqual([found.questions, found.undated, found.from, found.to], [8, 6, from, to]);
  const days = found.timeline.periods.map(({ answered }) => answered);
  assert.deepEqual([days, found.mostAsked.topics[0].lastAskedAt], [[1, 0, 1], to]);
});

test('a year is counted by the week', async () => {
  const { timeline } = await fromInput(questions([2024, 2025].map((year) => ({ askedAt: Date.UTC(year, 5) }))));
  assert.deepEqual(
    [timeline.daysPerPeriod, timeline.periods.length, new Date(timeline.periods[0].start).getUTCDay()],
    [7, 53, 1],
  );
});

test('--questions refuses any other kind of file, and nothing is written', async () => {
  const cwd = tempFolder();
  const question = '{"question": "Why?", "gold": []}';
  for (const content of [
    '# Notes',
    `[${question}]`,
    `${question}\n{"quest`,
    toJsonLines([REPORT]),
    Buffer.from([255]),
  ]) {
    writeFileSync(join(cwd, 'mine'), content);
    await native.fails(['insights', REPORTS, '--questions', 'mine'], 'invalid_question', [/mine is not a file of/], {
      cwd,
    });
    assert.deepEqual([readdirSync(cwd), readFileSync(join(cwd, 'mine'))], [['mine'], Buffer.from(content)]);
  }
  await native.fails(['insights', REPORTS, '--questions', 'insights.json'], 'invalid_option', [], { cwd });
});

test('it writes nothing if there is no question, and never over an input', async () => {
  const cwd = tempFolder({ 'chats.md': '# Chats', 'chats.json': JSON.stringify(REPORT) });
  await native.fails(['insights', 'chats.md'], 'no_reports', [/exported as JSON/], { cwd });
  await native.fails(['insights', 'missing.jsonl'], 'file_unreadable', [], { cwd });
  await native.fails(['insights', 'chats.json', '--out', 'chats.html'], 'invalid_option', [/written over/], { cwd });
  assert.deepEqual(readdirSync(cwd).sort(), ['chats.json', 'chats.md']);
});

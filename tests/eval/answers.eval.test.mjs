/** Guards the figures in docs/questions.md, and those of the same sets in docs/retrieval.md and docs/answers.md. */
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { describe, test } from 'node:test';
import { openBook } from 'askbook';
import { jsonLines, toJsonLines } from '../cli/commands.mjs';
import { EVAL_SETS, ROOT, askbook, sampleIndex, tempFolder } from '../support/books.mjs';
import { evalIndex } from './indexes.mjs';

const CONVERSATIONS = join(ROOT, 'tests/answers/conversations');

const SEARCH_CEILINGS = { wronglyRefused: 0.03, passageChars: 1000 };
const LEFT_OUT = ['ch08', 'ch11', 'ch13', 'ch15', 'ch16'];

/** Each limit is 0.02 short of the figure reached, or else the target. */
const SETS = [
  {
    book: 'ray-docs',
    questions: 'questions.searched.jsonl',
    floors: { hitAt5: 0.742, mrrAt10: 0.526, inPrompt: 0.854, inPlannedPrompt: 0.95 },
    ceilings: { ...SEARCH_CEILINGS, wronglyDoubted: 0.1 },
  },
  {
    book: 'rust-book',
    questions: 'questions.jsonl',
    floors: { hitAt5: 0.843, mrrAt10: 0.682, inPrompt: 0.915 },
    ceilings: { ...SEARCH_CEILINGS, wronglyDoubted: 0.1 },
  },
  {
    book: 'rust-book',
    questions: 'readers.jsonl',
    floors: {
      hitAt5: 0.622,
      mrrAt10: 0.49,
      inPrompt: 0.727,
      inQuotations: 0.516,
      rightlyRefused: 0.53,
      rightlyDoubted: 0.93,
    },
    ceilings: { ...SEARCH_CEILINGS, quotationChars: 1200 },
  },
  { book: 'rust-book', questions: 'readers.planned.jsonl', flags: ['--keyword'], floors: { inPlannedPrompt: 0.969 } },
  {
    book: 'rust-book',
    questions: join(CONVERSATIONS, 'rust-book.jsonl'),
    floors: { inPrompt: 0.98, inQuotations: 0.786, rightlyDoubted: 0.855 },
  },
  {
    questions: join(CONVERSATIONS, 'sample.jsonl'),
    floors: { inPrompt: 0.98, inQuotations: 0.904, rightlyDoubted: 0.98 },
  },
];

const readLines = (path) => jsonLines(readFileSync(join(EVAL_SETS, path), 'utf8'));

describe('prompts and quotations', { concurrency: 2 }, () => {
  for (const { book, questions, flags = [], floors, ceilings = {} } of SETS) {
    test(`${book ?? 'the sample book'} ${basename(questions)}`, async (t) => {
      const index = await (book ? evalIndex(book) : sampleIndex());
      const { all } = JSON.parse(
        (await askbook(['eval', index, resolve(EVAL_SETS, book ?? '', questions), '--json', ...flags])).stdout,
      );
      t.diagnostic(JSON.stringify(all));
      for (const [name, floor] of Object.entries(floors)) assert.ok(all[name] >= floor, `${name} is ${all[name]}`);
      for (const [name, most] of Object.entries(ceilings)) assert.ok(all[name] <= most, `${name} is ${all[name]}`);
    });
  }
});

/** The share of `questions` whose match is not good. It only searches, since quoting costs ten times as much. */
async function doubted(index, questions) {
  const batch = join(tempFolder({ lines: toJsonLines(questions) }), 'lines');
  const results = jsonLines((await askbook(['search', index, '--batch', batch])).stdout);
  return results.filter(({ match }) => match !== 'good').length / questions.length;
}

test("CLAPNQ's unanswerable questions are doubted, and few of the others", async (t) => {
  const [index, questions] = [await evalIndex('clapnq'), readLines('clapnq/questions.jsonl')];
  const rightly = await doubted(
    index,
    questions.filter(({ gold }) => gold.length === 0),
  );
  const wrongly = await doubted(
    index,
    questions.filter(({ gold }) => gold.length > 0),
  );
  t.diagnostic(`rightly ${rightly}, wrongly ${wrongly}`);
  assert.ok(rightly >= 0.38 && wrongly <= 0.1, `${rightly} and ${wrongly} are doubted`);
});

test('quiz questions on chapters that were left out are doubted', async (t) => {
  const index = await evalIndex('rust-book', { args: LEFT_OUT.flatMap((name) => ['--exclude', `**/${name}*`]) });
  const isLeftOut = ({ gold }) => LEFT_OUT.some((name) => gold[0].path.startsWith(name));
  const share = await doubted(index, readLines('rust-book/questions.jsonl').filter(isLeftOut));
  t.diagnostic(`${share}`);
  assert.ok(share >= 0.39, `only ${share} are`);
});

test('few citations that experts found sound are weak, and most others are', async (t) => {
  const claims = readLines('claims/claims.jsonl');
  let claim, text;
  const book = await openBook({
    retriever: async () => [{ id: 'source', text }],
    llm: () => `${claim} [1].`,
    prompt: { maxContextChars: 100_000 },
  });
  t.after(() => book.close());
  const flagged = { cited: 0, other: 0 };
  for (const line of claims) {
    for (const kind of ['cited', 'other']) {
      [claim, text] = [line.claim, line[kind]];
      flagged[kind] += (await book.ask('Is that so?')).claims.at(-1).weak;
    }
  }
  const [cited, other] = [flagged.cited / claims.length, flagged.other / claims.length];
  t.diagnostic(`cited ${cited.toFixed(3)}, other ${other.toFixed(3)}`);
  assert.ok(cited <= 0.1 && other >= 0.7, `${cited} and ${other} are flagged`);
});

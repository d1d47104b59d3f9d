/** Guards the figures in docs/questions.md and docs/answers.md, through `book.ask`. */
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { describe, test } from 'node:test';
import { openBook } from 'askbook';
import { jsonLines } from '../cli/commands.mjs';
import { EVAL_SETS, ROOT, askbook, sampleIndex } from '../support/books.mjs';
import { evalIndex } from './indexes.mjs';

const CONVERSATIONS = join(ROOT, 'tests/answers/conversations');

/** Each limit is 0.02 short of the figure reached, or else the target. */
const SETS = [
  {
    book: 'ray-docs',
    questions: 'questions.searched.jsonl',
    floors: { inPrompt: 0.848, inPlannedPrompt: 0.95 },
    ceilings: { wronglyDoubted: 0.1 },
  },
  {
    book: 'rust-book',
    questions: 'readers.planned.jsonl',
    floors: { inPrompt: 0.727, inPlannedPrompt: 0.96, inQuotations: 0.517 },
    ceilings: { quotationChars: 1200 },
  },
  {
    book: 'rust-book',
    questions: join(CONVERSATIONS, 'rust-book.jsonl'),
    floors: { inPrompt: 0.96, inQuotations: 0.77 },
  },
  { questions: join(CONVERSATIONS, 'sample.jsonl'), floors: { inQuotations: 0.94, rightlyDoubted: 0.85 } },
];

describe('prompts and quotations', { concurrency: 2 }, () => {
  for (const { book, questions, floors, ceilings = {} } of SETS) {
    test(`${book ?? 'the sample book'} ${basename(questions)}`, async (t) => {
      const index = await (book ? evalIndex(book) : sampleIndex());
      const { all } = JSON.parse(
        (await askbook(['eval', index, resolve(EVAL_SETS, book ?? '', questions), '--json'])).stdout,
      );
      t.diagnostic(JSON.stringify(all));
      for (const [name, floor] of Object.entries(floors)) assert.ok(all[name] >= floor, `${name} is ${all[name]}`);
      for (const [name, most] of Object.entries(ceilings)) assert.ok(all[name] <= most, `${name} is ${all[name]}`);
    });
  }
});

test('few citations that experts found sound are weak, and most others are', async (t) => {
  const claims = jsonLines(readFileSync(join(EVAL_SETS, 'claims/claims.jsonl'), 'utf8'));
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

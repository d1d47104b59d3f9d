/** Guards the figures in docs/questions.md and docs/answers.md, through `book.ask`. */
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { openBook } from 'askbook';
import { jsonLines } from '../cli/commands.mjs';
import { EVAL_SETS, askbook } from '../support/books.mjs';
import { evalIndex } from './indexes.mjs';

/** Each floor is 0.02 under the figure reached. */
const SETS = [
  { book: 'ray-docs', questions: 'questions.planned.jsonl', floors: { inPrompt: 0.841, inPlannedPrompt: 0.881 } },
  {
    book: 'rust-book',
    questions: 'readers.planned.jsonl',
    floors: { inPrompt: 0.727, inPlannedPrompt: 0.98, inQuotations: 0.485 },
  },
];

for (const { book, questions, floors } of SETS) {
  test(`prompts and quotations for ${book} ${questions}`, async (t) => {
    const { stdout } = await askbook(['eval', await evalIndex(book), join(EVAL_SETS, book, questions), '--json']);
    const { all } = JSON.parse(stdout);
    t.diagnostic(JSON.stringify(all));
    for (const [name, floor] of Object.entries(floors)) assert.ok(all[name] >= floor, `${name} is ${all[name]}`);
    if (floors.inQuotations) assert.ok(all.quotationChars <= 1300, `quotations have ${all.quotationChars} characters`);
  });
}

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

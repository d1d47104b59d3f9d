import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { evalIndex } from '../eval/indexes.mjs';
import { EVAL_SETS } from '../support/books.mjs';
import { expectSameHits } from './parity.mjs';
import { test } from './support.mjs';

test('the browser finds the same hits in ray-docs as the command', async ({ page }) => {
  const lines = readFileSync(join(EVAL_SETS, 'ray-docs/questions.jsonl'), 'utf8').trim().split('\n');
  await expectSameHits(
    page,
    await evalIndex('ray-docs'),
    lines.map((line) => JSON.parse(line)),
  );
});

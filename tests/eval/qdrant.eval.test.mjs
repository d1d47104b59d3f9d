/** Guards the figure in docs/qdrant.md. */
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { native } from '../cli/commands.mjs';
import { startQdrant } from '../qdrant/support.mjs';
import { EVAL_SETS } from '../support/books.mjs';
import { evalIndex } from './indexes.mjs';

test('on Ray, Qdrant finds nearly as much as the static index', async (t) => {
  const [qdrant, index] = [await startQdrant(), await evalIndex('ray-docs')];
  t.after(qdrant.stop);
  const [collection, { env }] = [qdrant.newName(), qdrant];
  await native.run(['qdrant', index, '--url', qdrant.url, '--collection', collection], { env });
  const questions = join(EVAL_SETS, 'ray-docs/questions.jsonl');
  const { all } = await native.json(['eval', index, questions, '--qdrant', qdrant.url, '--collection', collection], {
    env,
  });
  t.diagnostic(JSON.stringify(all));
  assert.ok(all.hitAt5 >= 0.715, `hit@5 is ${all.hitAt5}`);
  assert.ok(all.wronglyRefused <= 0.03, `${all.wronglyRefused} of the questions are refused`);
});

/** Guards the figure in docs/qdrant.md. */
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { native } from '../cli/commands.mjs';
import { startQdrant } from '../qdrant/support.mjs';
import { EVAL_SETS } from '../support/books.mjs';
import { evalIndex } from './indexes.mjs';

test("on Ray, Qdrant's hit@5 is within 0.05 of the static index's", async (t) => {
  const [qdrant, index] = [await startQdrant(), await evalIndex('ray-docs')];
  t.after(qdrant.stop);
  const [collection, { env }] = [qdrant.newName(), qdrant];
  await native.run(['qdrant', index, '--url', qdrant.url, '--collection', collection], { env });
  const score = async (...flags) =>
    (await native.json(['eval', index, join(EVAL_SETS, 'ray-docs/questions.jsonl'), ...flags], { env })).all;
  const [own, remote] = await Promise.all([score(), score('--qdrant', qdrant.url, '--collection', collection)]);
  t.diagnostic(JSON.stringify({ own, remote }));
  assert.ok(remote.hitAt5 >= own.hitAt5 - 0.05, `${remote.hitAt5} against ${own.hitAt5}`);
  assert.ok(remote.wronglyRefused <= 0.03, `${remote.wronglyRefused} of the questions are refused`);
});

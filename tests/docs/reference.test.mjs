/** docs/reference.md against the types and the command's help that it is generated from. */
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { REFERENCE, renderReference } from '../../scripts/lib/reference.mjs';
import { LIMIT_NAMES } from '../../dist/proxy/settings.js';

const { page, undescribed } = await renderReference();

test('the reference is up to date', () => {
  const committed = readFileSync(REFERENCE, 'utf8').split(/\r?\n/);
  const lines = page.split('\n');
  const differs = lines.findIndex((line, at) => line !== committed[at]);
  const message = `docs/reference.md is stale from line ${differs + 1 || lines.length}. Run \`npm run reference\`.`;
  assert.ok(differs < 0 && committed.length === lines.length, message);
});

test('every type, option, field and flag has a description', () => assert.deepEqual(undescribed, []));

test("each of the proxy's limits is listed as an option, a variable and a flag", () => {
  for (const name of LIMIT_NAMES) {
    const words = name.replace(/[A-Z]/g, '_$&');
    for (const spelt of [name, words.toUpperCase(), `--${words.replaceAll('_', '-').toLowerCase()}`])
      assert.match(page, new RegExp(`^\\| \`${spelt}\\b`, 'm'));
  }
});

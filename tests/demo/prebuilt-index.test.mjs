import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { listFiles } from '../../scripts/lib/files.mjs';
import { PREBUILT_INDEX } from '../../scripts/lib/paths.mjs';
import { MODEL, SAMPLE_BOOK, buildIndex } from '../support/books.mjs';

const REMEDY = 'prebuilt-index/ is out of date. Run `npm run prebuilt-index` and commit the result.';

const committedFiles = (index) => listFiles(index).filter((path) => !path.startsWith('model/'));

test('prebuilt-index/ is what the indexer makes of the sample book', async () => {
  delete process.env.SOURCE_DATE_EPOCH;
  const fresh = await buildIndex(SAMPLE_BOOK, { model: MODEL });
  assert.deepEqual(committedFiles(PREBUILT_INDEX), committedFiles(fresh), REMEDY);
  for (const path of committedFiles(fresh)) {
    assert.ok(readFileSync(join(PREBUILT_INDEX, path)).equals(readFileSync(join(fresh, path))), `${path}: ${REMEDY}`);
  }
});

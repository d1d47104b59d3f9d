/** Refreshes prebuilt-index/ from the sample book. Run it after changing the book, the chunking or the index format. */
import { rmSync } from 'node:fs';
import { ensureModel } from './lib/model.mjs';
import { ASKBOOK, MODEL, PREBUILT_INDEX, SAMPLE_BOOK } from './lib/paths.mjs';
import { main, run } from './lib/process.mjs';
import { ensureRust } from './lib/toolchain.mjs';

await main(async () => {
  ensureRust();
  await ensureModel();
  run('cargo', ['build', '--package', 'askbook']);
  rmSync(PREBUILT_INDEX, { recursive: true, force: true });
  // An index records its time only if this variable is set, and the committed one must not.
  const env = { ...process.env, SOURCE_DATE_EPOCH: undefined };
  run(ASKBOOK, ['index', SAMPLE_BOOK, '--out', PREBUILT_INDEX, '--model', MODEL], { env });
});

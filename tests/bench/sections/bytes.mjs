/** What readers download. */
import { BUDGETS, bytesPerVector, firstPassages, idlePage, twoVisits } from '../lib/downloads.mjs';
import { RELEASE_DIST } from '../lib/paths.mjs';
import { sample } from '../lib/questions.mjs';
import { atMost, size } from '../lib/report.mjs';

export default async function ({ index, questions }) {
  const texts = sample(questions, 8).map(({ question }) => question);
  const idle = await idlePage(RELEASE_DIST, index);
  atMost('Added to a page on which the reader never asks', idle.bytes, BUDGETS.idlePage, size);
  atMost('Layout shift on that page', idle.layoutShift, 0, String);

  const { first, next } = await twoVisits(RELEASE_DIST, index, texts[0]);
  atMost('Code to open the chat and get an answer', first.code, BUDGETS.code, size);
  const withModel = await twoVisits(RELEASE_DIST, index, texts[0], '/widget-with-model');
  atMost('The same with a model', withModel.first.code, BUDGETS.code, size);
  const most = Math.max(...(await firstPassages(RELEASE_DIST, index, texts)));
  atMost(`Up to the first passages, headless (worst of ${texts.length} questions)`, most, BUDGETS.firstPassages, size);
  atMost(
    `Up to the first hybrid result (${size(first.encoder)} of it the encoder)`,
    first.all,
    BUDGETS.firstHybrid,
    size,
  );
  atMost('The same on the next visit', next.all, 0, size);
  atMost('Stored vector', bytesPerVector(index), BUDGETS.vector, size);
}

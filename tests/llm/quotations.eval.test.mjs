/** How often the answer without a model quotes the sentence that people marked as the answer. */
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { openBook } from 'askbook';
import { EVAL_SETS, buildIndex } from '../support/books.mjs';

/** Four scripts that end their sentences in four ways. */
const FLOORS = { en: 0.93, hi: 0.81, th: 0.72, zh: 0.95 };

/** Leaves out the spacing and escapes that quoting may change. */
const letters = (text) => text.replace(/[^\p{L}\p{N}]/gu, '');

for (const [language, floor] of Object.entries(FLOORS)) {
  test(`quotations answer XQuAD in ${language}`, async (t) => {
    const set = join(EVAL_SETS, `xquad-${language}`);
    const book = await openBook({ index: await buildIndex(join(set, 'docs')) });
    t.after(() => book.close());
    const lines = readFileSync(join(set, 'questions.jsonl'), 'utf8').trim().split('\n');
    let [answered, characters] = [0, 0];
    for (const { question, gold } of lines.map((line) => JSON.parse(line))) {
      const { text } = await book.ask(question, { force: true });
      answered += gold.some((sentence) => letters(text).includes(letters(sentence.text)));
      characters += text.length;
    }
    const share = answered / lines.length;
    t.diagnostic(`${language}: ${share.toFixed(2)}, in ${Math.round(characters / lines.length)} characters on average`);
    assert.ok(share >= floor, `${share} is under ${floor}`);
  });
}

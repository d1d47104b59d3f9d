/** Labelled questions, and how well hits answer them. */
import { readFileSync } from 'node:fs';
import { mean } from './report.mjs';

const SHINGLE = 12;
const HITS_PER_PAGE = 2;

export const parseLines = (text) =>
  text
    .split('\n')
    .filter((line) => line.trim())
    .map((line) => JSON.parse(line));
export const readQuestions = (file) => parseLines(readFileSync(file, 'utf8'));

/** `count` items, evenly spaced. */
export function sample(items, count) {
  const length = Math.min(count, items.length);
  return Array.from({ length }, (_, index) => items[Math.floor((index * items.length) / length)]);
}

const letters = (text) =>
  text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');

/** A hit counts if it is on the labelled page and has half of the labelled text, as in `askbook eval`. */
function answers(hit, gold) {
  if (hit.path !== gold.path || !gold.text) return hit.path === gold.path;
  const [label, passage] = [letters(gold.text), letters(hit.text)];
  const starts = [...Array(Math.max(1, label.length - SHINGLE + 1)).keys()];
  return mean(starts.map((start) => Number(passage.includes(label.slice(start, start + SHINGLE))))) >= 0.5;
}

/** Every system gets the same limit on hits from one page. */
function firstTen(hits) {
  const isAllowed = (hit, place) => hits.slice(0, place).filter(({ path }) => path === hit.path).length < HITS_PER_PAGE;
  return hits.filter(isAllowed).slice(0, 10);
}

/** hit@5 and MRR@10 over the questions that the book answers. `results` has the ranked passages for each. */
export function score(questions, results) {
  const ranks = questions.flatMap(({ gold = [] }, index) => {
    if (gold.length === 0) return [];
    return firstTen(results[index]).findIndex((hit) => gold.some((label) => answers(hit, label))) + 1 || Infinity;
  });
  return { hitAt5: mean(ranks.map((rank) => Number(rank <= 5))), mrr: mean(ranks.map((rank) => 1 / rank)) };
}

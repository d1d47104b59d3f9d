/** Statistics, units, tables, and the list of targets that ends the report. */

export const sum = (values) => values.reduce((total, value) => total + value, 0);
export const mean = (values) => sum(values) / values.length;
export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

const threeDigits = (value) => Number(value.toPrecision(3)).toLocaleString('en', { maximumFractionDigits: 3 });

/** A kB is 1,000 bytes. */
export function size(bytes) {
  if (bytes < 1e3) return `${threeDigits(bytes)} B`;
  return bytes < 1e6 ? `${threeDigits(bytes / 1e3)} kB` : `${threeDigits(bytes / 1e6)} MB`;
}

export const time = (ms) => (ms < 1e3 ? `${threeDigits(ms)} ms` : `${threeDigits(ms / 1e3)} s`);

/** Resolves to how many milliseconds `work` takes. */
export async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Prints rows, each an object whose keys are the headings. */
export function printTable(title, rows) {
  const headings = Object.keys(rows[0]);
  const lines = [headings, headings.map(() => '---'), ...rows.map(Object.values)];
  console.log(`\n## ${title}\n\n${lines.map((cells) => `| ${cells.join(' | ')} |`).join('\n')}`);
}

const targets = [];

/** Records a figure that must not exceed `limit`. */
export function atMost(measure, value, limit, format) {
  targets.push({ measure, figure: format(value), target: `at most ${format(limit)}`, met: value <= limit });
}

/** Records a time that must beat a peer's by `factor`. */
export function faster(measure, ours, peer, theirs, factor) {
  const figure = `${time(ours)}; ${peer} ${time(theirs)}; ${(theirs / ours).toFixed(2)}x`;
  targets.push({ measure, figure, target: `${factor}x as fast`, met: theirs / ours >= factor });
}

export function printTargets() {
  const row = ({ measure, figure, target, met }) => ({
    Measure: measure,
    Measured: figure,
    Target: target,
    Met: met ? 'yes' : 'NO',
  });
  if (targets.length > 0) printTable('Targets', targets.map(row));
}

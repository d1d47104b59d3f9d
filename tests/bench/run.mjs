/** Measures Askbook beside its peers and prints Markdown tables. docs/performance.md explains each section. */
import { existsSync } from 'node:fs';
import { cpus, totalmem } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { ensureModel } from '../../scripts/lib/model.mjs';
import { EVAL_SETS, ROOT } from '../../scripts/lib/paths.mjs';
import { ScriptError, everyStep, main, output, run, runScript, step } from '../../scripts/lib/process.mjs';
import { findChromium } from '../../scripts/lib/browsers.mjs';
import { ensureSystem } from '../../scripts/lib/system-packages.mjs';
import { ensurePackages, ensureRust, npm } from '../../scripts/lib/toolchain.mjs';
import { RELEASE_DIST } from './lib/paths.mjs';
import { printTargets } from './lib/report.mjs';

/** Those that are false run on the first book only. */
const FOR_EACH_BOOK = {
  waits: true,
  quality: true,
  ranking: true,
  bytes: false,
  encoder: false,
  indexing: false,
  lookup: false,
  smoothness: false,
  growth: false,
  network: false,
  scaling: false,
  history: false,
  proxy: false,
  assistants: true,
};

const USAGE = `usage: npm run bench -- [DOCS QUESTIONS.jsonl]... [--only SECTION,...] [--no-build]

Sections: ${Object.keys(FOR_EACH_BOOK).join(', ')}
With no book, it takes rust-book and ray-docs from ${EVAL_SETS}.`;

function readArguments() {
  let parsed;
  try {
    const options = { only: { type: 'string' }, 'no-build': { type: 'boolean' } };
    parsed = parseArgs({ options, allowPositionals: true });
  } catch (error) {
    throw new ScriptError(`${error.message}\n\n${USAGE}`);
  }
  const defaults = ['rust-book', 'ray-docs'].flatMap((name) =>
    ['docs', 'questions.jsonl'].map((path) => join(EVAL_SETS, name, path)),
  );
  // npm runs scripts in the repository, but paths are relative to where it was typed.
  const given = parsed.positionals.map((path) => resolve(process.env.INIT_CWD ?? '.', path));
  const paths = given.length > 0 ? given : defaults;
  const sections = parsed.values.only?.split(',') ?? Object.keys(FOR_EACH_BOOK);
  const [fault] = [
    ...paths.filter((path) => !existsSync(path)).map((path) => `${path} does not exist.`),
    ...sections.filter((name) => !Object.hasOwn(FOR_EACH_BOOK, name)).map((name) => `There is no section "${name}".`),
    ...(paths.length % 2 === 0 ? [] : ['Each docs folder needs a file of questions.']),
  ];
  if (fault) throw new ScriptError(`${fault}\n\n${USAGE}`);
  const pairs = Array.from({ length: paths.length / 2 }, (_, index) => paths.slice(2 * index, 2 * index + 2));
  return { pairs, sections, build: !parsed.values['no-build'] };
}

async function prepare(build) {
  ensurePackages();
  await ensureSystem(['chromium']);
  await ensureModel();
  const folder = join(ROOT, 'tests/bench');
  // Without its install script, onnxruntime-node does not fetch CUDA libraries.
  if (!existsSync(join(folder, 'node_modules'))) npm(['ci', '--prefix', folder, '--ignore-scripts']);
  if (!build) return;
  ensureRust();
  run('cargo', ['build', '--release', '--package', 'askbook']);
  runScript('build', '--out', RELEASE_DIST);
}

await main(async () => {
  const { pairs, sections, build } = readArguments();
  await step('prepare', () => prepare(build));

  // These import the peers, which may only just have been installed.
  const { openBook } = await import('./lib/book.mjs');
  const books = [];
  for (const [docs, questions] of pairs)
    await step(`index ${docs}`, async () => books.push(await openBook(docs, questions)));

  const browser = output(findChromium(), ['--version']);
  const memory = `${Math.round(totalmem() / 2 ** 30)} GB`;
  console.log(`${cpus().length} x ${cpus()[0].model}, ${memory}; ${browser}; Node ${process.version}`);
  const measure = async (name, book) => (await import(`./sections/${name}.mjs`)).default(book);
  const steps = sections.flatMap((name) =>
    books
      .slice(0, FOR_EACH_BOOK[name] ? Infinity : 1)
      .map((book) => [`${name} (${book.name})`, () => measure(name, book)]),
  );
  await everyStep(steps).finally(printTargets);
});

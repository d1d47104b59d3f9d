/** Everything that an author or a reader waits for, through each interface, with no network in between. */
import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { MODEL, tempFolder } from '../../support/books.mjs';
import { ask, launcher } from '../../support/reader.mjs';
import { RELEASE_COMMAND, RELEASE_DIST } from '../lib/paths.mjs';
import { sample } from '../lib/questions.mjs';
import { median, printTable, time, timed } from '../lib/report.mjs';
import { withReader, withSite } from '../lib/site.mjs';

const RUNS = 3;
const COMMANDS = {
  'Native command': [RELEASE_COMMAND],
  'npm command': [process.execPath, join(RELEASE_DIST, 'cli/main.js')],
};

/** The median time of `work` over `inputs`, which it gets one at a time. */
async function typical(inputs, work) {
  const times = [];
  for (const input of inputs) times.push(await timed(() => work(input)));
  return median(times);
}

async function command([program, ...first], { docs, index }, asked) {
  const run = (...args) => promisify(execFile)(program, [...first, ...args], { maxBuffer: 1 << 30 });
  const build = (model) => run('index', docs, '--out', tempFolder(), '--quiet', '--model', model);
  return {
    'index, keywords alone': await typical(Array(RUNS).fill('none'), build),
    'index, every vector cached': await typical(Array(RUNS).fill(MODEL), build),
    search: await typical(asked, (question) => run('search', index, question)),
    ask: await typical(asked, (question) => run('ask', index, question)),
  };
}

async function library({ index, passages }, asked) {
  const { openBook } = await import(pathToFileURL(join(RELEASE_DIST, 'index.js')));
  const longest = passages.reduce((most, passage) => (passage.index > most.index ? passage : most));
  let book;
  const waits = {
    openBook: await timed(async () => (book = await openBook({ index, encoder: 'manual' }))),
    loadEncoder: await timed(() => book.loadEncoder()),
    search: await typical(asked, (question) => book.search(question)),
    ask: await typical(asked, (question) => book.ask(question)),
    'read, the longest page': await timed(() => book.read(longest.path)),
  };
  await book.close();
  return waits;
}

async function widget(visit, site, [first, ...further]) {
  const page = await visit(`${site.url}/widget`);
  const opened = await timed(() =>
    launcher(page)
      .click()
      .then(() => ask(page, first)),
  );
  await site.settled();
  return { 'open and get a first answer': opened, 'a further answer': await typical(further, (it) => ask(page, it)) };
}

async function searchBox(visit, site, [question]) {
  const page = await visit(`${site.url}/widget-with-search`);
  const opened = await timed(async () => {
    await page.keyboard.press('Control+k');
    await page.getByRole('combobox').fill(question.split(' ').slice(-2).join(' '));
    await page.getByRole('group').getByRole('option').first().waitFor();
  });
  return { 'open and get first results': opened };
}

export default async function (book) {
  const asked = sample(book.questions, 7).map(({ question }) => question.slice(0, 500));
  const asNewReader = (work) => withSite(book.mounts, {}, (site) => withReader((visit) => work(visit, site, asked)));
  const rows = [];
  const add = (name, waits) =>
    rows.push(...Object.entries(waits).map(([what, ms]) => ({ Interface: name, Wait: what, Time: time(ms) })));
  for (const [name, line] of Object.entries(COMMANDS)) add(name, await command(line, book, asked));
  add('Library in Node', await library(book, asked));
  add('Widget', await asNewReader(widget));
  add('Search box', await asNewReader(searchBox));
  printTable(`${book.name}, ${book.passages.length} passages: what users wait for`, rows);
}

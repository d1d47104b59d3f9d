/** A first visit on a phone's link and processor: the wait for a field, and for the first passages. */
import { launcher, questionField } from '../../support/reader.mjs';
import { atMost, median, printTable, size, time } from '../lib/report.mjs';
import { withReader, withSite } from '../lib/site.mjs';
import { bytesPerMs, slowLink } from '../lib/slow-link.mjs';

const FAST_4G = { name: 'Fast 4G (9 Mbit/s, 60 ms)', megabits: 9, roundTripMs: 60 };
const SLOW_4G = { name: 'Slow 4G (1.6 Mbit/s, 150 ms)', megabits: 1.6, roundTripMs: 150 };
const CPU_SLOWDOWN = 4;
const TYPING_MS = 5000;
const QUESTIONS = 3;
/** The loader came with the page, and the first passages do without the encoder and the vectors. */
const NEEDED = /^(?!\/dist\/widget\.js|.*\/model\/|.*\/vectors)/;

/** Runs in the page. Notes when the reader clicks, has a field, sends, and gets the answer. */
function noteTimes() {
  // Chromium slows only the main thread, so the engine runs there.
  document.querySelector('ask-book').options = { worker: false };
  const first = (type, isIt = () => true) =>
    new Promise((resolve) => addEventListener(type, (event) => isIt(event) && resolve(event), true));
  const painted = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  const now = () => performance.now();
  window.times = Promise.all([
    first('click').then((event) => event.timeStamp),
    first('click').then(painted).then(now),
    first('keydown', (event) => event.key === 'Enter').then((event) => event.timeStamp),
    first('askbook:answer').then(({ detail: { turn } }) => {
      if (turn.state !== 'completed') throw new Error(turn.error?.message);
      return now();
    }),
  ]);
}

/** Types a word at a time, and ends after `TYPING_MS` however busy the page is. */
async function typeSlowly(page, question) {
  const [words, start] = [question.match(/\S+\s*/g), performance.now()];
  for (const [at, word] of words.entries()) {
    await page.waitForTimeout(Math.max(0, start + (TYPING_MS * (at + 1)) / words.length - performance.now()));
    await page.keyboard.insertText(word);
  }
}

const READERS = {
  atOnce: (page, question) => page.keyboard.insertText(question),
  typing: typeSlowly,
  typingInPanel: (page, question) =>
    page.waitForSelector('ask-book[open]', { state: 'attached' }).then(() => typeSlowly(page, question)),
};

function measure(mounts, link, question, enter) {
  return withSite(mounts, { link: slowLink(link) }, (site) =>
    withReader(async (visit) => {
      const page = await visit(`${site.url}/widget`);
      // A browser that has just been launched keeps the cores busy with work of its own.
      await page.waitForTimeout(2000);
      await page.evaluate(noteTimes);
      const { x, y } = await launcher(page).boundingBox();
      await (await page.context().newCDPSession(page)).send('Emulation.setCPUThrottlingRate', { rate: CPU_SLOWDOWN });
      await page.mouse.click(x + 10, y + 10);
      await enter(page, question);
      if ((await questionField(page).inputValue()) !== question) throw new Error('The field lost what was typed.');
      await page.keyboard.press('Enter');
      const [clicked, field, sent, answered] = await page.evaluate(() => window.times);
      const bytes = site.bytes(NEEDED);
      return { field: field - clicked, fromOpening: answered - clicked, fromSending: answered - sent, bytes };
    }),
  );
}

export default async function ({ mounts, questions }) {
  const rows = [];
  for (const link of [FAST_4G, SLOW_4G]) {
    const runs = { atOnce: [], typing: [], typingInPanel: [] };
    for (const { question } of questions.slice(0, QUESTIONS))
      for (const [reader, enter] of Object.entries(READERS))
        runs[reader].push(await measure(mounts, link, question.slice(0, 500), enter));
    const typical = (reader, figure) => median(runs[reader].map((run) => run[figure]));
    const ratio = median(runs.atOnce.map(({ fromOpening, bytes }) => fromOpening / (bytes / bytesPerMs(link))));
    rows.push({
      Link: link.name,
      'To a field': time(typical('atOnce', 'field')),
      'From opening, asking at once': time(typical('atOnce', 'fromOpening')),
      'Bytes needed': size(typical('atOnce', 'bytes')),
      'Over their time': ratio.toFixed(2),
      'From sending, after typing': time(typical('typing', 'fromSending')),
      'The same, typed once the panel has come': time(typical('typingInPanel', 'fromSending')),
    });
    if (link !== SLOW_4G) continue;
    atMost('Slow 4G, from opening the chat to a field', typical('atOnce', 'field'), 300, time);
    atMost('Slow 4G, from sending after typing in the panel', typical('typingInPanel', 'fromSending'), 1000, time);
    atMost('Slow 4G, asking at once, over the time that the bytes need', ratio, 1.25, (it) => it.toFixed(2));
  }
  printTable(`First passages on a first visit, with a ${CPU_SLOWDOWN} times slower CPU`, rows);
}

/** The wait for the first passages on a phone's link and processor, beside the time that their bytes need. */
import { atMost, median, printTable, size, time } from '../lib/report.mjs';
import { withReader, withSite } from '../lib/site.mjs';
import { bytesPerMs, slowLink } from '../lib/slow-link.mjs';

const FAST_4G = { name: 'Fast 4G (9 Mbit/s, 60 ms)', megabits: 9, roundTripMs: 60 };
const SLOW_4G = { name: 'Slow 4G (1.6 Mbit/s, 150 ms)', megabits: 1.6, roundTripMs: 150 };
const CPU_SLOWDOWN = 4;
const TYPING_MS = 3000;
const QUESTIONS = 3;
/** The loader came with the page, and the first passages do without the encoder and the vectors. */
const NEEDED = /^(?!\/dist\/widget\.js|.*\/model\/|.*\/vectors)/;

/** Times the wait from opening the chat, or from sending if the reader types while the encoder downloads. */
async function firstAnswer([question, typingMs]) {
  const element = document.querySelector('ask-book');
  // Chromium slows only the main thread, so the engine runs there.
  element.options = { worker: false };
  if (typingMs > 0) {
    await element.open();
    await new Promise((resolve) => setTimeout(resolve, typingMs));
  }
  const start = performance.now();
  const turn = await element.ask(question);
  if (turn.state !== 'completed') throw new Error(turn.error?.message);
  return performance.now() - start;
}

function measure(mounts, link, question, typingMs) {
  return withSite(mounts, { link: slowLink(link) }, (site) =>
    withReader(async (visit) => {
      const page = await visit(`${site.url}/widget`);
      // A browser that has just been launched keeps the cores busy with work of its own.
      await page.waitForTimeout(2000);
      const devTools = await page.context().newCDPSession(page);
      await devTools.send('Emulation.setCPUThrottlingRate', { rate: CPU_SLOWDOWN });
      return { ms: await page.evaluate(firstAnswer, [question, typingMs]), bytes: site.bytes(NEEDED) };
    }),
  );
}

export default async function ({ mounts, questions }) {
  const rows = [];
  for (const link of [FAST_4G, SLOW_4G]) {
    const [atOnce, afterTyping] = [[], []];
    for (const { question } of questions.slice(0, QUESTIONS)) {
      atOnce.push(await measure(mounts, link, question.slice(0, 500), 0));
      afterTyping.push(await measure(mounts, link, question.slice(0, 500), TYPING_MS));
    }
    const ratio = median(atOnce.map(({ ms, bytes }) => ms / (bytes / bytesPerMs(link))));
    rows.push({
      Link: link.name,
      'From opening, asking at once': time(median(atOnce.map(({ ms }) => ms))),
      'Bytes needed': size(median(atOnce.map(({ bytes }) => bytes))),
      'Over their time': ratio.toFixed(2),
      'From sending, after typing': time(median(afterTyping.map(({ ms }) => ms))),
    });
    if (link === SLOW_4G)
      atMost('First passages on slow 4G, over the time that their bytes need', ratio, 1.4, (it) => it.toFixed(2));
  }
  printTable(`First passages on a first visit, with a ${CPU_SLOWDOWN} times slower CPU`, rows);
}

/** The wait for the first passages on a phone's link and processor, with and without an encoder to download. */
import { buildIndex } from '../lib/command.mjs';
import { printTable, time } from '../lib/report.mjs';
import { withReader, withSite } from '../lib/site.mjs';
import { slowLink } from '../lib/slow-link.mjs';

const LINKS = {
  'Fast 4G (9 Mbit/s, 60 ms)': { megabits: 9, roundTripMs: 60 },
  'Slow 4G (1.6 Mbit/s, 150 ms)': { megabits: 1.6, roundTripMs: 150 },
};
const CPU_SLOWDOWN = 4;
const TYPING_MS = 3000;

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
      const devTools = await page.context().newCDPSession(page);
      await devTools.send('Emulation.setCPUThrottlingRate', { rate: CPU_SLOWDOWN });
      return time(await page.evaluate(firstAnswer, [question, typingMs]));
    }),
  );
}

export default async function ({ docs, mounts, questions }) {
  const { folder } = await buildIndex(docs, { encoder: ['--model', 'none'] });
  const sites = { 'with encoder': mounts, 'keywords only': { ...mounts, '/askbook/': folder } };
  const question = questions[0].question.slice(0, 500);
  const rows = [];
  for (const [linkName, link] of Object.entries(LINKS)) {
    for (const [siteName, site] of Object.entries(sites)) {
      rows.push({
        Link: linkName,
        Index: siteName,
        'From opening, asking at once': await measure(site, link, question, 0),
        'From sending, after typing': await measure(site, link, question, TYPING_MS),
      });
    }
  }
  printTable(`First passages on a first visit, with a ${CPU_SLOWDOWN} times slower CPU`, rows);
}

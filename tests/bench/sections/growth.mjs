/** What ten times the answer, the chat or the history costs, and how soon Stop is obeyed. */
import { startLlmServer } from '../../support/llm-server.mjs';
import { answerOf } from '../lib/long-answer.mjs';
import { atMost, median, printTable, size, time } from '../lib/report.mjs';
import { ISOLATED, memoryOf, withReader, withSite } from '../lib/site.mjs';
import { conversationOf, fillStore } from '../lib/stores.mjs';

const MOST_GROWTH = 12;
/** These should not grow at all. The margin is for noise. */
const FLAT = { 'Open a chat: until it is usable': 1.2, 'A further question': 1.2 };
const PIECE = /[^]{1,20}/g;

const inTime = (value) => ({ value, text: time(value) });
const inBytes = (value) => ({ value, text: size(value) });

/** The time that the page's thread is busy during `work`. */
async function busyTime(page, work) {
  const devTools = await page.context().newCDPSession(page);
  await devTools.send('Performance.enable');
  const busy = async () =>
    (await devTools.send('Performance.getMetrics')).metrics.find((it) => it.name === 'TaskDuration');
  const before = await busy();
  await work();
  await page.waitForTimeout(300);
  return 1000 * ((await busy()).value - before.value);
}

/** Opens the widget with a model, and has it answer once so that all of its code is there. */
async function widgetWithModel({ visit, site, llm, asked }, worker) {
  const page = await visit(`${site.url}/widget`);
  await page.evaluate(
    async ([options, question]) => {
      const element = Object.assign(document.querySelector('ask-book'), { options });
      window.ask = () => element.ask(question);
      await window.ask();
    },
    [{ llm: { endpoint: llm.endpoint }, planner: false, encoder: 'manual', worker }, asked[0]],
  );
  return page;
}

/** The engine runs on the page's thread, so that its work is counted too. */
async function streaming(setting, characters) {
  const page = await widgetWithModel(setting, false);
  setting.llm.reply({ pieces: answerOf(characters).match(PIECE), delayMs: 1 });
  const ms = await busyTime(page, async () => {
    const length = await page.evaluate(async () => (await window.ask()).text.length);
    if (length < 0.9 * characters) throw new Error(`The answer was cut at ${length} characters.`);
  });
  return { 'Stream an answer': inTime(ms) };
}

/** The model writes as fast as it can, and Stop is pressed when a `share` of that is on screen. */
async function stopping(setting, [characters, share]) {
  const [page, { llm }] = [await widgetWithModel(setting, true), setting];
  llm.reply({ text: answerOf(characters), hold: true });
  const closed = llm.request(llm.requests.length).then((request) => request.closed.then(Date.now));
  const pressedAt = await page.evaluate(async (awaited) => {
    void window.ask();
    const root = document.querySelector('ask-book').shadowRoot;
    const shown = () => root.querySelector('.turn:last-child .prose')?.textContent.length ?? 0;
    while (shown() < awaited) await new Promise((resolve) => setTimeout(resolve, 5));
    const now = Date.now();
    root.querySelector('[aria-label^=Stop]').click();
    return now;
  }, characters * share);
  atMost(
    `From Stop until the request closes, ${100 * share}% into ${size(characters)}`,
    (await closed) - pressedAt,
    300,
    time,
  );
}

async function chat({ visit, site, asked }, length) {
  await (await visit(`${site.url}/blank`)).evaluate(fillStore, { asked, length });
  const page = await visit(`${site.url}/widget`);
  let usable;
  const busy = await busyTime(page, async () => {
    usable = await page.evaluate(async () => {
      const [start, element] = [performance.now(), document.querySelector('ask-book')];
      element.options = { encoder: 'manual' };
      await element.open();
      const has = (selector) => element.shadowRoot.querySelector(selector);
      while (!has('.turn') || has('.banners progress')) await new Promise((resolve) => setTimeout(resolve, 10));
      return performance.now() - start;
    });
  });
  const scrolling = await busyTime(page, () =>
    page.evaluate(async (length) => {
      const root = document.querySelector('ask-book').shadowRoot;
      while (root.querySelector('.log').children.length < length) {
        root.querySelector('.scroller').scrollTop = 0;
        await new Promise((resolve) => setTimeout(resolve, 100));
      }
    }, length),
  );
  return {
    'Open a chat: until it is usable': inTime(usable),
    'Open a chat: main thread': inTime(busy),
    'Open a chat and scroll to its start: main thread': inTime(busy + scrolling),
  };
}

async function question({ visit, site, asked }, length) {
  const page = await visit(`${site.url}/blank`);
  const [sessionId] = await page.evaluate(fillStore, { asked, length });
  const times = await page.evaluate(
    async ([questions, sessionId]) => {
      const book = await (await import('/dist/index.js')).openBook({ index: '/askbook/', encoder: 'manual' });
      const times = [];
      for (const question of questions) {
        const start = performance.now();
        await book.ask(question, { sessionId });
        times.push(performance.now() - start);
      }
      return times;
    },
    [asked.slice(0, 21), sessionId],
  );
  return { 'A further question': inTime(median(times)) };
}

async function exporting({ visit, site, asked }, sessions) {
  await (await visit(`${site.url}/blank`)).evaluate(fillStore, { asked, sessions });
  const page = await visit(`${site.url}/blank`);
  await page.evaluate(async () => {
    window.book = await (await import('/dist/index.js')).openBook({ index: '/askbook/', worker: false });
  });
  const before = await memoryOf(page);
  const [ms, length] = await page.evaluate(async () => {
    const start = performance.now();
    window.file = await window.book.sessions.export();
    return [performance.now() - start, window.file.length];
  });
  const memory = (await memoryOf(page)) - before;
  return { 'Export: the file': inBytes(length), 'Export: time': inTime(ms), 'Export: more memory': inBytes(memory) };
}

export default async function ({ mounts, questions }) {
  const llm = await startLlmServer();
  const asNewReader = (measure, amount) =>
    withSite(mounts, { headers: ISOLATED }, (site) =>
      withReader((visit) => measure({ visit, site, llm, asked: conversationOf(questions) }, amount)),
    );
  const rows = [];
  async function compare(measure, amount, unit) {
    const [small, large] = [await asNewReader(measure, amount), await asNewReader(measure, 10 * amount)];
    for (const [name, { value, text }] of Object.entries(small)) {
      const growth = large[name].value / value;
      rows.push({ Measure: name, At: `${amount} ${unit}`, Cost: text, 'At ten times that': large[name].text });
      atMost(`${name}, at ten times the size`, growth, FLAT[name] ?? MOST_GROWTH, (it) => `${it.toFixed(1)}x`);
    }
  }
  try {
    await compare(streaming, 20_000, 'characters');
    for (const characters of [20_000, 200_000])
      for (const share of [0.1, 0.6]) await asNewReader(stopping, [characters, share]);
    await compare(chat, 50, 'turns');
    await compare(question, 100, 'turns');
    await compare(exporting, 20, 'chats of 50 turns');
  } finally {
    await llm.close();
  }
  printTable('Ten times the job', rows);
}

/** The main flow in WebKit, the engine of Safari. */
import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { sharedIndex } from '../support/books.mjs';
import { startLlmServer } from '../support/llm-server.mjs';
import { startWebKit } from '../support/webkit.mjs';
import { BOOK, highlightedSentence, inWidget, selectText, startSite } from './site.mjs';

const SENTENCE = 'A lidar measures distance by timing a pulse of laser light.';
const ENTER = '\uE007';
/** WebKit cuts the answer when the reload starts, and the old page lives on until the new one arrives. */
const PAGE_DELAYS_MS = [0, 0, 100, 500, 2500];

let llm, site, browser;
before(async () => {
  llm = await startLlmServer();
  site = Object.assign(await startSite(llm), { hasSearch: true });
  site.mounts['/askbook/'] = await sharedIndex(BOOK);
  browser = await startWebKit();
});
after(() => Promise.all([browser?.close(), site?.close(), llm?.close()]));

const shown = (selector, text = '') => browser.waitFor(inWidget, selector, text);
const click = async (selector, text) => browser.click(await shown(selector, text));

async function askAndHold(question, start) {
  llm.reply({ pieces: [start], hold: true });
  await shown('[aria-label=Send]');
  await browser.type(await shown('textarea'), question + ENTER);
  await shown('.prose', start);
}

test('ask, cite, reload, select and search', { timeout: 240_000 }, async () => {
  await browser.goto(`${site.url}/gears`);
  await click('button', 'Ask the book');
  await askAndHold('How does a lidar measure distance?', SENTENCE.slice(0, -1));
  llm.release(' [1].', ' So $d = \\frac{ct}{2}$.');
  await shown('math mfrac');
  await shown('[aria-label=Regenerate]');

  await browser.reload();
  await click('button', 'Ask the book');
  await click('[aria-label^="Source 1:"]');
  await shown('.passage mark', SENTENCE);
  await click('button', 'Open in book');
  assert.equal(await browser.waitFor(highlightedSentence), SENTENCE);

  await browser.goto(`${site.url}/sensors`);
  await browser.evaluate(selectText, ['An encoder counts the turns of a shaft.']);
  await click('button', 'Ask about this');
  llm.reply({ text: 'It counts turns [1].' });
  await click('button', 'Explain');
  await shown('[aria-label="Source 1: Your selection"]');

  await click('button', 'Search the book');
  await browser.type(await shown('[role=combobox]'), 'grea');
  await shown('[role=combobox]:not([data-waiting])');
  await click('[role=option]', 'Grease keeps the teeth');
  assert.match(await browser.waitFor(highlightedSentence), /^Grease keeps the teeth/);
});

test('an answer that a reload cuts is stored as interrupted', { timeout: 600_000 }, async () => {
  await browser.goto(`${site.url}/gears`);
  await click('button', 'Ask the book');
  const page = await (await fetch(`${site.url}/gears`)).text();
  for (const delay of PAGE_DELAYS_MS) {
    site.route('/gears', () => sleep(delay, page));
    await click('[aria-label="New chat"]');
    await askAndHold('What is backlash?', 'It is play');
    await browser.reload();
    await click('button', 'Ask the book');
    const outcome = await browser.evaluate((message) => message.textContent, await shown('.outcome .message'));
    assert.match(outcome, /This answer was interrupted/);
  }
});

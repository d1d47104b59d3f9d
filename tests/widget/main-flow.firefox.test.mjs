/** The main flow in the system's Firefox, which Playwright cannot drive, so Puppeteer does over WebDriver BiDi. */
import assert from 'node:assert/strict';
import { test } from 'node:test';
import puppeteer from 'puppeteer-core';
import { findFirefox } from '../../scripts/lib/browsers.mjs';
import { startLlmServer } from '../support/llm-server.mjs';
import { highlightedSentence, inWidget, startSite } from './site.mjs';

const SENTENCE = 'A lidar measures distance by timing a pulse of laser light.';

test('ask, cite, reload and select in Firefox', { timeout: 240_000 }, async (t) => {
  const executablePath = findFirefox();
  assert.ok(executablePath, 'Firefox is missing. Install it, or set FIREFOX_BIN.');
  const llm = await startLlmServer();
  t.after(() => llm.close());
  const site = await startSite(llm);
  t.after(() => site.close());
  const defaultViewport = { width: 1280, height: 800 };
  const browser = await puppeteer.launch({ browser: 'firefox', executablePath, defaultViewport, timeout: 120_000 });
  t.after(() => browser.close());
  const page = await browser.newPage();
  page.setDefaultTimeout(60_000);
  const errors = [];
  page.on('pageerror', (error) => errors.push(error.message));

  const shown = (selector, text = '') => page.waitForFunction(inWidget, { polling: 100 }, selector, text);
  const click = async (selector, text) => (await shown(selector, text)).click();

  await page.goto(`${site.url}/gears`);
  await click('button', 'Ask the book');
  await shown('textarea:focus');
  llm.reply({ pieces: [SENTENCE.slice(0, -1)], hold: true });
  await page.keyboard.type('How does a lidar measure distance?');
  await page.keyboard.press('Enter');
  await shown('.prose', 'laser light');
  llm.release(' [1].', ' So $d = \\frac{ct}{2}$.');
  await shown('[aria-label=Regenerate]');
  await shown('math mfrac');

  await page.reload();
  await click('button', 'Ask the book');
  await click('[aria-label^="Source 1:"]');
  await shown('.passage mark', SENTENCE);
  await Promise.all([page.waitForNavigation(), click('button', 'Open in book')]);
  const highlight = await page.waitForFunction(highlightedSentence, { polling: 100 });
  assert.equal(await highlight.jsonValue(), SENTENCE);
  await shown('[role=log]', 'How does a lidar measure distance?');

  await page.goto(`${site.url}/sensors`);
  await page.click('main > p', { count: 3 });
  await click('button', 'Ask about this');
  await shown('.quotes', 'An encoder counts the turns of a shaft.');
  llm.reply({ text: 'It counts turns [1].' });
  await click('button', 'Explain');
  await shown('[aria-label="Source 1: Your selection"]');
  assert.match(JSON.stringify(llm.requests[1].body.messages), /An encoder counts the turns of a shaft\./);
  assert.deepEqual(errors, []);
});

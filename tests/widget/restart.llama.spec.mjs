/** The main job with nothing scripted: the sample book, a real model, and a browser that is restarted. */
import { chromium } from '@playwright/test';
import { chromiumOptions } from '../../scripts/lib/browsers.mjs';
import { sampleIndex, tempFolder } from '../support/books.mjs';
import { startLlama } from '../support/llama.mjs';
import { ask, badge, expect, log, openChat, passage, test } from './harness.mjs';
import { startSite } from './site.mjs';

test('a streamed answer from llama.cpp and its passage survive a restart', async () => {
  const llama = await startLlama('chat', { apiKey: null });
  const site = await startSite({ endpoint: llama.endpoint, origin: new URL(llama.endpoint).origin });
  site.mounts['/askbook/'] = await sampleIndex();
  site.attributes.model = llama.model;
  const profile = tempFolder();

  /** Starts the browser, does `first`, and resolves to the answer and its passage as they are shown. */
  async function visit(first) {
    const browser = await chromium.launchPersistentContext(profile, chromiumOptions());
    try {
      const page = await browser.newPage();
      await page.goto(`${site.url}/gears`);
      await openChat(page);
      await first?.(page);
      await badge(page).click();
      await expect(passage(page)).toContainText('Unchanged in the book');
      return { answer: await log(page).locator('.answer').textContent(), passage: await passage(page).textContent() };
    } finally {
      await browser.close();
    }
  }

  try {
    const before = await visit(async (page) => {
      await log(page).evaluate((element) => {
        window.drafts = new Set();
        const note = () => window.drafts.add(element.querySelector('.prose')?.textContent || '');
        new MutationObserver(note).observe(element, { subtree: true, childList: true, characterData: true });
      });
      const turn = await ask(page, 'What is integral windup?');
      expect(turn).toMatchObject({ state: 'completed', kind: 'generated', model: llama.model });
      expect(await page.evaluate(() => window.drafts.size)).toBeGreaterThan(2);
    });
    expect(before.passage).toContain('Integral windup happens when the actuator saturates');
    await llama.close();
    expect(await visit()).toEqual(before);
  } finally {
    await Promise.all([site.close(), llama.close()]);
  }
});

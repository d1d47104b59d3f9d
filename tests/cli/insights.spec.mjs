/** The page that `askbook insights` writes, as its author opens it. */
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import AxeBuilder from '@axe-core/playwright';
import { expect, test } from '@playwright/test';
import { REPORT } from '../proxy/support.mjs';
import { tempFolder } from '../support/books.mjs';
import { native, toJsonLines } from './commands.mjs';

test("readers' text stays text, and the page needs nothing else", async ({ page }) => {
  const markup = `"'></style></bdi><script>document.title = 1</script><a href="https://a.example"><img src=x>`;
  const passage = { id: markup, documentId: markup, title: markup, section: markup };
  const fields = {
    question: markup,
    comment: markup,
    page: markup,
    error: markup,
    nearest: passage,
    citations: [passage],
  };
  const reports = [
    { ...REPORT, ...fields, rating: 'down' },
    { ...REPORT, id: 'long', question: 'x'.repeat(2000), covered: false },
  ];
  const cwd = tempFolder();
  await native.run(['insights', '-'], { input: toJsonLines(reports), cwd });

  const requests = [];
  page.on('request', (request) => requests.push(request.url()));
  await page.setViewportSize({ width: 375, height: 740 });
  await page.goto(pathToFileURL(join(cwd, 'insights.html')).href);
  await expect(page.getByRole('region', { name: 'Rated unhelpful' }).getByText(markup, { exact: true })).toHaveCount(4);
  await expect(page.locator('script, img, a')).toHaveCount(0);
  expect(requests).toHaveLength(1);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);
  for (const colorScheme of ['light', 'dark']) {
    await page.emulateMedia({ colorScheme });
    expect((await new AxeBuilder({ page }).withTags(['wcag2a', 'wcag2aa']).analyze()).violations).toEqual([]);
  }
});

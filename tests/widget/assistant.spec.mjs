/** "Copy as Markdown", and the screen that says how to connect an assistant. */
import AxeBuilder from '@axe-core/playwright';
import { DIST, buildIndex, tempFolder } from '../support/books.mjs';
import { serve } from '../support/server.mjs';
import { button, choose, clipboard, expect, openChat, panel, test, visit } from './harness.mjs';

const html = (title, body) => `<!doctype html><html lang="en"><head><meta charset="utf-8"><title>${title}</title>
  <script type="module" src="/dist/widget.js"></script></head>
  <main><h1>${title}</h1>${body}</main><ask-book index="/askbook/"></ask-book>`;

test('a site that wrote its pages as Markdown offers them, and its addresses', async ({ page }) => {
  const root = tempFolder({
    'gears.html': html('Gears', '<p>Gears trade speed for <a href="torque.html">torque</a>, <code>[a](/b)</code>.'),
    'torque.html': html('Torque', '<p>Torque turns things.'),
    'private.html': html('Private', '<meta name="askbook" content="false"><p>Not for assistants.'),
  });
  await buildIndex(root, { out: `${root}/askbook`, args: ['--llms'] });
  const site = await serve({ '/': root, '/dist/': DIST });
  try {
    await visit(page, `${site.url}/gears.html`);
    await openChat(page);
    await choose(page, 'Copy as Markdown');
    await expect(panel(page).getByText('Copied').first()).toBeVisible();
    expect(await clipboard(page)).toBe(
      `# Gears\n\nSource: ${site.url}/gears.html\n\nGears trade speed for [torque](${site.url}/torque.html), \`[a](/b)\`.\n`,
    );

    // A router moves on, and leaves the first page's link in the document.
    await page.evaluate(() => history.pushState(null, '', '/torque.html'));
    await choose(page, 'Copy as Markdown');
    await expect.poll(() => clipboard(page)).toContain('Torque turns things.');
    await page.evaluate(() => history.pushState(null, '', '/private.html'));
    await choose(page, 'Copy as Markdown');
    await expect(panel(page).getByRole('alert')).toContainText('This page could not be copied.');

    await choose(page, 'Connect an assistant');
    const texts = panel(page).getByRole('code');
    await expect(texts).toHaveText([`${site.url}/llms.txt`, `npx --no askbook mcp ${site.url}/askbook/`]);
    await expect(button(panel(page), 'Copy').first()).toBeFocused();
    expect((await new AxeBuilder({ page }).include('ask-book').analyze()).violations).toEqual([]);
    await page.locator('ask-book').evaluate((it) => it.setAttribute('mcp', 'https://ask.example.org/mcp'));
    await expect(texts).toHaveText(['https://ask.example.org/mcp', `${site.url}/llms.txt`]);
    await button(panel(page).getByRole('group', { name: /as a connector/ }), 'Copy').click();
    await expect.poll(() => clipboard(page)).toBe('https://ask.example.org/mcp');
    await page.keyboard.press('Escape');
    await expect(button(panel(page), 'More')).toBeFocused();
  } finally {
    await site.close();
  }
});

test('any other site offers neither', async ({ chat }) => {
  await expect(chat.locator('[part=suggestion]').first()).toBeVisible();
  await button(panel(chat), 'More').click();
  await expect(button(panel(chat), 'Settings')).toBeVisible();
  await expect(panel(chat).getByRole('button', { name: /Markdown|assistant/ })).toHaveCount(0);
});

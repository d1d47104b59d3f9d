/** Landing on a plain site: among tabs and tables, and after a deploy. */
import { buildIndex } from '../support/books.mjs';
import { ask, badge, button, expect, log, openChat, passage, test, visit } from './harness.mjs';
import { GUIDE, SECTIONS, checkLandings } from './landings.mjs';
import { highlightedSentence } from './site.mjs';

const tag = (name, content, attributes = '') => `<${name} ${attributes}>${[content].flat().join('')}</${name}>`;

function htmlOf(block) {
  if (typeof block === 'string') return tag('p', block.replace(/`(.*?)`/g, '<code>$1</code>'));
  if (block.code) return tag('pre', block.code);
  if (block.rows)
    return tag(
      'table',
      block.rows.map((row, at) =>
        tag(
          'tr',
          row.map((cell) => tag(at ? 'td' : 'th', cell)),
        ),
      ),
    );
  const tabs = block.tabs.map(([label], at) => tag('li', label, `role="tab" aria-selected="${!at}"`));
  const panels = block.tabs.map(([, blocks]) => blocks.map(htmlOf));
  const drawn = panels.map((html, at) => tag('div', html, `role="tabpanel" ${at ? 'hidden' : ''}`));
  const undrawn = panels.map((html) => tag('template', html));
  return tag('div', [tag('ul', tabs, 'role="tablist"'), tag('div', block.lazy ? [drawn[0], ...undrawn] : drawn)]);
}

/** Runs in the page: its tabs, of which a lazy group has one panel that is filled anew. */
function workTabs() {
  addEventListener('click', ({ target }) => {
    if (target.role !== 'tab') return;
    const [tabs, body] = [[...target.parentNode.children], target.parentNode.nextSibling];
    const template = body.querySelectorAll('template')[tabs.indexOf(target)];
    if (template) body.firstChild.replaceChildren(template.content.cloneNode(true));
    tabs.forEach((tab, at) => {
      tab.ariaSelected = tab === target;
      if (!template) body.children[at].hidden = tab !== target;
    });
  });
}

function servePage(site, path, content, attributes = 'index="/askbook/"') {
  return site.route(
    path,
    `<!doctype html><html lang="en"><meta charset="utf-8"><title>Machines</title><link rel="stylesheet" href="/site.css">
    <script>(${workTabs})()</script><script type="module" src="/dist/widget-with-search.js"></script>
    <ask-book-search></ask-book-search><main>${content}</main>
    <ask-book endpoint="${site.attributes.endpoint}" model="scripted" ${attributes}></ask-book>`,
  );
}

test('a landing opens the tab of its passage, and marks no other text', async ({ page, site, llm }) => {
  const section = ([heading, blocks]) =>
    tag('h2', heading, `id="${heading.toLowerCase()}"`) + blocks.map(htmlOf).join('');
  servePage(site, '/guide', tag('h1', 'Guide') + Object.entries(SECTIONS).map(section).join(''));
  site.mounts['/askbook/'] = await buildIndex({ 'guide.mdx': GUIDE });
  await visit(page, `${site.url}/guide`);
  await openChat(page);
  await checkLandings(page, llm);
});

const OIL = 'Oil the chain after every ride in the rain.';
const QUESTION = 'When is the chain oiled?';

test('after a deploy, a card that is open leads to the page as it is now', async ({ page, site, llm }) => {
  const deploy = async (name) => {
    servePage(site, `/${name}`, tag('p', OIL));
    site.mounts['/askbook/'] = await buildIndex({ [`${name}.md`]: `# Care\n\n${OIL}` });
  };
  await deploy('chains');
  servePage(site, '/care', tag('p', 'Nothing is said here yet.'));
  await visit(page, `${site.url}/care`);
  await openChat(page);
  llm.reply({ text: `${OIL} [1]` });
  await ask(page, QUESTION);

  // The page on screen is the first to get the passage, and then a new one.
  for (const name of ['care', 'upkeep']) {
    await badge(page).click();
    await expect(passage(page).locator('.freshness')).not.toBeEmpty();
    await deploy(name);
    await button(page, 'Open in book').click();
    await expect(page).toHaveURL(`${site.url}/${name}`);
    await expect.poll(() => page.evaluate(highlightedSentence).catch(String)).toBe(OIL);
    await expect(log(page)).toContainText(QUESTION);
  }
});

test('a slow router gets its full time, however soon one landing follows another', async ({ page, site, llm }) => {
  const WAX = 'Wax the chain once a month in a dry summer.';
  servePage(site, '/oil', tag('p', OIL));
  servePage(site, '/wax', tag('p', WAX));
  site.mounts['/askbook/'] = await buildIndex({ 'oil.md': `# Oil\n\n${OIL}`, 'wax.md': `# Wax\n\n${WAX}` });
  await page.clock.install();
  // The clock's timer ids overflow the 32 bits that Rust keeps, so it could cancel none.
  await page.addInitScript(() => {
    const [ids, set, clear] = [[], setTimeout, clearTimeout];
    window.setTimeout = (...args) => ids.push(set(...args));
    window.clearTimeout = (id) => clear(ids[id - 1]);
  });
  await visit(page, `${site.url}/oil`);
  await openChat(page);
  llm.reply({ text: `${OIL} [1][2] ${WAX} [1][2]` });
  await ask(page, 'When is the chain oiled in the rain, or waxed?');
  await page.evaluate(() =>
    addEventListener('askbook:navigate', (event) => {
      event.preventDefault();
      history.pushState(null, '', event.detail.url);
    }),
  );
  const requested = [];
  page.on('request', (request) => requested.push(new URL(request.url()).pathname));

  await page.clock.pauseAt(Date.now() + 60_000);
  for (const name of ['Oil', 'Wax']) {
    await button(page, new RegExp(`^\\d ${name}`)).click();
    await button(page, 'Open in book').click();
    await expect(page).toHaveURL(`${site.url}/${name.toLowerCase()}`);
    await page.clock.runFor(1000);
  }
  await page.locator('main').evaluate((main, text) => (main.textContent = text), WAX);
  await page.clock.resume();
  await expect.poll(() => page.evaluate(highlightedSentence).catch(String)).toBe(WAX);
  expect(requested).not.toContain('/wax');
});

test('a passage that was corrected is shown as corrected, even in a tab from before', async ({ page, site, llm }) => {
  const deploy = async (text) => {
    servePage(site, '/care', tag('p', text));
    site.mounts['/askbook/'] = await buildIndex({ 'care.md': `# Care\n\n${text}` });
  };
  await deploy(OIL);
  await visit(page, `${site.url}/care`);
  await openChat(page);
  llm.reply({ text: `${OIL} [1]` });
  await ask(page, QUESTION);
  await deploy(OIL.replace('every', 'no'));
  await badge(page).click();
  await button(page, 'Open in book').click();
  await expect(page.locator('main')).toContainText('after no ride');
  await expect(log(page)).toContainText(QUESTION);
});

test('under one book-id, a citation is compared with the index that it came from', async ({ page, site, llm }) => {
  for (const [version, text] of Object.entries({ v1: OIL, v2: 'Wax the chain once a month.' })) {
    servePage(site, `/${version}/care`, tag('p', text), `index="/${version}/index/" book-id="bikes"`);
    site.mounts[`/${version}/index/`] = await buildIndex(
      { 'care.md': `# Care\n\n${text}` },
      { args: ['--base-url', `/${version}/`] },
    );
  }
  const expectVerdict = async (lines) => {
    await badge(page).click();
    await expect(passage(page).locator('.freshness > *')).toHaveText(lines);
    await button(page, 'Hide passage').click();
  };
  await visit(page, `${site.url}/v1/care`);
  await openChat(page);
  llm.reply({ text: `${OIL} [1]` });
  await ask(page, QUESTION);
  await visit(page, `${site.url}/v2/care`);
  await openChat(page);
  for (const status of [404, 503]) {
    const restore = site.route('/v1/index/manifest.json', { status });
    await expectVerdict(['Could not be compared with the book']);
    restore();
  }
  await expectVerdict(['From another version of the book', 'Unchanged in the book']);
  await badge(page).click();
  await button(page, 'Open in book').click();
  await expect(page).toHaveURL(`${site.url}/v1/care`);
  await expect.poll(() => page.evaluate(highlightedSentence).catch(String)).toBe(OIL);
});

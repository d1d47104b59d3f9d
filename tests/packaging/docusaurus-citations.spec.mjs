/** Citations and search results on a real Docusaurus site: among tabs, across versions, and after a deploy under an open tab. */
import { mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeAtomically } from '../../scripts/lib/files.mjs';
import { serve } from '../support/server.mjs';
import {
  ask,
  badge,
  button,
  download,
  expect,
  log,
  openChat,
  passage,
  test as base,
  upload,
  visit,
} from '../widget/harness.mjs';
import { GUIDE, checkLandings, openResult } from '../widget/landings.mjs';
import { highlightedSentence } from '../widget/site.mjs';
import { build, docusaurus, workspace } from './docusaurus-site.mjs';
import { shared } from './project.mjs';

const OVEN = 'At what temperature are loaves baked?';
const baking = (degrees) => `Loaves are baked at a temperature of ${degrees} degrees.`;
const MIXER = 'The mixer is cleaned with vinegar every evening.';
const SCALES = 'The scales are calibrated with brass weights.';

const CONFIG = `export default {
  title: 'Bakery', url: 'https://example.org', baseUrl: '/', onBrokenLinks: 'ignore',
  future: { v4: { removeLegacyPostBuildHeadAttribute: true }, faster: true },
  presets: [['classic', { docs: JSON.parse(process.env.SITE), blog: false, pages: false }]],
  plugins: [['askbook/docusaurus', { model: 'none', search: true, llm: { endpoint: '/scripted-llm', model: 'scripted' } }]],
  themeConfig: { navbar: { title: 'Bakery', items: [{ type: 'docsVersionDropdown' }] } },
};`;

/** Three deploys of one site. The second renames a page and moves a passage, and the third releases 3.0 and drops 1.0. */
const deploys = shared(async () => {
  const site = mkdtempSync(join(await workspace(), 'site-'));
  const write = (path, text) => writeAtomically(join(site, path), text);
  const publish = async (label) =>
    (await build(site, { lastVersion: 'current', versions: { current: { label } } })).out;
  write('docusaurus.config.mjs', CONFIG);
  write('docs/oven.md', `# Oven\n\n${baking(220)}`);
  await docusaurus(site, {}, ['docs:version', '1.0']);
  write('docs/oven.md', `# Oven\n\n${baking(245)}`);
  write('docs/guide.mdx', GUIDE);
  write('docs/mixer.md', `# Mixer\n\n${MIXER}`);
  write('docs/scales.md', `# Scales\n\n${SCALES}`);
  write('docs/tools.md', '# Tools\n\nEach has its hook.');
  const first = await publish('2.0');

  renameSync(join(site, 'docs/mixer.md'), join(site, 'docs/machines.md'));
  rmSync(join(site, 'docs/scales.md'));
  write('docs/tools.md', `# Tools\n\n${SCALES}`);
  const renamed = await publish('2.0');

  await docusaurus(site, {}, ['docs:version', '2.0']);
  writeFileSync(join(site, 'versions.json'), '["2.0"]');
  write('docs/oven.md', `# Oven\n\n${baking(260)}`);
  return { first, renamed, released: await publish('3.0') };
});

const test = base.extend({
  site: async ({ llm }, use) => {
    const builds = await deploys();
    const site = await serve({ '/': builds.first });
    site.route(/^\/assets\/js\/main\./, ({ file }) => file?.toString().replace('/scripted-llm', llm.endpoint));
    await use({ ...site, deploy: (name) => (site.mounts['/'] = builds[name]) });
    await site.close();
  },
});

const highlighted = (page) => expect.poll(() => page.evaluate(highlightedSentence).catch(String));

async function cite(page, llm, question, sentence) {
  llm.reply({ text: `${sentence} [1]` });
  await ask(page, question);
}

async function expectCard(page, turn, version, verdict) {
  await badge(page).nth(turn).click();
  await expect(passage(page).locator('.freshness')).toHaveText(verdict);
  await expect(passage(page).locator('.facts div').first()).toHaveText(`Version${version}`);
}

async function expectToOpen(page, url, sentence) {
  await button(page, 'Open in book').click();
  await expect(page).toHaveURL(url);
  await highlighted(page).toBe(sentence);
  await expect(badge(page).first()).toBeVisible();
}

test('a landing opens the tab of its passage, and marks no other text', async ({ page, site, llm }) => {
  await visit(page, `${site.url}/docs/oven`);
  await openChat(page);
  await page.evaluate(() => (window.isFirstLoad = true));
  await checkLandings(page, llm);
  expect(await page.evaluate(() => window.isFirstLoad)).toBe(true);
});

test('a citation keeps to its own version, through a release too', async ({ page, site, llm }) => {
  await visit(page, `${site.url}/docs/oven`);
  await openChat(page);
  await cite(page, llm, OVEN, baking(245));
  await page.locator('.navbar .dropdown').hover();
  await page.getByRole('link', { name: '1.0', exact: true }).click();
  await expect(page.getByRole('article')).toContainText(baking(220));
  await cite(page, llm, OVEN, baking(220));

  await expectCard(page, 0, '2.0', 'Unchanged in the book');
  await expectToOpen(page, `${site.url}/docs/oven`, baking(245));
  await expectCard(page, 1, '1.0', 'Unchanged in the book');
  await expectToOpen(page, `${site.url}/docs/1.0/oven`, baking(220));

  await visit(page, `${site.url}/docs/oven`);
  await openChat(page);
  await expect(badge(page)).toHaveCount(2);
  site.deploy('released');
  await expectCard(page, 1, '1.0', 'This version is no longer on the site');
  await expect(button(page, 'Open in book')).toHaveCount(0);
  await button(page, 'Hide passage').click();
  await expectCard(page, 0, '2.0', 'Unchanged in the book');
  await expectToOpen(page, `${site.url}/docs/2.0/oven`, baking(245));
});

test('a citation that an earlier release stored is known by its address', async ({ page, site, llm, browser }) => {
  await visit(page, `${site.url}/docs/1.0/oven`);
  await openChat(page);
  await cite(page, llm, OVEN, baking(220));
  await button(page, 'History').click();
  const history = JSON.parse(await download(page, 'Export'));
  const earlier = { index: undefined, version: undefined, sectionHash: undefined, indexVersion: 'earlier' };
  for (const reference of history.turns[0].references) Object.assign(reference, earlier);

  const other = await browser.newPage();
  await visit(other, `${site.url}/docs/oven`);
  await openChat(other);
  await button(other, 'History').click();
  await upload(other, JSON.stringify(history));
  await other.locator('.session .name').click();
  await expectCard(other, 0, '1.0', 'This passage is still in the book');
  await expectToOpen(other, `${site.url}/docs/1.0/oven`, baking(220));
  await other.close();
});

for (const [title, question, sentence, path, isFetched] of [
  ['a renamed page', 'How is the mixer cleaned?', MIXER, 'machines'],
  ['a page whose code is gone', 'How are the scales calibrated?', SCALES, 'tools'],
  ['a page whose old text the tab holds', 'How are the scales calibrated?', SCALES, 'tools', true],
]) {
  test(`after a deploy, “Open in book” lands on ${title}`, async ({ page, site, llm, context }) => {
    // Docusaurus prefetches pages unless the reader saves data.
    await context.addInitScript(() => Object.defineProperty(navigator.connection, 'saveData', { value: true }));
    await visit(page, `${site.url}/docs/${isFetched ? path : 'guide'}`);
    await page.getByRole('link', { name: 'Oven', exact: true }).dispatchEvent('click');
    await openChat(page);
    await cite(page, llm, question, sentence);
    site.deploy('renamed');
    await expectCard(page, 0, '2.0', 'Moved to another page or heading');
    await expectToOpen(page, `${site.url}/docs/${path}`, sentence);
    await expect(log(page)).toContainText(question);
  });
}

test('after a deploy, a search result lands on a renamed page', async ({ page, site }) => {
  await visit(page, `${site.url}/docs/oven`);
  site.deploy('renamed');
  await openResult(page, 'vinegar');
  await expect(page).toHaveURL(`${site.url}/docs/machines`);
  await highlighted(page).toBe(MIXER);
});

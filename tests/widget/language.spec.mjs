/** The labels that are shipped for other languages. */
import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../support/books.mjs';
import { BACKLASH, ask, button, expect, launcher, log, openChat, panel, test } from './harness.mjs';

const read = (path) => JSON.parse(readFileSync(join(ROOT, 'crates/widget', path), 'utf8'));
const ENGLISH = read('labels.json');
const locale = (tag) => read(`locales/${tag}.json`);
const localeFiles = (site) => site.requests.map(({ path }) => /\/locales\/(.*)\.js$/.exec(path)?.[1]).filter(Boolean);

test('every locale has every label, with the names that it must fill in', () => {
  const shape = (labels) =>
    Object.entries(labels).map(([key, text]) => [key, text.match(/\{\w+\}/g)?.sort(), text !== '']);
  const files = readdirSync(join(ROOT, 'crates/widget/locales'));
  expect(files.length).toBeGreaterThanOrEqual(15);
  for (const file of files) expect(shape(read(`locales/${file}`)), file).toEqual(shape(ENGLISH));
});

for (const [lang, tag] of Object.entries({ ur: 'ur', 'es-MX': 'es', 'zh-CN': 'zh', 'zh-TW': 'zh-Hant', pt_BR: 'pt' })) {
  test(`a page in ${lang} speaks ${tag}, and fetches the rest of it only with the panel`, async ({ page, site }) => {
    const labels = locale(tag);
    site.html.lang = lang;
    await page.goto(`${site.url}/gears`);
    await expect(launcher(page, labels)).toBeVisible();
    expect(localeFiles(site)).toEqual([tag]);
    await openChat(page, labels);
    await ask(page, BACKLASH, labels);
    await expect(log(page)).toContainText(labels.sources);
    expect(localeFiles(site)).toEqual([tag, `${tag}.all`]);
  });
}

for (const lang of ['en-GB', 'xx', 'not a tag']) {
  test(`a page in “${lang}” stays English`, async ({ page, site }) => {
    site.html.lang = lang;
    await page.goto(`${site.url}/gears`);
    await openChat(page);
    expect(localeFiles(site)).toEqual([]);
  });
}

test('the site’s own labels win, and a change of language is followed', async ({ page, site }) => {
  Object.assign(site, { hasSearch: true, html: { lang: 'de' } });
  site.route('/site.js', `document.querySelector('ask-book').labels = { welcome: 'Servus!' }`);
  await page.goto(`${site.url}/gears`);
  await expect(button(page, locale('de').searchBook)).toBeVisible();
  await openChat(page, locale('de'));
  await expect(panel(page)).toContainText('Servus!');
  await page.evaluate(() => (document.documentElement.lang = 'hi'));
  await expect(button(page, locale('hi').history)).toBeVisible();
  await expect(panel(page)).toContainText('Servus!');
});

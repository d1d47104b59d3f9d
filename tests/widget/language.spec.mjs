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

test('Nastaliq fits its lines, wherever they are cut off or highlighted', async ({ page, site, llm }) => {
  const [urdu, words] = [locale('ur'), 'گیئر کی چکنائی کب تبدیل کی جائے'];
  site.html = { lang: 'ur', dir: 'rtl' };
  site.route('/site.css', `ask-book { --askbook-font: 'Noto Nastaliq Urdu' }`);
  await page.goto(`${site.url}/gears`);
  await openChat(page, urdu);
  llm.reply({ text: `${words} [1]۔` });
  await ask(page, `${words} backlash`, urdu);
  await button(page, urdu.history).click();
  await expect(panel(page).locator('.session .name')).toContainText(words);
  const fits = await panel(page)
    .locator('h2, .question, .answer p, textarea, .session .name')
    .evaluateAll(
      (elements, words) =>
        elements.map((element) => {
          const { fontSize, fontFamily, lineHeight } = getComputedStyle(element);
          const pen = Object.assign(new OffscreenCanvas(1, 1).getContext('2d'), { font: `${fontSize} ${fontFamily}` });
          const ink = pen.measureText(words);
          const height = ink.actualBoundingBoxAscent + ink.actualBoundingBoxDescent;
          return height > 1.55 * parseFloat(fontSize) && height <= parseFloat(lineHeight);
        }),
      words,
    );
  expect(fits).toEqual([true, true, true, true, true]);
});

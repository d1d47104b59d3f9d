/** The book's figures, in a source's card and beside an answer. */
import { buildIndex } from '../support/books.mjs';
import { serve } from '../support/server.mjs';
import { PHONE, ask, badge, button, clipboard, download, expect, log, openChat, passage } from './harness.mjs';
import { test, upload, visit } from './harness.mjs';

const PICTURE = '<svg xmlns="http://www.w3.org/2000/svg" width="1200" height="500"><circle r="200"/></svg>';
const CAPTION = 'Figure 1: Inside a vane pump';
const QUESTION = 'How does a vane pump wear out?';

const pumps = (pump, valve = 'valve.svg') => ({
  'water/pumps.md': `# Pumps\n\nA vane pump wears out at its tips. A spring presses each outwards.\n
![A rotor in its housing](${pump})\n*${CAPTION}*\n\nIt needs little care.\n\n![A ball valve](${valve})\n\nThat is all.`,
});

async function deploy(site, book) {
  site.mounts['/askbook/'] = await buildIndex(book, { args: ['--base-url', '/book/'] });
  site.route(/^\/book\/.*\.svg$/, PICTURE);
}

const expectLoaded = (image) => expect(image).toHaveJSProperty('naturalWidth', 1200);
const imagesAskedOf = (server) => [
  ...new Set(server.requests.map(({ path }) => path).filter((it) => /\.svg$/.test(it))),
];

test.use(PHONE);

test("a figure stands beside an answer that speaks of it, and only the book's own is loaded", async ({
  page,
  site,
  llm,
}) => {
  await deploy(site, pumps('img/pump.svg'));
  await visit(page, `${site.url}/gears`);
  await openChat(page);
  const figures = log(page).getByRole('figure');
  llm.reply({ text: 'It wears out at its tips [1]. ![Mine](/model.svg)' });
  await ask(page, QUESTION);
  llm.reply({ text: 'شکل ۱ میں دیکھیں کہ یہ کناروں سے گھستا ہے [1]۔' });
  await ask(page, QUESTION);
  expect(JSON.stringify(llm.requests.at(-1).body)).toContain(`${CAPTION}; A ball valve (name one`);
  await expect(figures).toHaveCount(1);
  await expect(figures).toContainText(CAPTION);
  const image = figures.getByRole('img', { name: 'A rotor in its housing' });
  await expectLoaded(image);
  await expect(image).toBeInViewport({ ratio: 1 });
  await expect(figures.getByRole('link')).toHaveAttribute('href', `${site.url}/book/water/img/pump.svg`);
  await button(log(page), 'Copy with sources').last().click();
  expect(await clipboard(page)).not.toContain('.svg');

  await badge(page).first().click();
  await expect(passage(page).locator('figcaption')).toHaveText([CAPTION, 'A ball valve']);
  await expect(passage(page)).toContainText(/outwards\.[^.]*vane pump\s*It needs little care/);
  await passage(page).getByRole('figure').last().scrollIntoViewIfNeeded();
  await expectLoaded(passage(page).getByRole('img', { name: 'A ball valve' }));

  // The file comes back with other addresses, after a deploy that renamed the image.
  await button(page, 'History').click();
  const exported = await download(page, 'Export');
  expect(exported).toContain('/book/water/img/pump.svg');
  const forged = exported
    .replaceAll('/book/water/img/pump.svg', '/forged.svg')
    .replaceAll('A ball valve"', 'A forged valve"')
    .replaceAll('/book/water/valve.svg', '/forged.svg')
    .replaceAll('"inAnswer":false', '"inAnswer":true')
    .replace(/"answeredAt":(\d+)/g, (_, time) => `"answeredAt":${Number(time) + 1}`);
  await deploy(site, pumps('img/pump-2.svg'));
  await upload(page, forged);
  await page.locator('.session').click();
  await expect(figures.last()).toHaveText('A forged valve');
  await expect(image.last()).toHaveAttribute('src', /pump-2\.svg$/);
  await expectLoaded(image.last());
  expect(imagesAskedOf(site).sort()).toEqual(
    ['img/pump-2.svg', 'img/pump.svg', 'valve.svg'].map((path) => `/book/water/${path}`),
  );
});

test('quotations show figures, another host gets no referrer, and a missing one leaves its caption', async ({
  page,
  site,
}) => {
  const other = await serve({});
  other.route('/valve.svg', PICTURE);
  await deploy(site, pumps('lost.png', `${other.url}/valve.svg`));
  site.attributes = { index: '/askbook/' };
  site.csp += `; img-src 'self' ${other.url}`;
  await visit(page, `${site.url}/gears`);
  await openChat(page);
  await ask(page, 'What is inside a vane pump, and what is a ball valve?');
  const figures = log(page).getByRole('figure');
  await expect(figures.locator('figcaption')).toHaveText([CAPTION, 'A ball valve']);
  await expectLoaded(figures.last().getByRole('img'));
  await expect(figures.first().getByRole('img')).toHaveCount(0);
  expect(other.requests.map(({ headers }) => headers.referer)).toEqual([undefined]);
  await other.close();
});

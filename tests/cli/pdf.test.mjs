/** PDF files, written here operator by operator, so that each test shows what is on the page. */
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { BOOK, forBoth, native } from './commands.mjs';

const FLAGS = ['--model', 'none', '--include', '*.pdf'];
const PICTURE = 'q 600 0 0 800 0 0 cm BI /W 1 /H 1 /CS /G /BPC 8 /F /AHx ID 80> EI Q';
const FILLER = 'Check every hose and every clamp for wear before each long season of work, and then';

const text = (words, y, { size = 10, font = 'F1', x = 72 } = {}) =>
  `BT /${font} ${size} Tf ${x} ${y} Td (${words}) Tj ET`;
const paragraph = (lines, y) => lines.map((line, n) => text(line, y - 12 * n));

/** `pages` are lists of drawing operators. */
function pdf(pages, trailer = '') {
  const font = (name) => `<< /Type /Font /Subtype /Type1 /BaseFont /${name} >>`;
  const resources = `<< /Font << /F1 ${font('Helvetica')} /F2 ${font('Courier')} >> >>`;
  const objects = [
    '<< /Type /Catalog /Pages 2 0 R >>',
    `<< /Type /Pages /Count ${pages.length} /Kids [${pages.map((_, n) => `${3 + 2 * n} 0 R`).join(' ')}] >>`,
    ...pages.flatMap((operators, n) => {
      const stream = operators.flat().join('\n');
      return [
        `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 600 800] /Resources ${resources} /Contents ${4 + 2 * n} 0 R >>`,
        `<< /Length ${stream.length} >>\nstream\n${stream}\nendstream`,
      ];
    }),
  ];
  let [body, table] = ['%PDF-1.4\n', `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`];
  for (const [n, object] of objects.entries()) {
    table += `${String(body.length).padStart(10, '0')} 00000 n \n`;
    body += `${n + 1} 0 obj\n${object}\nendobj\n`;
  }
  return `${body}${table}trailer\n<< /Size ${objects.length + 1} /Root 1 0 R ${trailer} >>\nstartxref\n${body.length}\n%%EOF\n`;
}

const MANUAL = pdf(
  [
    [text('Pump manual', 700, { size: 20 }), paragraph([FILLER, 'note the main-', 'tenance in the log.'], 660)],
    [
      text('Priming', 700, { size: 14 }),
      paragraph([FILLER, 'fill the casing with water.'], 670),
      'BT /F1 10 Tf 72 620 Td (It holds 10) Tj /F1 7 Tf 4 Ts (3) Tj /F1 10 Tf 0 Ts ( litres.) Tj ET',
      text('pump --prime', 590, { font: 'F2' }),
    ],
    [text('Storage', 700, { size: 14 }), paragraph([FILLER, 'drain it before the frost.'], 670)],
  ].map((operators, n) => [text('Acme Pumps', 770), ...operators, text(n + 1, 30, { x: 300 })]),
);

forBoth((askbook) => {
  test('a PDF gives headings, whole words, code, page ranges and links to pages', async () => {
    const { out } = await askbook.index({ 'pump.pdf': MANUAL }, FLAGS);
    const passages = await native.passages(out);
    const all = passages.map((passage) => passage.text).join('\n');
    for (const part of ['the maintenance in', 'It holds 10^3 litres.', '```\npump --prime\n```'])
      assert.ok(all.includes(part), all);
    assert.doesNotMatch(all, /Acme|^\d$/m);
    const [hit] = (await native.json(['search', out, 'frost'])).hits;
    assert.deepEqual(
      [hit.title, hit.section, hit.url, hit.pages.last],
      ['Pump manual', 'Storage', '/pump.pdf#page=3', 3],
    );
  });
});

test('a PDF of one page has its page too', async () => {
  const { out } = await native.index({ 'a.PDF': pdf([[text('Keep it dry.', 700)]]) }, FLAGS);
  const [{ text: found, url, pages }] = await native.passages(out);
  assert.deepEqual([found, url, pages], ['Keep it dry.', '/a.PDF#page=1', { first: 1, last: 1 }]);
});

test('bytes that are changed at random never stop the build', async () => {
  let seed = 1;
  const below = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
  const damaged = () => {
    const bytes = Buffer.from(MANUAL);
    for (let change = 0; change < 12; change++) bytes[below(bytes.length)] = below(128);
    return bytes;
  };
  const files = Object.fromEntries(Array.from({ length: 100 }, (_, n) => [`${n}.pdf`, damaged()]));
  const { out } = await native.index({ ...BOOK, ...files }, FLAGS);
  assert.equal((await native.json(['search', out, 'lidar'])).hits[0].path, 'lidar.md');
});

test('in a folder it is read only if it is included', async () => {
  const { out, stderr } = await native.index({ ...BOOK, 'pump.pdf': MANUAL });
  assert.ok((await native.passages(out)).every(({ path }) => path.endsWith('.md')));
  assert.match(stderr, /pump.pdf\); to read it, add --include '\*.pdf'/);
});

test('a scanned, encrypted or damaged PDF gets a message that says so', async () => {
  const key = `<${'ab'.repeat(32)}>`;
  const words = [text(FILLER, 700)];
  const files = {
    'scan.pdf': pdf([[PICTURE], [PICTURE]]),
    'mixed.pdf': pdf([words, [PICTURE], words]),
    'locked.pdf': pdf([words], `/ID [<01> <01>] /Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O ${key} /U ${key} >>`),
    'cut.pdf': MANUAL.slice(0, MANUAL.length / 2),
    'page.pdf': '<html>Not found</html>',
  };
  const { stderr } = await native.index({ ...BOOK, ...files }, FLAGS);
  for (const message of [
    /scan.pdf: skipped: pages 1, 2: it is scanned.*OCR/,
    /mixed.pdf: page 2: it is scanned/,
    /locked.pdf: skipped: it is encrypted/,
    /cut.pdf: .*it is damaged/,
    /page.pdf: skipped: it is damaged, or no PDF/,
  ])
    assert.match(stderr, message);
});

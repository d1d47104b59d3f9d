/** A PDF as a whole: its pages, its links, its limits and its messages. */
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertHolds, BOOK, forBoth, native, read } from './commands.mjs';
import { FILLER, FLAGS, form, grid, paragraph, pdf, PICTURE, rows, text } from './pdf-files.mjs';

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

/** A page with something for each step of the reader. */
const BUSY = pdf(
  [
    [
      grid([70, 170, 270], [712, 696, 680]),
      rows(
        [72, 172],
        700,
        [
          ['Part', 'Size'],
          ['Bolt', '8'],
        ],
        16,
      ),
      rows([72, 172, 272], 640, [
        ['Part', 'Size', 'Price'],
        ['Nut', '', '3'],
        ['Pin', '2', ''],
      ]),
      text('\\340\\341 (a) \\342', 560, { font: 'F3' }),
      `/Span << /ActualText (fee) >> BDC ${text('40', 540)} EMC 70 543 m 90 543 l S 1 g 70 538 9 9 re f 0 g /X1 Do`,
      paragraph([FILLER, 'note the main-'], 60),
    ],
    [text('tenance in the log.', 760), text('ii', 30)],
  ],
  {
    objects: [form(text('Form', 500))],
    annotations: '<< /Subtype /Widget /FT /Tx /V (7) /Rect [120 495 200 510] >>',
    catalog: '/PageLabels << /Nums [0 << /S /r /St 1 >>] >>',
  },
);

forBoth((askbook) => {
  test('bytes and numbers that are changed at random never stop the build', async () => {
    let seed = 1;
    const below = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
    const withBytes = (source) => {
      const bytes = Buffer.from(source);
      for (let change = 0; change < 12; change++) bytes[below(bytes.length)] = below(128);
      return bytes;
    };
    // A number keeps its length, so that the file still opens and its geometry is what goes wrong.
    const other = (digits) =>
      ['0', '9', '1'][below(3)].repeat(digits.length - 1).padStart(digits.length, '-.9'[below(3)]);
    const withNumbers = (source) =>
      source.replace(/\b\d{2,3}\b(?! 0 )/g, (digits) => (below(8) ? digits : other(digits)));
    const damaged = (n) => [withBytes(MANUAL), withBytes(BUSY), withNumbers(BUSY)][n % 3];
    const files = Object.fromEntries(Array.from({ length: 150 }, (_, n) => [`${n}.pdf`, damaged(n)]));
    const { out } = await askbook.index({ ...BOOK, ...files }, FLAGS);
    assert.equal((await native.json(['search', out, 'lidar'])).hits[0].path, 'lidar.md');
  });

  test('a page of forms that multiply each other, or draw themselves, is left out and named', async () => {
    const doubling = Array.from({ length: 40 }, (_, n) => form(`/X${n + 2} Do /X${n + 2} Do`));
    const pages = [[text('Keep it dry.', 700)], ['/X1 Do']];
    const files = {
      'doubling.pdf': pdf(pages, { objects: [...doubling, form(text('x', 700))] }),
      'circle.pdf': pdf(pages, { objects: [form('/X1 Do /X1 Do')] }),
      'stamp.pdf': pdf([['']], {
        objects: doubling,
        annotations: '<< /Subtype /Stamp /Rect [0 0 9 9] /AP << /N 3 0 R >> >>',
      }),
    };
    const { out, stderr } = await askbook.index(files, FLAGS);
    assertHolds(stderr, 'doubling.pdf: page 2: it draws too much', 'circle.pdf: page 2: it draws too much');
    assertHolds(stderr, 'stamp.pdf: skipped: page 1: it draws too much');
    assert.deepEqual(
      (await native.passages(out)).map((passage) => passage.text),
      ['Keep it dry.', 'Keep it dry.'],
    );
  });
});

test('forms that are nested in the usual way are read', async () => {
  const objects = [form('/X2 Do 1 0 0 1 0 -40 cm /X2 Do'), form(text('Keep it dry.', 700))];
  const { all, stderr } = await read({ 'a.pdf': pdf([['/X1 Do']], { objects }) }, '--include', '*.pdf');
  assert.equal(all, 'Keep it dry.\n\nKeep it dry.');
  assert.doesNotMatch(stderr, /warning/);
});

test('a file whose pages together draw too much is refused', async () => {
  const doubling = Array.from({ length: 18 }, (_, n) => form(`/X${n + 2} Do /X${n + 2} Do`));
  const { stderr } = await native.index(
    { ...BOOK, 'a.pdf': pdf(Array(40).fill(['/X1 Do']), { objects: doubling }) },
    FLAGS,
  );
  assertHolds(stderr, 'a.pdf: skipped: it has more than 500 MB of drawing instructions; split it');
});

test('a page of over a million letters is left out and named', async () => {
  const pages = [[text('Keep it dry.', 700)], Array(1001).fill(text('x'.repeat(1000), 700))];
  const { all, stderr } = await read({ 'a.pdf': pdf(pages) }, '--include', '*.pdf');
  assertHolds(stderr, 'a.pdf: page 2: it has more than a million letters');
  assert.equal(all, 'Keep it dry.');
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
    'locked.pdf': pdf([words], {
      trailer: `/ID [<01> <01>] /Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O ${key} /U ${key} >>`,
    }),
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

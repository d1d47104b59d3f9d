/** What a page's layout says: which text shows, in what order, and what belongs together. */
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { assertHolds, read } from './commands.mjs';
import { FILLER, form, grid, paragraph, pdf, PICTURE, rows, text } from './pdf-files.mjs';

const readPages = (pages, options) => read({ 'a.pdf': pdf(pages, options) }, '--include', '*.pdf');

/** Declares that the pages give exactly these blocks, with no warning. */
function reads(name, pages, blocks, options) {
  test(name, async () => {
    const { passages, stderr } = await readPages(pages, options);
    const found = passages.flatMap((passage) => passage.text.split('\n\n'));
    assert.deepEqual(
      found.filter((block) => block !== '\f'),
      blocks,
    );
    assert.doesNotMatch(stderr, /warning/);
  });
}

/** One line, whose parts are words or [words, size, rise]. */
const line = (y, ...parts) =>
  `BT 72 ${y} Td ${parts
    .map((part) => [part].flat())
    .map(([words, size = 10, rise = 0]) => `/F1 ${size} Tf ${rise} Ts (${words}) Tj`)
    .join(' ')} 0 Ts ET`;
const table = (header, ...body) =>
  [header, header.map(() => '---'), ...body].map((row) => `| ${row.join(' | ')} |`).join('\n');

describe('a sentence that is cut', () => {
  const start = paragraph([FILLER, `${FILLER} never`], 130);
  const whole = `${FILLER} ${FILLER} never`;
  reads(
    'is whole across a footnote, a foot and a head',
    [
      [text('Pump guide', 770), start, line(80, ['1', 6, 3], ['Or weekly.', 8]), text('Page 1 of 2', 30)],
      [text('Pump guide', 770), text('run it dry. Store it indoors.', 720), text('Page 2 of 2', 30)],
    ],
    [`${whole} run it dry.`, '1 Or weekly.', 'Store it indoors.'],
  );
  reads('is whole before a name', [[start], [text('Windows 10. Log it.', 720)]], [`${whole} Windows 10.`, 'Log it.']);
  reads(
    'is whole across a caption',
    [[start], [text('Figure 2: The pump', 600), text('run it dry.', 560)]],
    [`${whole} run it dry.`, 'Figure 2: The pump'],
  );
  reads(
    "is whole across a column's end, inside a word",
    [
      [
        paragraph(['Fill the casing with water, but', 'never above the tempera-'], 400),
        paragraph(['ture on the lid.'], 700, { x: 320 }),
      ],
    ],
    ['Fill the casing with water, but never above the temperature on the lid.'],
  );
  reads(
    'does not take in a heading or a new paragraph',
    [
      [start],
      [text('Storage', 720, { size: 14 }), paragraph([FILLER, 'drain it'], 690)],
      [text('Spares are sold apart.', 720)],
    ],
    [whole, `${FILLER} drain it`, 'Spares are sold apart.'],
  );
});

describe("a note's mark", () => {
  const note = line(80, ['2', 6, 3], ['Set in spring.', 8]);
  reads(
    'is dropped if the page has its note, and an exponent stays',
    [[line(700, 'It costs 25', ['2', 7, 4], ' pounds for 6 m', ['2', 7, 4], ' or 2', ['8', 7, 4], ' pots.'), note]],
    ['It costs 25 pounds for 6 m^2 or 2^8 pots.', '2 Set in spring.'],
  );
  reads(
    'is dropped if it is only smaller',
    [[line(700, 'It costs 25', ['2', 7], ' pounds.'), note]],
    ['It costs 25 pounds.', '2 Set in spring.'],
  );
  reads('is dropped if it is a link', [[line(700, '25', ['7', 7, 4], ' pounds.')]], ['25 pounds.'], {
    annotations: '<< /Subtype /Link /Rect [83 700 88 712] >>',
  });
  reads(
    'is set apart if nothing tells',
    [[line(700, 'It costs 25', ['7', 10, 4], ' pounds.')]],
    ['It costs 25^7 pounds.'],
  );
});

describe('text that is drawn twice is read once', () => {
  const shifted = (operators) => ['q 1 0 0 1 0.4 0.3 cm', operators, 'Q'].flat();
  const lines = paragraph(['Fill all 100 mills', 'till noon.'], 700);
  reads('by the paragraph', [[lines, shifted(lines), shifted(shifted(lines))]], ['Fill all 100 mills till noon.']);
  reads('by the letter', [['BT /F1 10 Tf 72 700 Td [(1) 526 (1) 30 (1) 526 (1) 30 ( kg)] TJ ET']], ['11 kg']);
  const shadow = ['q 0.6 g 1 0 0 1 3 -2 cm', text('all the mills', 700), 'Q'];
  reads('as a shadow', [[shadow, text('all the mills stop.', 700)]], ['all the mills stop.']);
  reads('as fill and outline', [['2 Tr', lines]], ['Fill all 100 mills till noon.']);
});

describe('struck text', () => {
  const fee = text('40 55 pounds.', 700);
  reads('is left out under a line', [[fee, '72 703 m 83 703 l S']], ['55 pounds.']);
  reads('is left out under a thin rectangle', [['72 702.5 11 0.7 re f', fee]], ['55 pounds.']);
  reads('is left out under an annotation', [[fee]], ['55 pounds.'], {
    annotations: '<< /Subtype /StrikeOut /Rect [0 0 600 800] /QuadPoints [72 709 83 709 72 698 83 698] >>',
  });
  const dots = Array.from({ length: 6 }, (_, n) => `${72 + 2 * n} 702.5 1 1 re f`);
  const strikes = {
    'a dotted line': dots,
    'a wavy line': '72 703 m 73 706 75 700 76 703 c 77 706 79 700 80 703 c 81 706 82 700 83 703 c S',
    'a band that is not plain paint': PICTURE.replace('600 0 0 800 0 0', '11 0 0 3.5 72 702'),
    'a row of X': ['q 72 697 11 12 re W n', text('XX', 700), 'Q'],
    'a row of slashes': text('////', 700),
  };
  for (const [name, strike] of Object.entries(strikes))
    reads(`is left out under ${name}`, [[fee, strike]], ['55 pounds.']);
  reads('is not made by a band behind it', [['1 1 0 rg 72 700 11 4 re f 0 g', fee]], ['40 55 pounds.']);
  reads('is not made by an X on a blank', [[text('Paid: __', 700), text('X', 700, { x: 98 })]], ['Paid: __X']);
  reads(
    "is not made by an underline or a chart's line",
    [[fee, '72 698.5 m 83 698.5 l 20 703 m 580 703 l S']],
    ['40 55 pounds.'],
  );
  reads(
    'leaves its paragraph whole',
    [[paragraph(['Members may bring', '0000000000', 'guests.'], 700), '72 691 m 128 691 l S']],
    ['Members may bring guests.'],
  );
});

describe('text that does not show', () => {
  const [shown, walrus] = [text('Keep it dry.', 700), text('walrus', 600)];
  const hidden = {
    'under a box': [walrus, '70 596 60 14 re f'],
    'under a thick line': [walrus, '14 w 70 603 m 130 603 l S'],
    'under a picture': [walrus, PICTURE.replace('600 0 0 800 0 0', '60 0 0 14 70 596')],
    'outside a clip': ['q 0 650 600 150 re W n', walrus, 'Q'],
    'in the colour of its background': ['1 g', walrus],
    'in invisible type': ['3 Tr', walrus],
    'in microscopic type': text('walrus', 600, { size: 1 }),
  };
  for (const [name, operators] of Object.entries(hidden))
    reads(`is left out ${name}`, [[shown, operators]], ['Keep it dry.']);
  reads(
    'is not what a highlight or a frame lies on',
    [[shown, '60 690 99 30 re S 50 680 200 50 re 60 690 99 30 re f* /Half gs 1 1 0 rg 70 696 60 14 re f']],
    ['Keep it dry.'],
  );
  reads('is not white type on a dark box', [['60 690 99 30 re f 1 g', shown]], ['Keep it dry.']);
  reads(
    'gives its place to a correction',
    [
      [
        paragraph(['A pass costs', '12 euros a day and', 'is sold at the gate.'], 700),
        '1 g 70 685 99 12 re f 0 g',
        text('18 euros a week and', 688),
      ],
    ],
    ['A pass costs 18 euros a week and is sold at the gate.'],
  );
  reads(
    'is read if it is OCR, over the scan or under it',
    [
      [PICTURE, '3 Tr', shown],
      ['3 Tr', text('Oil it.', 500), '1 g 0 0 600 800 re f', PICTURE],
    ],
    ['Keep it dry.', 'Oil it.'],
  );
});

describe('a table', () => {
  const xs = [72, 222, 322];
  const cells = [
    ['Task', 'Monthly', 'Yearly'],
    ['Oil the chain', 'X', ''],
    ['Replace the filter', '', 'X'],
  ];
  reads('keeps its empty cells with no rules', [[rows(xs, 700, cells)]], [table(...cells)]);
  test('earns a warning if a cell has only a drawn tick', async () => {
    const tick = (x, y) => `${x} ${y + 4} m ${x + 3} ${y} l ${x + 8} ${y + 8} l S`;
    const unticked = cells.map((row) => row.map((cell) => cell.replace('X', '')));
    const page = [
      grid([70, 220, 320, 420], [712, 696, 680, 664]),
      rows(xs, 700, unticked, 16),
      tick(225, 684),
      tick(325, 668),
    ];
    assertHolds((await readPages([page])).stderr, "page 1: a table's cell has only a drawing");
  });
  reads(
    'may be drawn column by column',
    [
      [
        xs.map((x, column) =>
          paragraph(
            cells.map((row) => row[column]),
            700,
            { x },
          ),
        ),
      ],
    ],
    [table(...cells)],
  );
  reads(
    'may have rules under its header only',
    [[grid([70, 220, 320, 420], [712, 696, 660]), rows(xs, 700, cells, 16)]],
    [table(...cells)],
  );
  reads('may lie on its side', [['0 1 -1 0 800 0 cm', rows(xs, 700, cells)]], [table(...cells)]);
  reads(
    'keeps a cell of several lines together',
    [
      [
        rows(xs, 700, [cells[0]]),
        paragraph(['Oil the chain and wipe', 'off the grease'], 684),
        text('X', 678, { x: 322 }),
        rows(xs, 656, [['Clean', 'X']]),
      ],
    ],
    [table(cells[0], ['Oil the chain and wipe off the grease', '', 'X'], ['Clean', 'X', ''])],
  );
  reads(
    'keeps a tall first cell together',
    [
      [
        rows(xs, 700, [cells[0]]),
        paragraph(['Oil the chain and wipe', 'off all of the old grease', 'with a rag'], 684),
        text('X', 672, { x: 322 }),
        rows(xs, 644, [['Clean', 'X']]),
      ],
    ],
    [table(cells[0], ['Oil the chain and wipe off all of the old grease with a rag', '', 'X'], ['Clean', 'X', ''])],
  );
  reads(
    'keeps a value with its unit on the next line',
    [
      [
        rows(xs, 700, [
          ['Part', 'Note', 'Max'],
          ['Hose', 'Soft', '12'],
          ['', '', 'bar'],
          ['Tap', 'Hard', '230'],
          ['', '', 'V'],
          ['', '', '110'],
        ]),
      ],
    ],
    [table(['Part', 'Note', 'Max'], ['Hose', 'Soft', '12 bar'], ['Tap', 'Hard', '230 V'], ['', '', '110'])],
  );
  const faults = [
    [['Fault'], ['Remedy']],
    [
      ['The pump does not start when the float', 'drops'],
      ['Check the fuse and', 'replace it'],
    ],
    [['Noise'], ['Tighten all the bolts', 'of the base']],
    [['The motor smells of smoke and is', 'very hot'], ['Unplug it']],
  ];
  const cellByCell = (x) =>
    faults.flatMap((row, n) =>
      row.map((cell, column) => paragraph(cell, n ? 712 - 24 * n : 700, { x: [72, x][column] })),
    );
  for (const [name, x] of Object.entries({ 'stand apart': 300, touch: 246 }))
    reads(
      `of two columns that wrap and ${name} has a paragraph for each row`,
      [[cellByCell(x), text(`${FILLER} rest.`, 616)]],
      [...faults.map((row) => row.flat().join(' ')), `${FILLER} rest.`],
    );
  reads(
    'gives a merged cell to each of its columns',
    [
      [
        grid([70, 220, 420], [712, 696, 680, 664]),
        '320 712 m 320 680 l S',
        rows(xs, 700, [cells[0], cells[1], ['Belt', 'never']], 16),
      ],
    ],
    [table(cells[0], cells[1], ['Belt', 'never', 'never'])],
  );
  const more = [
    ['Belt', '', 'X'],
    ['Seal', 'X', ''],
  ];
  const ruled = (body) => [
    grid([70, 220, 320, 420], [412, ...body.map((_, n) => 396 - 16 * n)]),
    rows(xs, 400, body, 16),
  ];
  reads('keeps its header on the next page', [ruled(cells), ruled(more)], [table(...cells), table(cells[0], ...more)]);
});

describe('columns that are drawn row by row', () => {
  const columns = [
    ['The north gate opens at six and', 'closes at dusk. Dogs are let in', 'if they are kept on a lead.'],
    ['The south gate is for vans and', 'is never open to visitors, who', 'must go round by the road.'],
    ['The west gate was walled up in', 'the war. Its arch is still there', 'and can be seen from the pond.'],
  ];
  const across = (columns) => columns[0].map((_, n) => columns.map((column) => column[n]));
  reads(
    'are read one after the other',
    [[rows([40, 220, 400], 700, across(columns))]],
    columns.map((lines) => lines.join(' ')),
  );
  const terms = [
    ['The pump makes a loud noise.', 'Tighten the bolts of the base.'],
    ['The pump gives no water at all.', 'Clean the inlet with a brush.'],
  ];
  reads(
    'are not terms and their meanings',
    [[rows([72, 320], 700, terms)]],
    terms.map((row) => row.join(' ')),
  );
});

describe('a hyphen at the end of a line', () => {
  const joined = {
    'Use [--dry-|run] now.': 'Use [--dry-run] now.',
    'Open /etc/pump-|rules now.': 'Open /etc/pump-rules now.',
    'Order AB-|12 or 12-|volt kits.': 'Order AB-12 or 12-volt kits.',
    'Write to help-|desk@example.org now.': 'Write to help-desk@example.org now.',
    'It is up-to-|date and anti-|Stokes.': 'It is up-to-date and anti-Stokes.',
    'Do pre-|and post-checks.': 'Do pre- and post-checks.',
    'An e-mail is an e-|mail.': 'An e-mail is an e-mail.',
    'Set PRESSURE to the PRES-|SURE limit.': 'Set PRESSURE to the PRESSURE limit.',
  };
  for (const [broken, whole] of Object.entries(joined)) reads(whole, [[paragraph(broken.split('|'), 700)]], [whole]);
});

describe('a line that runs from right to left', () => {
  // As drawn, from left to right.
  const [first, second] = ['\\343\\342\\341\\340', '\\340\\341\\342\\343\\340\\341'];
  const drawn = (words) => [[text(words, 700, { font: 'F3' })]];
  reads('may start with a Latin word', drawn(`.${second} ${first} USB`), ['USB אבגד באדגבא.']);
  reads('may end with a Latin word and a number', drawn(`Mac 10 ${second} ${first}`), ['אבגד באדגבא Mac 10']);
  reads('has its brackets, if they are named by shape', drawn(`.\\(${second}\\) ${first}`), ['אבגד (באדגבא).']);
  reads('has its brackets, if they are named by meaning', drawn(`.\\)${second}\\( ${first}`), ['אבגד (באדגבא).']);
  reads('does not turn an English sentence', drawn(`${first} is the first word (of all).`), [
    'אבגד is the first word (of all).',
  ]);
});

describe('glyphs', () => {
  reads(
    'give way to their actual text',
    [[`/Span << /ActualText (10 kg) >> BDC ${text('\\344\\344', 700, { font: 'F3' })} EMC`]],
    ['10 kg'],
  );
  test('with no name are marked in a word, with a warning', async () => {
    const { all, stderr } = await readPages([
      [paragraph([FILLER], 700), text('call the o\\344ce.', 688, { font: 'F3' })],
    ]);
    assertHolds(all, 'call the o\ufffdce.');
    assertHolds(stderr, 'page 1: its fonts do not name some letters');
  });
  test('that spoil many words leave their page out, with a warning', async () => {
    const spoilt = ['a\\344b cd\\344 ef', '\\345ab \\345cd ef'].map((words) => [text(words, 700, { font: 'F3' })]);
    const { all, stderr } = await readPages([[text('Keep it dry.', 700)], ...spoilt]);
    assert.equal(all, 'Keep it dry.');
    assertHolds(stderr, 'pages 2, 3: its fonts do not say which letters they draw, so its text is left out');
  });
});

describe("a form's value", () => {
  const widget = (keys, x, y, width = 90) =>
    `<< /Subtype /Widget ${keys} /Rect [${x} ${y - 4} ${x + width} ${y + 10}] >>`;
  reads(
    'stands by its label',
    [
      [
        text('Name: ________', 700),
        text('Town', 670),
        text('Heated', 620, { x: 90 }),
        text('Code:', 590),
        text('Size:', 560),
      ],
    ],
    ['Name: Ann Lee', 'Town', 'Leeds', '[x] Heated', 'Code:', 'Size: Large'],
    {
      objects: [form(text('Large', 200, { size: 500, x: 0 })).replace('600 800', '4500 700')],
      annotations: [
        widget('/FT /Ch /Ff 131072 /V (L) /AP << /N 3 0 R >>', 120, 560),
        widget('/FT /Tx /Ff 8192 /V (walrus)', 120, 590),
        widget('/FT /Tx /F 2 /V (walrus)', 220, 590),
        widget('/Parent << /FT /Btn >> /AS /On', 72, 620, 12),
        widget('/FT /Tx /V (Leeds)', 72, 655),
        widget('/FT /Tx /V (Ann Lee)', 102, 700),
      ].join(' '),
    },
  );
  reads(
    'stands by its label once the form is flattened',
    [[paragraph(['Cut-off:', 'Restart:'], 700), paragraph(['6.5 bar', '2 bar'], 700, { x: 200 })]],
    ['Cut-off: 6.5 bar', 'Restart: 2 bar'],
  );
});

describe('a printed checkbox', () => {
  const label = text('Includes VAT', 700, { x: 86 });
  const boxes = {
    square: '72 699 9 9 re S',
    round: '72 703 m 72 710 82 710 82 703 c 82 696 72 696 72 703 c f',
  };
  for (const [name, box] of Object.entries(boxes))
    test(`earns a warning if it is drawn ${name}`, async () => {
      assertHolds((await readPages([[box, label]])).stderr, 'page 1: a checkbox is a drawing');
    });
  reads('is read if an X is typed in it', [[boxes.square, text('X', 700, { x: 73 }), label]], ['X Includes VAT']);
  reads('is not a bullet', [['72 701 4.5 4.5 re S', label]], ['Includes VAT']);
});

describe('what pages repeat', () => {
  const bodies = ['Oil it.', 'Dry it.', 'Seal it.', 'Store it.'];
  const pages = (extra) => bodies.map((body, n) => [text(body, 500), extra(n)]);
  const dropped = {
    'a head of two lines': (n) => paragraph(['Pump guide', `Revision 4, sheet ${n + 7}`], 760),
    'a page number at the top': (n) => text(`Page ${n + 1}`, 760),
    'a small head with a page number': (n) => text(`Pump guide ${n + 1}`, 760, { size: 8 }),
    'Roman page numbers': (n) => text(['iii', 'iv', 'v', 'vi'][n], 100),
    'a foot above a page number': (n) => [text('(c) Acme. All rights reserved.', 55), text(`- ${n + 1} -`, 25)],
    'a pale watermark': () => ['0.85 g', text('DRAFT', 400, { size: 60 })],
    'a slanted watermark': () => ['1 0 0 rg 0.7 0.7 -0.7 0.7 200 200 cm', text('DRAFT', 0, { size: 60 })],
    'a declared watermark': () => `/Artifact << /Subtype /Watermark >> BDC ${text('DRAFT', 400)} EMC`,
  };
  for (const [name, extra] of Object.entries(dropped)) reads(`is dropped as ${name}`, pages(extra), bodies);
  const notes = ['Contains nuts.', 'Contains sesame.', 'Contains nuts.', 'Contains nuts.'];
  reads(
    'is kept as a sentence at the foot of some pages',
    pages((n) => text(notes[n], 60)),
    bodies.flatMap((body, n) => [body, notes[n]]),
  );
  const labels = notes.map((note) => note.slice(0, -1));
  reads(
    'is kept as a label that differs on some pages',
    pages((n) => text(labels[n], 680)).map((page) => page.reverse()),
    bodies.flatMap((body, n) => [labels[n], body]),
  );
  for (const step of [(n) => `Step ${n + 1}`, (n) => `Exam question ${n + 5} of 9`])
    reads(
      `is kept as "${step(0)}" at the top`,
      pages((n) => text(step(n), 760)).map((page) => page.reverse()),
      bodies.flatMap((body, n) => [step(n), body]),
    );
  reads(
    'is kept outside the margins',
    pages(() => text('Contains nuts', 300)),
    bodies.flatMap((body) => [body, 'Contains nuts']),
  );
});

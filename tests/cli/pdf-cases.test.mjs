/** Small files from ReportLab, Typst and Chromium, each of which is easy to misread. */
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertHolds, caseFolder, forBoth, native } from './commands.mjs';
import { FLAGS } from './pdf-files.mjs';

const CASES = {
  'broken-sentence': ['in the shade. Never spray a swarm with water on a cold day.', 'Leave the box until dusk'],
  columns: [
    'Dogs are allowed on the gravel paths',
    'near to the water.\n\nThe south gate is kept for deliveries and is never',
  ],
  'covered-text': ['A day pass costs 18 euros. Bring your own gloves.'],
  'edge-loss': [2, 4, 5].map((days) => `${days} days in a paper bag.\n\nContains nuts.`),
  'fake-bold': ['The maximum load is 60 kilograms per shelf.\n\nNever stand on the shelf.'],
  form: ['Cut-off pressure: 6.5 bar\n\nRestart pressure: 2 bar\n\nNight mode: [x]\n\nFrost guard: [ ]'],
  hyphens: ['--no-confirm', 'number 4471-220.', 'temperature', 'https://example.org/spare-parts for'],
  indic: ['बिजली का बिल हर महीने की पहली तारीख को मिलता है। शिकायत के लिए कार्यालय में प्रार्थना पत्र दीजिए।'],
  'note-marks': [
    'The fee is 25 pounds a year. The rule dates from 2019. A shed may cover 6 m^2.',
    '1 Set by the council',
  ],
  'page-labels': ['Feed syrup in autumn'],
  'rtl-mixed': ['حتى 1.5 لتر (لا أكثر) ثم صلها بالكهرباء.', 'انقل الملفات من Linux إلى Windows'],
  struck: ['The yearly fee is 55 pounds. Guests must sign the book.'],
  'table-cells': [
    '| Task | Monthly | Quarterly | Yearly |',
    '| Oil the chain | X |  |  |\n| Replace the filter |  |  | X |\n| Check the belt |  | X |  |',
  ],
  watermark: ['A swarm leaves on a warm day', 'In April look for eggs.'],
};
const UNWANTED = {
  'fake-bold': /Never[^]*Never/,
  'page-labels': /^(i+|\d)$/m,
  watermark: /DRAFT|Town Hive|Revision/,
};

forBoth((askbook) => {
  for (const [name, parts] of Object.entries(CASES)) {
    test(`pdf-${name} reads as its page shows`, async () => {
      const { out, stderr } = await askbook.index(caseFolder(`pdf-${name}`), FLAGS);
      const all = (await native.passages(out)).map((passage) => passage.text).join('\n');
      assertHolds(all, ...parts);
      if (name in UNWANTED) assert.doesNotMatch(all, UNWANTED[name]);
      assert.doesNotMatch(stderr, /warning/);
    });
  }
});

test('a watermark is neither the title nor a section', async () => {
  const { out } = await native.index(caseFolder('pdf-watermark'), FLAGS);
  const [hit] = (await native.json(['search', out, 'syrup'])).hits;
  assert.equal(hit.title, 'Swarms');
  assert.doesNotMatch(JSON.stringify(hit), /DRAFT/);
});

/** Words are found as readers type them. */
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { MODEL } from '../support/books.mjs';
import { caseFolder, native } from './commands.mjs';

const CASES = {
  'version-prefix': [
    ['What changed in 2.4.1?', 'changelog.md', 'v2.4.1'],
    ['2.4', 'changelog.md', 'v2.4.1'],
  ],
  'joined-words-units': [
    ['wifi', 'wifi.md'],
    ['email', 'mail.md'],
    ['16 GB', 'ram.md'],
    ['12V', 'ram.md'],
    ['250 ms', 'ram.md'],
    ['USA', 'norm.md'],
  ],
  'korean-one-syllable': [
    ['키', 'a.md'],
    ['앱', 'b.md'],
  ],
  'german-compounds': [
    ['Ventil', 'a.md'],
    ['Netzteil', 'b.md'],
    ['Groesse', 'c.md'],
    ['Tuer', 'c.md'],
  ],
  'front-matter-keywords': [
    ['antivirus', 'blocked.md'],
    ['troubleshooting', 'blocked.md'],
    ['quarantine', 'blocked.md'],
  ],
  'stop-word-keywords': [
    ['for loop', 'for.md'],
    ['WHERE clause', 'where.md'],
    ['this keyword', 'this.md'],
  ],
  'exact-title': [['Backups', 'backups.md']],
  'heading-question': [['What is a sprocket?', 'sprockets.md', 'What is a sprocket?']],
  'quoted-phrase': [['"access token expired"', 'a.md']],
  emoji: [['What does 🧪 mean?', 'legend.md']],
};

for (const [name, questions] of Object.entries(CASES)) {
  test(`${name}, by keywords and with meaning`, async () => {
    const { out } = await native.index(caseFolder(name), ['--model', MODEL]);
    for (const [question, path, section] of questions) {
      for (const flags of [['--keyword'], []]) {
        const { hits, covered } = await native.json(['search', out, question, ...flags]);
        const found = { path: hits[0]?.path, section: section && hits[0]?.section, covered };
        assert.deepEqual(found, { path, section, covered: true }, `${question} ${flags}`);
      }
    }
  });
}

test('the quotation is of the version that was asked about', async () => {
  const { out } = await native.index(caseFolder('version-prefix'));
  const { text } = await native.json(['ask', out, 'What changed in 2.4.1?']);
  assert.match(text, /Fixes a crash when printing/);
  assert.doesNotMatch(text, /1\.4\.2/);
});

test('a mended spelling is reported', async () => {
  const { out } = await native.index(caseFolder('exact-title'));
  const { corrections } = await native.json(['search', out, 'clamp overnihgt']);
  assert.deepEqual(corrections, [{ typed: 'overnihgt', searched: 'overnight' }]);
  assert.match((await native.run(['search', out, 'overnihgt'])).stdout, /no "overnihgt". Searched for "overnight"/);
  assert.equal((await native.json(['search', out, 'overnight'])).corrections, undefined);
});

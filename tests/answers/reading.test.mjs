/** `book.outline` and `book.read`. */
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { buildIndex } from '../support/books.mjs';
import { filler, open, openSample } from './support.mjs';

const book = await openSample();

test('the outline lists pages and sections in reading order', async () => {
  const entries = (await book.outline()).filter(({ path }) => path === '03-sensors.md');
  assert.deepEqual(
    entries.slice(0, 2).map(({ kind, depth, label, url }) => [kind, depth, label, url]),
    [
      ['page', 0, 'Sensors', '/sensors'],
      ['section', 1, 'Encoders', '/sensors#encoders'],
    ],
  );
});

test('a page or a section is read by its label, path or URL', async () => {
  for (const name of ['Sensors', 'sensors', '03-sensors.md', '/sensors', 'https://book.example/sensors/?x=1']) {
    const { title, markdown, passages } = await book.read(name);
    assert.match(markdown, /^# Sensors\n\nProprioceptive[^]*## Encoders[^]*## Range sensors/, name);
    assert.ok(title === 'Sensors' && passages.every(({ text }) => markdown.includes(text)), name);
  }
  for (const name of ['Encoders', 'Sensors > Encoders', '/sensors#encoders', '03-sensors.md#encoders']) {
    const { kind, markdown } = await book.read(name);
    assert.deepEqual(
      [kind, /^## Encoders\n/.test(markdown), markdown.includes('lidar')],
      ['section', true, false],
      name,
    );
  }
});

test('the Markdown is the page as it was, however it was cut', async () => {
  const code = Array.from({ length: 90 }, (_, n) => `def step_${n}():\n    return ${n}${n % 7 ? '' : '\n'}`).join('\n');
  const rows = Array.from({ length: 90 }, (_, n) => `| pump ${n} | ${n} |`).join('\n');
  const items = Array.from({ length: 60 }, (_, n) => `- item ${n}\n  - inner ${n}`).join('\n');
  const page = `# Long\n\n${(filler(1) + filler(2)).trim()}\n\n\`\`\`python\n${code}\n\`\`\`\n\n## Table\n\n| a | b |\n| --- | --- |\n${rows}\n\n## Empty\n\n### List\n\n${items}`;
  for (const args of [[], ['--max-chars', '300'], ['--max-chars', '400', '--overlap-chars', '100']]) {
    const long = await open({ index: await buildIndex({ 'long.md': page }, { args }) });
    assert.equal((await long.read('long.md')).markdown, page, args.join(' '));
  }
});

test('a section that shares a passage comes without its neighbours', async () => {
  const short = await open({
    index: await buildIndex({
      'a.md': '# Tea\n\n## Green\n\nAt 80.\n\n## Black\n\nAt 100.\n\n### Assam\n\nStrong.\n\n## White\n\nAt 70.',
    }),
  });
  assert.equal((await short.read('Black')).markdown, '## Black\n\nAt 100.\n\n### Assam\n\nStrong.');
});

test('what cannot be read is refused with its cause', async () => {
  await assert.rejects(book.read('Cooking'), { code: 'page_not_found', message: /"Cooking"/ });
  await assert.rejects(book.read(''), { code: 'invalid_option' });
  await assert.rejects((await open({ retriever: async () => [] })).outline(), { message: /options\.index/ });
});

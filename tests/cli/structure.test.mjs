/** A table, a code block or a title that passages cut through still reaches the reader and the model whole. */
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { startLlmServer } from '../support/llm-server.mjs';
import { caseFolder, native } from './commands.mjs';

const indexOf = async (name) => (await native.index(caseFolder(name))).out;
const ask = async (name, question) => native.json(['ask', await indexOf(name), question]);

async function promptFor(t, name, question) {
  const llm = await startLlmServer();
  t.after(() => llm.close());
  llm.reply({ pieces: ['See the source [1].'] });
  await native.run(['ask', await indexOf(name), question, '--endpoint', llm.endpoint, '--model', 'm']);
  return llm.requests[0].body.messages.at(-1).content;
}

test('a row far down a table is quoted and sent under its header', async (t) => {
  const question = 'How much does pump-090 cost?';
  const header = '| Model | Weight in kg | Flow in litres | Warranty in years | Price in euros |';
  const { text, citations } = await ask('table-header', question);
  assert.equal(text.match(/^> \|.*/m)[0], `> ${header}`);
  assert.match(text, /pump-090/);

  const [{ fullText }] = citations;
  assert.ok(!fullText.includes(header));
  const source = `>\n${header}\n|${' --- |'.repeat(5)}\n${fullText}\n</source>`;
  assert.ok((await promptFor(t, 'table-header', question)).includes(source));
});

test('the middle of a long code block is quoted and sent in its fence', async (t) => {
  const question = 'how do I anneal glass';
  assert.match((await ask('code-as-prose', question)).text, /^> ```python\n(> .*\n)*> .*anneal.*\n(> .*\n)*> ```\n/m);
  assert.match(await promptFor(t, 'code-as-prose', question), />\n```python\n[^`]*anneal[^`]*\n```\n<\/source>/);
});

test('code is quoted under its title', async () => {
  const content = 'Kettles boil water.\n\n```python title="Example timer script"\nimport time\n```';
  const { out } = await native.index({ 'kettles.jsonl': JSON.stringify({ id: 'kettle', content }) });
  const { text } = await native.json(['ask', out, 'show me an example timer script']);
  assert.match(text, /> Example timer script\n> ?\n> ```python\n> import time\n/);
});

test('a short page is not answered from the middle of its title', async () => {
  const { text, citations } = await ask('passage-starts-mid-title', 'Getting started');
  assert.match(citations[0].fullText, /^(# Getting started\n\n)?Plug in the lamp/);
  assert.match(text, /^> \*\*Getting started\*\*\n>\n> Plug in the lamp/);
});

async function outlineOf(book) {
  const entries = await native.json(['inspect', (await native.index(book)).out, '--outline']);
  return entries.map(({ depth, number, name }) => `${' '.repeat(depth)}${number}|${name}`);
}

test('the outline follows SUMMARY.md, with its numbers, and names no hidden page', async () => {
  const outline = await outlineOf({
    'SUMMARY.md': '# Summary\n\n- [Legs](z.md)\n  - [Walking](a.md)\n- [Secret](s.md)\n',
    'z.md': '# All about legs\n\nTwo or four.',
    'a.md': '# Gait\n\nOne foot.\n\n## Running\n\nNo foot.',
    's.md': '---\ndraft: true\n---\nNot yet.',
  });
  assert.deepEqual(outline, ['1|Legs', ' 1.1|Walking', '  |Running']);
});

test('without one it follows positions, categories and file names', async () => {
  const outline = await outlineOf({
    'ch10.md': '# Ten\n\nText.',
    'ch2.md': '# Two\n\nText.',
    'start.md': '---\nsidebar_position: 1\nsidebar_label: Start here\n---\nText.',
    'motion/_category_.json': '{ "label": "2. Motion", "position": 2 }',
    'motion/walk.md': '# 2.2 Bipedal Locomotion\n\nText.',
  });
  assert.deepEqual(outline, ['|Start here', '2|Motion', ' 2.2|Bipedal Locomotion', '|Two', '|Ten']);
});

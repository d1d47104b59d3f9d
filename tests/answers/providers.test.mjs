/** The ways of particular providers, as they reach a turn. */
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { startLlmServer } from '../support/llm-server.mjs';
import { effortOf } from '../support/llm/rules.mjs';
import { LIDAR, openSample } from './support.mjs';

const server = await startLlmServer();
const book = await openSample({ llm: { endpoint: server.endpoint, maxRetries: 0 } });
after(() => server.close());

test('an answer that Gemini filtered does not pass as complete', async () => {
  for (const finish of ['content_filter: RECITATION', 'content_filter: SAFETY', 'RECITATION']) {
    server.reply({ text: 'A lidar measures', finish });
    const { state, incomplete, error } = await book.ask(LIDAR);
    assert.deepEqual([state, incomplete, error.code], ['failed', 'failed', 'llm_refused'], finish);
  }
});

test("Gemma's thought is reasoning", async () => {
  server.reply({ pieces: ['<tho', 'ught>Perhaps [2].</thou', 'ght>It times light [1].'] });
  let thoughts = 0;
  const { text } = await book.ask(LIDAR, { onThinking: () => thoughts++ });
  assert.deepEqual([text, thoughts], ['It times light [1].', 1]);
});

test('reasoning and citation markup that a server leaves in the text do not reach the turn', async () => {
  for (const reply of [
    '[THINK]Maybe sound [2]. No.[/THINK]It times light [1].',
    '<|channel|>analysis<|message|>Sound [2]?<|end|><|start|>assistant<|channel|>final<|message|>It times light [1].',
    'It times light [1].\ue200cite\ue202turn0search0\ue201',
    '<cite index="1-1">It times light</cite>.',
    'It times light [1, p. 3].',
  ]) {
    server.reply({ pieces: [...reply] });
    const { text, claims } = await book.ask(LIDAR);
    assert.deepEqual([text, claims.map(({ number }) => number)], ['It times light [1].', [1]], reply);
  }
});

test('a server that asks for max_completion_tokens gets it', async () => {
  const azure = await startLlmServer({ provider: 'openai' });
  after(() => azure.close());
  const turn = await (await openSample({ llm: { endpoint: azure.endpoint, model: 'm', maxTokens: 99 } })).ask(LIDAR);
  assert.deepEqual([turn.state, azure.requests.at(-1).body.max_completion_tokens], ['completed', 99]);
});

for (const [provider, model, efforts] of [
  ['openai', 'never-reasons', ['low', undefined]],
  ['openrouter', 'm', ['low']],
  ['gemini', 'm', ['low']],
  ['anthropic', 'm', ['low']],
  ['ollama', 'any', ['none']],
  ['llama.cpp', 'any', [undefined]],
]) {
  test(`${provider} is asked for little reasoning if it takes that, and refuses it only once`, async (t) => {
    const llm = await startLlmServer({ provider });
    t.after(() => llm.close());
    const own = await openSample({ llm: { endpoint: llm.endpoint, provider, model, maxRetries: 0 } });
    assert.deepEqual([(await own.ask(LIDAR)).state, (await own.ask(LIDAR)).state], ['completed', 'completed']);
    assert.deepEqual(llm.requests.map(effortOf), [...efforts, efforts.at(-1)]);
  });
}

test('a citation may touch a word of any language, and a decimal comma is a point', async () => {
  for (const text of [
    '它用LIDAR[1]测距。',
    'Es misst Licht[1].',
    'It takes hours[1], or less.',
    '它用光测距[来源1]。',
  ]) {
    server.reply({ text, bytewise: true });
    assert.deepEqual(
      (await book.ask(LIDAR)).claims.map(({ number }) => number),
      [1],
      text,
    );
  }
  for (const [figure, weak] of [
    ['1,8', false],
    ['1.8', false],
    ['18', true],
  ]) {
    server.reply({ text: `A stepper motor turns ${figure} degrees per step [1].` });
    assert.equal((await book.ask('degrees per step of a stepper motor')).claims[0].weak, weak, figure);
  }
});

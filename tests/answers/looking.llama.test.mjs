/** A tiny real model, with no grammar to help it. Being offered the loop must cost it no answers. */
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { startLlama } from '../support/llama.mjs';
import { native, toJsonLines } from '../cli/commands.mjs';
import { sampleIndex } from '../support/books.mjs';

const QUESTIONS = {
  'How does a lidar measure distance?': 'timing a pulse of laser light',
  'why does my stalled motor get hot': 'A stalled motor generates none',
  'What is backlash?': 'Backlash is the play',
  'PWM duty cycle': 'The duty cycle is the fraction',
  'how do I stop integral windup': 'clamp the integral',
  'gyroscope drift': 'a small bias accumulates',
  'Does an encoder remember its position?': 'forgets its position',
  'Ziegler Nichols tuning': 'raises the proportional gain alone',
};

test('it loses no more answers with the loop than without', async (t) => {
  const llama = await startLlama('chat', { cite: false });
  t.after(() => llama.close());
  const paths = ['03-sensors.md', '04-actuators.md', '05-control.mdx'];
  const lines = Object.entries(QUESTIONS).map(([question, text]) => ({
    question,
    gold: paths.map((path) => ({ path, text })),
  }));
  const model = ['--endpoint', llama.endpoint, '--model', llama.model, '--max-tokens', '40'];
  const args = ['eval', await sampleIndex(), '-', '--max-context-chars', '2000', ...model];
  const options = { input: toJsonLines(lines), env: { ASKBOOK_API_KEY: llama.apiKey } };
  const { all: without } = await native.json([...args, '--no-plan'], options);
  const { all: looping } = await native.json(args, options);
  t.diagnostic(`${without.answered} answered without the loop, ${looping.answered} with, in ${looping.calls} calls`);
  assert.ok(without.answered > 0 && looping.answered >= without.answered);
  assert.equal(looping.inPlannedPrompt, 1);
});

/** A tiny real model plans, with no grammar to help it. Its plans are often bad, and must cost little. */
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

test('its plans lose at most one answer in eight', async (t) => {
  const llama = await startLlama('chat', { cite: false });
  t.after(() => llama.close());
  const paths = ['03-sensors.md', '04-actuators.md', '05-control.mdx'];
  const lines = Object.entries(QUESTIONS).map(([question, text]) => ({
    question,
    gold: paths.map((path) => ({ path, text })),
  }));
  const model = ['--endpoint', llama.endpoint, '--model', llama.model, '--plan-timeout-ms', '30000'];
  const args = ['eval', await sampleIndex(), '-', '--max-context-chars', '4000', ...model];
  const { all, unplanned } = await native.json(args, {
    input: toJsonLines(lines),
    env: { ASKBOOK_API_KEY: llama.apiKey },
  });
  t.diagnostic(`${all.inPrompt} without plans, ${all.inPlannedPrompt} with; ${unplanned} replies were no plan`);
  assert.ok(unplanned <= lines.length / 2, 'Most replies were no plan.');
  assert.equal(all.inPrompt, 1);
  assert.ok(all.inPlannedPrompt >= 7 / 8, `${all.inPlannedPrompt}`);
});

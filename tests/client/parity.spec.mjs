import { sampleIndex } from '../support/books.mjs';
import { expectSameHits } from './parity.mjs';
import { LIDAR, WINDUP, test } from './support.mjs';

test('the browser finds the same hits in the sample book as the command', async ({ page }) => {
  const questions = [
    LIDAR,
    WINDUP,
    'Why does my arm jerk near full stretch?',
    'what is invrse kinematcs',
    'check_watchdog',
    'Is Ziegler–Nichols naïve? 机器人 🤖',
    'Who painted the Sistine Chapel?',
  ].map((question) => ({ question }));
  await expectSameHits(page, await sampleIndex(), [...questions, { question: 'How do I stop it?', history: [WINDUP] }]);
});

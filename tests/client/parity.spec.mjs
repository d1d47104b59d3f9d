import { sampleIndex } from '../support/books.mjs';
import { expectSameHits } from './parity.mjs';
import { LIDAR, WINDUP, expect, test } from './support.mjs';

const QUESTIONS = [
  LIDAR,
  WINDUP,
  'Why does my arm jerk near full stretch?',
  'what is invrse kinematcs',
  'check_watchdog',
  'Is Ziegler–Nichols naïve? 机器人 🤖',
  'Who painted the Sistine Chapel?',
]
  .map((question) => ({ question }))
  .concat({ question: 'How do I stop it?', history: [WINDUP] });

test('the browser finds the same hits in the sample book as the command', async ({ page }) => {
  expect(await expectSameHits(page, await sampleIndex(), QUESTIONS)).toEqual([
    '/dist/wasm/client_bg.wasm',
    '/dist/wasm/embedder_relaxed_bg.wasm',
  ]);
});

test('so does a browser without relaxed SIMD, from the other wasm', async ({ page }) => {
  await page.addInitScript(() => {
    const { validate } = WebAssembly;
    const RELAXED_SWIZZLE = '253,128,2';
    WebAssembly.validate = (bytes) => !bytes.join().includes(RELAXED_SWIZZLE) && validate(bytes);
  });
  expect(await expectSameHits(page, await sampleIndex(), QUESTIONS)).toEqual([
    '/dist/wasm/client_bg.wasm',
    '/dist/wasm/embedder_bg.wasm',
  ]);
});

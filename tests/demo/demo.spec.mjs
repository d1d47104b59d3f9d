import { readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { TOOLS } from '../../scripts/lib/paths.mjs';
import { ask, askWithEncoder, openChat, openInBook, watchErrors } from '../support/reader.mjs';
import { ROOT, tempFolder } from '../support/books.mjs';
import { freePort, startProgram } from '../support/programs.mjs';
import { serve } from '../support/server.mjs';

let demo;
test.afterEach(() => demo?.stop());
test.setTimeout(600_000);

async function npmStart(env) {
  const flags = process.env.ASKBOOK_RELEASE ? ['--release'] : [];
  const port = await freePort();
  const command = ['npm', 'start', '--', '--port', port, '--dist', tempFolder(), '--no-autoreload', ...flags];
  demo = await startProgram(command, /server listening/, { cwd: ROOT, env: { ...process.env, ...env } });
  return `http://127.0.0.1:${port}`;
}

test('npm start serves a book whose citations land, and whose text can be asked about', async ({ page }) => {
  const errors = watchErrors(page);
  await page.goto(await npmStart());
  await expect(page.getByRole('note')).toHaveCount(0);
  await page.getByRole('button', { name: 'What is inverse kinematics?' }).click();
  await expect(page.getByRole('log')).toContainText('finds the joint angles');
  await expect(page.getByRole('button', { name: /^Source 1\b/ }).first()).toBeVisible();

  const turn = await askWithEncoder(page, 'How does the Ziegler–Nichols method find the ultimate gain?');
  await openInBook(page, turn.citations[0].number);
  await expect(page).toHaveURL(/\/control#tuning-the-gains$/);
  await expect(page.getByRole('article').getByText('until the system oscillates steadily')).toBeInViewport();

  await page.getByRole('button', { name: 'Search the book' }).click();
  await page.getByRole('combobox', { name: 'Search the book' }).fill('watchd');
  await page.keyboard.press('Enter');
  await expect(page).toHaveURL(/\/safety/);
  await page.getByRole('article').getByText('A watchdog timer stops the motors').click({ clickCount: 3 });
  await page.getByRole('button', { name: 'Ask about this' }).click();
  expect((await ask(page, 'Why is this needed?')).selectedText).toContain('A watchdog timer stops the motors');
  expect(errors).toEqual([]);
});

test('without the model, the demo says so and answers from the prebuilt index', async ({ page }) => {
  const tools = tempFolder();
  for (const name of readdirSync(TOOLS)) if (name !== 'models') symlinkSync(join(TOOLS, name), join(tools, name));
  const emptyHub = await serve({});
  await page.goto(await npmStart({ ASKBOOK_TOOLS: tools, HF_ENDPOINT: emptyHub.url }).finally(emptyHub.close));

  await expect(page.getByRole('note')).toContainText('search uses keywords alone');
  await openChat(page);
  const turn = await ask(page, 'What is integral windup?');
  expect(turn.retrieval).toBe('keyword');
  expect(turn.citations[0].url).toBe('/control#integral-windup');
});

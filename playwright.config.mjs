import { existsSync } from 'node:fs';
import { defineConfig } from '@playwright/test';
import { chromiumOptions } from './scripts/lib/browsers.mjs';
import { EVAL_SETS } from './scripts/lib/paths.mjs';

const LLAMA = '**/*.llama.spec.mjs';
const EVAL = '**/*.eval.spec.mjs';
const INTEGRATION = '**/*.integration.spec.mjs';
const BUDGETS = '**/*.budgets.spec.mjs';
const SLOW = '**/*.slow.spec.mjs';
const ON_EVERY_HOST = '**/*.hosts{,.slow}.spec.mjs';
/** Those of them that have most to do with the page around the widget. */
const ON_THE_PAGE = '**/{place,search}.hosts.spec.mjs';
const PACKAGING = '**/packaging/*.spec.mjs';
const PACKAGE = '**/packaging/package.spec.mjs';
const DOCUSAURUS = '**/packaging/docusaurus-*.spec.mjs';

export default defineConfig({
  testDir: 'tests',
  forbidOnly: Boolean(process.env.CI),
  // Generous, because a busy machine is no reason to fail.
  timeout: 120_000,
  expect: { timeout: 20_000 },
  workers: 2,
  reporter: 'list',
  use: { launchOptions: chromiumOptions(), actionTimeout: 120_000 },
  projects: [
    { name: 'browser', testMatch: '**/*.spec.mjs', testIgnore: [LLAMA, EVAL, INTEGRATION, BUDGETS, SLOW, PACKAGING] },
    { name: 'slow', testMatch: SLOW },
    // The projects of one suite run side by side. Each has one worker, whose tests share an installation.
    { name: 'package-docusaurus', testMatch: ON_THE_PAGE, use: { host: 'docusaurus' }, timeout: 900_000, workers: 1 },
    { name: 'package', testMatch: PACKAGE, timeout: 900_000, workers: 1 },
    {
      name: 'installs-docusaurus',
      testMatch: [DOCUSAURUS, ON_EVERY_HOST],
      testIgnore: ON_THE_PAGE,
      use: { host: 'docusaurus' },
      timeout: 900_000,
      workers: 1,
    },
    { name: 'installs', testMatch: PACKAGING, testIgnore: [PACKAGE, DOCUSAURUS], timeout: 900_000, workers: 1 },
    {
      name: 'budgets',
      testMatch: BUDGETS,
      // The evaluation sets, which have the real book, are not part of the repository.
      testIgnore: existsSync(EVAL_SETS) ? [] : '**/book.budgets.spec.mjs',
      timeout: 900_000,
    },
    { name: 'integration', testMatch: INTEGRATION, timeout: 300_000 },
    { name: 'llama', testMatch: LLAMA, timeout: 300_000, workers: 1 },
    { name: 'eval', testMatch: EVAL, timeout: 900_000, workers: 1 },
  ],
});

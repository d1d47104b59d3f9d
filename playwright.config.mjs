import { defineConfig } from '@playwright/test';
import { chromiumOptions } from './scripts/lib/browsers.mjs';

const LLAMA = '**/*.llama.spec.mjs';
const EVAL = '**/*.eval.spec.mjs';
const INTEGRATION = '**/*.integration.spec.mjs';
const DOCUSAURUS = '**/packaging/docusaurus-*.spec.mjs';
const ON_EVERY_HOST = '**/*.hosts.spec.mjs';
const PACKAGING = '**/packaging/*.spec.mjs';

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
    { name: 'browser', testMatch: '**/*.spec.mjs', testIgnore: [LLAMA, EVAL, INTEGRATION, PACKAGING] },
    // These two run side by side. Within the second, `cargo install` replaces a command that another test runs.
    {
      name: 'packaging-docusaurus',
      testMatch: [DOCUSAURUS, ON_EVERY_HOST],
      use: { host: 'docusaurus' },
      timeout: 900_000,
      workers: 1,
    },
    { name: 'packaging', testMatch: PACKAGING, testIgnore: DOCUSAURUS, timeout: 900_000, workers: 1 },
    { name: 'integration', testMatch: INTEGRATION, timeout: 300_000 },
    { name: 'llama', testMatch: LLAMA, timeout: 300_000, workers: 1 },
    { name: 'eval', testMatch: EVAL, timeout: 900_000, workers: 1 },
  ],
});

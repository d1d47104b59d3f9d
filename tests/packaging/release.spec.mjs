/** What holds only for the optimised build. */
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { listFiles } from '../../scripts/lib/files.mjs';
import { DIST, ROOT, TARGET, TOOLS } from '../../scripts/lib/paths.mjs';
import { install, newProject } from './project.mjs';

/** What the oldest supported browsers have. */
const BASELINE = ['bulk-memory', 'multivalue', 'nontrapping-float-to-int', 'reference-types', 'simd'];

function isValidWith(features, file) {
  const tool = join(ROOT, 'node_modules/binaryen/bin/wasm-opt');
  const flags = features.map((feature) => `--enable-${feature}`);
  return spawnSync(process.execPath, [tool, join(DIST, 'wasm', file), ...flags], { stdio: 'ignore' }).status === 0;
}

test('only the faster encoder needs relaxed SIMD', () => {
  for (const name of ['client', 'widget', 'search', 'extras', 'embedder'])
    expect(isValidWith(BASELINE, `${name}_bg.wasm`), name).toBe(true);
  expect(isValidWith(BASELINE, 'embedder_relaxed_bg.wasm')).toBe(false);
  expect(isValidWith([...BASELINE, 'relaxed-simd'], 'embedder_relaxed_bg.wasm')).toBe(true);
});

test('the package holds no trace of the build machine', async () => {
  const dist = join(await install(newProject()), 'node_modules/askbook/dist');
  const files = listFiles(dist);
  expect(files).toContain('wasm/client_bg.wasm');
  for (const path of files) {
    const bytes = readFileSync(join(dist, path));
    for (const folder of [ROOT, TARGET, TOOLS, homedir()])
      expect(bytes.includes(`${folder}/`), `${folder} in ${path}`).toBe(false);
  }
});

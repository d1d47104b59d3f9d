/** The npm command on a Node that has relaxed SIMD. */
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { cpSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { INTEGRATIONS } from '../../scripts/integrations.mjs';
import { DIST, MODEL, ROOT, SAMPLE_BOOK, tempFolder } from '../support/books.mjs';
import { native, snapshot } from './commands.mjs';

test('Node 22 embeds with the relaxed kernel, and writes the same bytes as the native command', async () => {
  const [dist, out] = [tempFolder({ 'package.json': '{ "type": "module" }' }), tempFolder()];
  cpSync(DIST, dist, { recursive: true });
  symlinkSync(join(ROOT, 'node_modules'), join(dist, 'node_modules'));
  // Without it, the other kernel cannot stand in unnoticed.
  rmSync(join(dist, 'wasm', 'embedder_bg.wasm'));
  const command = [join(dist, 'cli', 'main.js'), 'index', SAMPLE_BOOK, '--out', out, '--model', MODEL];
  execFileSync(INTEGRATIONS.node22(), [...command, '--threads', '1'], { env: { ASKBOOK_CACHE_DIR: tempFolder() } });
  assert.deepEqual(snapshot(out), snapshot((await native.index(SAMPLE_BOOK, ['--model', MODEL])).out));
});

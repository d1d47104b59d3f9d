import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from '@playwright/test';
import { EXE, TARGET, TOOLS } from '../../scripts/lib/paths.mjs';
import { ROOT, SAMPLE_BOOK, tempFolder } from '../support/books.mjs';
import { newProject, plainEnv, run, shared } from './project.mjs';

/** These installs share the checkout's tools and build cache, so what it has compiled is not compiled again. */
const env = () => ({ ...plainEnv(), ASKBOOK_TOOLS: TOOLS, CARGO_TARGET_DIR: TARGET });

/** A repository of the working tree as it stands: no ignored file, and so no node_modules and no dist/. */
const repository = shared(async () => {
  const folder = tempFolder();
  const files = await run(ROOT, ['git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard'], env());
  for (const file of files.split('\0').filter((path) => path && existsSync(join(ROOT, path)))) {
    cpSync(join(ROOT, file), join(folder, file));
  }
  const git = ['git', '-c', 'user.name=Test', '-c', 'user.email=test@example.org', '-c', 'commit.gpgsign=false'];
  for (const args of [['init'], ['add', '--all'], ['commit', '--message', 'Snapshot']])
    await run(folder, [...git, ...args]);
  return folder;
});

async function expectToIndexAndSearch(folder, command) {
  await run(folder, [...command, 'index', SAMPLE_BOOK, '--out', 'index', '--model', 'none']);
  const { hits } = JSON.parse(await run(folder, [...command, 'search', 'index', 'What is integral windup?', '--json']));
  expect(hits[0].section).toBe('Integral windup');
}

test('npm installs the package from a git URL', async () => {
  const folder = newProject();
  await run(folder, ['npm', 'install', '--prefer-offline', `git+${pathToFileURL(await repository())}`], env());
  await expectToIndexAndSearch(folder, ['npx', '--no', 'askbook']);
  await run(folder, ['node', '--input-type=module', '--eval', "import 'askbook'; import 'askbook/widget';"]);
});

test('npm pack works in a fresh clone', async () => {
  const clone = tempFolder();
  await run(clone, ['git', 'clone', await repository(), '.']);
  const output = await run(clone, ['npm', 'pack', '--prefer-offline'], env());
  for (const name of ['client', 'widget', 'indexer']) expect(output).toContain(`dist/wasm/${name}_bg.wasm`);
  expect(await run(clone, ['git', 'status', '--porcelain'])).toBe('');
});

test('cargo installs the command from a git URL', async () => {
  const root = tempFolder();
  const source = ['--git', pathToFileURL(await repository()).href, '--locked'];
  await run(root, ['cargo', 'install', ...source, '--debug', '--root', root, '--target-dir', TARGET], env());
  const installed = join(root, 'bin', `askbook${EXE}`);
  // Cargo moves the command out of the build cache, where other tests expect it.
  cpSync(installed, join(TARGET, 'debug', `askbook${EXE}`), { force: false });
  await expectToIndexAndSearch(root, [installed]);
});

import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from '@playwright/test';
import { marked } from 'marked';
import { EXE, TARGET, TOOLS } from '../../scripts/lib/paths.mjs';
import { ROOT, SAMPLE_BOOK, tempFolder } from '../support/books.mjs';
import { askWithEncoder, openChat } from '../support/reader.mjs';
import { serve } from '../support/server.mjs';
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
  writeFileSync(join(folder, '.npmrc'), 'allow-git=root\n');
  await run(folder, ['npm', 'install', '--prefer-offline', `git+${pathToFileURL(await repository())}`], env());
  await expectToIndexAndSearch(folder, ['npx', '--no', 'askbook']);
  await run(folder, ['node', '--input-type=module', '--eval', "import 'askbook'; import 'askbook/widget';"]);
});

test("the README's own steps lead from a fresh clone to a cited answer", async ({ page }) => {
  const readme = readFileSync(join(ROOT, 'README.md'), 'utf8');
  const blocks = marked
    .lexer(readme.replace(/^## Run and test[^]*?(?=^## )/m, ''))
    .filter(({ type }) => type === 'code');
  const written = (language) => blocks.filter(({ lang }) => lang === language).map(({ text }) => text);
  const folder = tempFolder({ 'my-site/package.json': '{ "private": true }' });
  cpSync(join(SAMPLE_BOOK, '03-sensors.md'), join(folder, 'my-site/docs/sensors.md'));
  const script = written('sh')
    .join('\n')
    .replace('REPOSITORY_URL', await repository());
  const caches = { npm_config_prefer_offline: 'true', ASKBOOK_CACHE_DIR: join(TOOLS, 'readme-cache') };
  await run(folder, ['sh', '-ec', script], { ...env(), ...caches });
  expect(await run(join(folder, 'askbook'), ['git', 'status', '--porcelain'])).toBe('');

  const site = await serve({ '/': join(folder, 'my-site/public') });
  site.route(
    '/',
    `<!doctype html><title>Site</title><script type="importmap">{ "imports": { "askbook": "/askbook-code/index.js" } }</script>
    ${written('html')}<script type="module">${written('js').at(-1)}</script>`,
  );
  try {
    const logged = page.waitForEvent('console');
    await page.goto(site.url);
    expect((await logged).text()).toMatch(/lidar[^]* \/sensors#/i);
    await openChat(page);
    expect((await askWithEncoder(page, 'How does a lidar measure distance?')).citations[0].url).toMatch(/^\/sensors#/);
  } finally {
    await site.close();
  }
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

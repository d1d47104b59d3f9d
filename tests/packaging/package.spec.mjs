import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from '@playwright/test';
import { listFiles } from '../../scripts/lib/files.mjs';
import { deadLinks, pagesIn } from '../docs/links.mjs';
import { MODEL, ROOT, SAMPLE_BOOK, sampleIndex, tempFolder } from '../support/books.mjs';
import { freePort, startProgram } from '../support/programs.mjs';
import { serve } from '../support/server.mjs';
import { copyFixture, install, newProject, plainEnv, run, shared, tarball, userOptions } from './project.mjs';
import { ask, askWithEncoder, launcher, openChat, watchErrors } from '../support/reader.mjs';

const QUESTION = 'What is inverse kinematics?';

/** A project with the package alone, and the sample book's index as the package's own command makes it. */
const project = shared(async () => {
  const folder = await install(newProject());
  await run(folder, ['npx', '--no', 'askbook', 'index', SAMPLE_BOOK, '--out', 'askbook', '--model', MODEL]);
  return folder;
});

async function runScript(source) {
  writeFileSync(join(await project(), 'script.js'), source);
  return run(await project(), ['node', 'script.js']);
}

const tool = (name, ...args) => [join(ROOT, 'node_modules/.bin', name), ...args];

test.describe('the tarball', () => {
  test('passes publint and arethetypeswrong', async () => {
    await run(ROOT, tool('publint', 'run', await tarball(), '--strict'), plainEnv());
    await run(ROOT, tool('attw', await tarball(), '--profile', 'esm-only'), plainEnv());
  });

  test('has exact types for a strict consumer', async () => {
    const folder = copyFixture('typescript', await project());
    expect(await run(folder, tool('tsc'))).toBe('');
    expect(await run(folder, tool('tsc', '--module', 'preserve', '--moduleResolution', 'bundler'))).toBe('');
  });

  test('brings only undici and the MCP SDK, no install script, and its licences', async () => {
    const installed = join(await project(), 'node_modules/askbook');
    const { packages } = JSON.parse(readFileSync(join(await project(), 'package-lock.json'), 'utf8'));
    const names = Object.keys(packages).map((path) => path.replace('node_modules/', ''));
    const sdk = ['@modelcontextprotocol/core', '@modelcontextprotocol/server', '@opentelemetry/api', 'zod'];
    expect(names.sort()).toEqual(['', 'askbook', 'undici', ...sdk].sort());
    expect(Object.values(packages).filter((it) => it.hasInstallScript)).toEqual([]);

    const files = listFiles(installed);
    expect(files).toEqual(expect.arrayContaining(['LICENSE-APACHE', 'LICENSE-MIT', 'README.md']));
    expect(readFileSync(join(installed, 'dist/THIRD-PARTY-NOTICES.txt'), 'utf8')).toMatch(/^leptos [^]*^temml /m);
  });

  test('holds all the docs, and whatever they link to', async () => {
    const installed = join(await project(), 'node_modules/askbook');
    expect(pagesIn(installed)).toHaveLength(pagesIn(ROOT).length);
    expect(deadLinks(installed)).toEqual([]);
  });

  test('gives its own help and version through npx, as the docs say to ask', async () => {
    const npx = async (...args) => run(await project(), ['npx', '--no', ...args]);
    for (const args of [
      ['askbook', 'help'],
      ['--', 'askbook', '--help'],
    ])
      expect(await npx(...args)).toMatch(/^ {2}init [^]*^ {2}proxy /m);
    expect(await npx('askbook', 'help', 'init')).toContain('--workflow');
    expect(await npx('askbook', 'init', '--help')).toContain('--workflow');
    expect(await npx('askbook', 'help', 'proxy')).toContain('--upstream');
    expect(await npx('--', 'askbook', '--version')).toMatch(/^askbook \d/m);
  });

  test('indexes with no Rust, to the very bytes of the native command', async () => {
    const manifest = (index) => readFileSync(join(index, 'manifest.json'), 'utf8');
    expect(manifest(join(await project(), 'askbook'))).toBe(manifest(await sampleIndex()));
  });
});

test.describe('Node', () => {
  test('every entry can be imported during server rendering', async () => {
    const imports = ['', '/widget', '/search', '/docusaurus', '/proxy', '/proxy/node', '/mcp', '/qdrant'].map(
      (entry) => `import 'askbook${entry}';`,
    );
    expect(await runScript(`${imports.join('\n')} console.log('imported');`)).toBe('imported\n');
  });

  test('a script searches an index folder, and ends by itself', async () => {
    const output = await runScript(`
      import { openBook } from 'askbook';
      const book = await openBook({ index: 'askbook' });
      await book.loadEncoder();
      console.log(JSON.stringify(await book.search('${QUESTION}', { topK: 3 })));`);
    const { retrieval, hits } = JSON.parse(output);
    expect(retrieval).toBe('hybrid');
    expect(hits[0]).toMatchObject({ path: '02-kinematics.mdx', section: 'Inverse kinematics' });
  });
});

test.describe('a plain page', () => {
  const PAGE = `<!doctype html><html lang="en"><meta charset="utf-8"><title>Plain</title><main>The page itself.</main>
    <script type="module" src="/node_modules/askbook/dist/widget.js"></script><ask-book index="/askbook/"></ask-book>`;
  let server;
  test.beforeEach(async () => {
    server = await serve({ '/': await project() });
    server.route('/', PAGE);
  });
  test.afterEach(() => server.close());

  test('gives a cited answer', async ({ page }) => {
    const errors = watchErrors(page);
    await page.goto(server.url);
    await openChat(page);
    expect((await askWithEncoder(page, QUESTION)).citations[0].section).toBe('Inverse kinematics');
    await expect(page.getByRole('button', { name: /^Source 1\b/ }).last()).toBeVisible();
    expect(errors).toEqual([]);
  });

  test('works on a host that compresses in transit and does not know the type of wasm', async ({ page }) => {
    const headers = { 'content-type': 'application/octet-stream', 'content-encoding': 'gzip' };
    server.route(/\.(bin|wasm)$/, ({ file }) => ({ body: gzipSync(file), headers }));
    await page.goto(server.url);
    await openChat(page);
    expect((await askWithEncoder(page, QUESTION)).citations[0].section).toBe('Inverse kinematics');
  });

  test('names the directive that a strict policy lacks, and leaves the page working', async ({ page }) => {
    server.route('/', { body: PAGE, headers: { 'content-security-policy': "default-src 'self'" } });
    await page.goto(server.url);
    await launcher(page).click();
    await expect(page.getByText("'wasm-unsafe-eval'")).toBeVisible();
    await expect(page.getByRole('main')).toHaveText('The page itself.');
  });

  test('can use the headless library, which loads nothing of the widget', async ({ page }) => {
    server.route('/', '<!doctype html><title>Headless</title>');
    await page.goto(server.url);
    const section = await page.evaluate(async (question) => {
      const { openBook } = await import('/node_modules/askbook/dist/index.js');
      const book = await openBook({ index: '/askbook/' });
      return (await book.ask(question)).citations[0].section;
    }, QUESTION);
    expect(section).toBe('Inverse kinematics');
    expect(server.requests.filter(({ path, body }) => path.includes('widget') || body?.includes('leptos'))).toEqual([]);
  });
});

test.describe('a Vite app', () => {
  const app = shared(async () => {
    const folder = await install(copyFixture('vite', newProject()), 'vite@8.4.5');
    cpSync(join(await project(), 'askbook'), join(folder, 'public/askbook'), { recursive: true });
    return folder;
  });

  async function expectCitedAnswers(page, url) {
    const errors = watchErrors(page);
    await page.goto(url);
    await expect(page.locator('output')).toHaveText('/sensors#range-sensors');
    expect(page.workers().length, 'the search runs in a worker').toBeGreaterThan(0);
    await openChat(page);
    expect((await askWithEncoder(page, QUESTION)).citations[0].section).toBe('Inverse kinematics');
    // Maths is drawn by a module that loads on demand.
    await ask(page, 'Which formula gives the distance from the round-trip time of a lidar pulse?');
    await expect(page.getByRole('log').locator('math').first()).toBeVisible();
    expect(errors.filter((error) => !error.includes('favicon'))).toEqual([]);
  }

  test('works when built for a sub-path', async ({ page }) => {
    const out = tempFolder();
    await run(await app(), ['npx', '--no', 'vite', 'build', '--base', '/app/', '--outDir', out]);
    // The policy would refuse a part of the wasm that the bundler had turned into a data URL.
    const server = await serve({ '/app/': out }, { headers: { 'content-security-policy': "connect-src 'self'" } });
    await expectCitedAnswers(page, `${server.url}/app/`).finally(server.close);
  });

  test('works under the dev server', async ({ page }) => {
    const port = await freePort();
    const command = ['node', 'node_modules/.bin/vite', '--host', '127.0.0.1', '--port', port, '--strictPort'];
    const vite = await startProgram(command, /ready in/, userOptions(await app()));
    await expectCitedAnswers(page, `http://127.0.0.1:${port}/`).finally(vite.stop);
  });
});

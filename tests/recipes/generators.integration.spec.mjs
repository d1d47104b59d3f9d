/** Sites that `askbook init` has set up, built by their own generators for a sub-path. A reader then follows a citation. */
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { expect, test } from '@playwright/test';
import { INTEGRATIONS } from '../../scripts/integrations.mjs';
import { listFiles, writeAtomically } from '../../scripts/lib/files.mjs';
import { editFile, install, run, userOptions } from '../packaging/project.mjs';
import { askbook, tempFolder } from '../support/books.mjs';
import { freePort, startProgram } from '../support/programs.mjs';
import { ask, openChat, openInBook } from '../support/reader.mjs';
import { serve } from '../support/server.mjs';
import { highlightedSentence } from '../widget/site.mjs';

const SENTENCE = 'Grease keeps the teeth from wearing, and must be renewed every thousand hours.';
const HEADING = "Oil & grease: what's needed";
const FILLER = 'A gearbox trades the speed of a motor for torque.\n\n'.repeat(40);

const pages = (folder) => ({
  [`${folder}/index.md`]: '# Machines\n\nThis book is about small machines.\n',
  [`${folder}/sensing/lidar.md`]: '# Lidar\n\nA lidar measures distance by timing pulses of light.\n',
  [`${folder}/own.md`]: '---\naskbook: false\n---\n# Own\n\nA walrus opts out.\n',
  [`${folder}/staff.md`]: '---\nsearch: false\n---\n# Staff\n\nA walrus opts out of search.\n',
  [`${folder}/drive/gears.md`]: `# Gears\n\n${FILLER}## ${HEADING}\n\n${SENTENCE} Use one that is made for plastics if the gears are printed.\n`,
});

const chapters = (folder) => ({
  ...pages(folder),
  [`${folder}/SUMMARY.md`]:
    '- [Machines](index.md)\n- [Lidar](sensing/lidar.md)\n- [Gears](drive/gears.md)\n- [Own](own.md)\n',
  [`${folder}/solutions.md`]: '# Solutions\n\nA walrus is not listed.\n',
});

const BUILD_SCRIPT = ['sh', 'build.sh', '--model', 'none', '--strict', '--llms'];
const MKDOCS_YML = `site_name: Machines
theme: { name: mkdocs, highlightjs: false }
extra:
  askbook_args: [--model, none, --strict, --llms]
`;
const MKDOCS_URL = 'site_url: https://example.org/machines/\n';

const mdbook = { bin: () => dirname(INTEGRATIONS.mdbook()), build: BUILD_SCRIPT, start: 'sensing/lidar.html' };
const mkdocs = { bin: INTEGRATIONS.python, build: ['mkdocs', 'build', '--strict'], start: 'sensing/lidar/' };
const vitepress = { packages: ['vitepress@1.6.4'], build: BUILD_SCRIPT, start: 'sensing/lidar.html' };

/** Each generator as it comes, told the sub-path by BASE, and with every folder and the sub-path in its own settings. */
const SITES = {
  mdBook: {
    ...mdbook,
    files: { ...chapters('src'), 'book.toml': '[book]\ntitle = "Machines"\n' },
    BASE: '/machines/',
    out: 'book',
  },
  'mdBook with its own settings': {
    ...mdbook,
    files: {
      ...chapters("Ada's text"),
      'book.toml': `book.src = "Ada's text"
build.build-dir = "built site"
[output.html]
theme = "look"
site-url = "/machines/"
[output.markdown]`,
    },
    out: 'built site/html',
  },
  MkDocs: { ...mkdocs, files: { ...pages('docs'), 'mkdocs.yml': MKDOCS_YML }, BASE: '/machines/', out: 'site' },
  'MkDocs with its own settings': {
    ...mkdocs,
    files: {
      ...pages('text'),
      'base.yml': `${MKDOCS_URL}docs_dir: text\nsite_dir: public\n`,
      'mkdocs.yml': `INHERIT: base.yml\nhooks:\n  - own.py\nextra_javascript: [askbook.mjs]\n${MKDOCS_YML}`,
      'own.py': '',
    },
    out: 'public',
  },
  VitePress: {
    ...vitepress,
    files: { ...pages('docs'), 'package.json': '{ "type": "module", "devDependencies": { "vitepress": "1" } }' },
    BASE: '/machines/',
    out: 'docs/.vitepress/dist',
  },
  'VitePress with its own settings and theme': {
    ...vitepress,
    files: {
      ...pages('text'),
      '.vitepress/config.mts': `import { defineConfig } from 'vitepress';
export default defineConfig({ base: '/machines/', srcDir: 'text', outDir: 'built' });`,
      '.vitepress/theme/index.ts': `import DefaultTheme from 'vitepress/theme';
export default { extends: DefaultTheme,
};`,
    },
    byHand(project, printed) {
      const [, imports, method] = /^(import .*)\n\n\/\/.*\n([^]*?^},)/m.exec(printed);
      editFile(join(project, '.vitepress/theme/index.ts'), (own) => `${imports}\n${own.replace(/};$/, `${method}};`)}`);
    },
    out: 'built',
  },
};

/** A site in the folder `site` of a repository, with the package installed at the top. */
async function setUp({ files, packages = [], bin = tempFolder, BASE, byHand }) {
  const repository = tempFolder({ 'package.json': '{ "private": true, "type": "module" }' });
  const project = join(repository, 'site');
  for (const [path, text] of Object.entries(files)) writeAtomically(join(project, path), text);
  await install(repository, ...packages);
  await run(repository, ['git', 'init']);
  const printed = await run(repository, ['npx', '--no', 'askbook', 'init', 'site', '--workflow', '--proxy']);
  byHand?.(project, printed);
  return { repository, project, env: { PATH: bin() + delimiter + process.env.PATH, BASE } };
}

/** VitePress adds this style from a script, to stop transitions while it sets light or dark. */
const VITEPRESS_STYLE = "'sha256-skqujXORqzxt1aE0NNXxujEanPTX6raoqSscTV/Ww/Y='";

/** A Content Security Policy that lets through no inline script or style but the generator's own. */
function policyOf(folder) {
  const html = listFiles(folder).filter((path) => path.endsWith('.html'));
  const inline = html.flatMap((path) => [
    ...readFileSync(join(folder, path), 'utf8').matchAll(/<(script|style)[^>]*>([^]*?)<\/\1>/g),
  ]);
  const own = inline.map((match) => match[2]).filter((code) => !/ask-?book/.test(code));
  const hashes = [...new Set(own)].map((code) => `'sha256-${createHash('sha256').update(code).digest('base64')}'`);
  return `script-src 'self' 'wasm-unsafe-eval' ${hashes.join(' ')}; style-src-elem 'self' ${VITEPRESS_STYLE} ${hashes.join(' ')}`;
}

async function expectCitationToOpen(page, url) {
  const errors = [];
  page.on('pageerror', (error) => errors.push(error.message));
  page.on('console', (message) => /Content Security Policy/.test(message.text()) && errors.push(message.text()));
  await page.goto(url);
  await openChat(page);
  await expect(page.locator('ask-book')).toHaveCount(1);
  const { references } = await ask(page, 'How often is grease renewed?');
  expect(references.filter(({ fullText }) => fullText.includes(SENTENCE))).toHaveLength(1);
  await openInBook(page);
  await expect(page).toHaveURL(/\/machines\/drive\/gears.*#./);
  await expect.poll(() => page.evaluate(highlightedSentence).catch(() => null)).toContain(SENTENCE);
  const anchor = decodeURIComponent(new URL(page.url()).hash.slice(1));
  await expect(page.locator(`[id="${anchor}"]`)).toContainText('grease');
  await expect(page.getByRole('log')).toContainText('How often is grease renewed?');
  expect(errors).toEqual([]);
}

async function expectSiteToWork(page, folder, start) {
  const site = await serve({ '/machines/': folder }, { headers: { 'content-security-policy': policyOf(folder) } });
  try {
    await expectCitationToOpen(page, `${site.url}/machines/${start}`);
    expect(site.requests.filter(({ path, status }) => path.includes('askbook') && status !== 200)).toEqual([]);
  } finally {
    await site.close();
  }
}

/** Has actionlint check the workflow, and gives its text. */
function lintWorkflow(repository) {
  const workflow = join(repository, '.github/workflows/pages.yml');
  execFileSync(INTEGRATIONS.actionlint(), [workflow], { stdio: 'inherit' });
  return readFileSync(workflow, 'utf8');
}

for (const [name, site] of Object.entries(SITES)) {
  test(name, async ({ page }) => {
    const { repository, project, env } = await setUp(site);
    for (let builds = 0; builds < 2; builds++) await run(project, site.build, env);
    const out = join(project, site.out);
    expect(listFiles(out).filter((path) => /^(proxy|askbook-code\/dist)\/|askbook_hook/.test(path))).toEqual([]);
    const { stdout: passages } = await askbook(['inspect', join(out, 'askbook'), '--passages']);
    expect(passages).not.toContain('walrus');
    await expectSiteToWork(page, out, site.start);
    const text = (path) => readFileSync(join(out, path), 'utf8');
    for (const built of ['index.html', site.start.replace(/\/$/, '/index.html')]) {
      const [, copy] = /text\/markdown" href="\/machines\/(.*?)"/.exec(text(built));
      expect(text('llms.txt')).toContain(`/machines/${copy})`);
      expect(text(copy)).toMatch(/^# /);
    }
    expect(text('llms-full.txt')).not.toContain('walrus');

    const workflow = lintWorkflow(repository);
    expect(workflow).toContain('working-directory: site\n');
    expect(workflow).toContain(`- run: ${site.build.slice(0, 2).join(' ')}\n`);
    expect(workflow).toMatch(new RegExp(`path: '?site/${site.out}'?\\n`));
  });
}

test("Docusaurus's workflow is valid, in a folder whose name needs quotes", async () => {
  const repository = tempFolder({ '.git/HEAD': '', "Ada's: #1/docusaurus.config.js": 'export default {};' });
  await askbook(['init', join(repository, "Ada's: #1"), '--workflow']);
  expect(lintWorkflow(repository)).toContain("path: 'Ada''s: #1/build'\n");
});

test.describe("MkDocs's other commands", () => {
  const site = { ...mkdocs, files: { ...pages('docs'), 'mkdocs.yml': MKDOCS_URL + MKDOCS_YML } };

  test('gh-deploy ships the index', async ({ page }) => {
    const { project, env } = await setUp(site);
    const [remote, deployed] = [tempFolder(), tempFolder()];
    await run(remote, ['git', 'init', '--bare']);
    await run(project, ['git', 'remote', 'add', 'origin', remote]);
    await run(project, ['mkdocs', 'gh-deploy', '--message', 'Deploy'], env);
    await run(deployed, ['git', 'clone', '--branch', 'gh-pages', remote, '.']);
    await expectSiteToWork(page, deployed, site.start);
  });

  test('serve has the chat, and leaves out the same pages', async ({ page }) => {
    const { project, env } = await setUp(site);
    const address = `127.0.0.1:${await freePort()}`;
    const server = await startProgram(['mkdocs', 'serve', '-a', address], /Serving on/, userOptions(project, env));
    await expectCitationToOpen(page, `http://${address}/machines/${site.start}`).finally(server.stop);
    expect(server.output()).toContain('Indexed 3 pages');
    expect(existsSync(join(project, 'site'))).toBe(false);
  });

  test('a build fails if the index does', async () => {
    const { project, env } = await setUp(site);
    editFile(join(project, 'mkdocs.yml'), (settings) => settings.replace('--strict', '--no-such-flag'));
    await expect(run(project, ['mkdocs', 'build'], env)).rejects.toThrow(/--no-such-flag[^]*could not index/);
  });
});

/** Docusaurus sites that use the packed package. They share one installation, since that is slow to make. */
import { cpSync, mkdtempSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { MODEL, ROOT, tempFolder } from '../support/books.mjs';
import { freePort, startProgram } from '../support/programs.mjs';
import { copyFixture, editFile, install, run, shared, userOptions } from './project.mjs';

export const EXAMPLE = join(ROOT, 'www/docusaurus-example');

/** Words that occur only on the fixture's draft, unlisted and opted-out pages. */
export const HIDDEN_WORDS = ['quokkaberry', 'narwhalcake', 'axolotlclause'];

/** The example's locked dependencies, with the tarball in place of its link to the checkout. */
export const workspace = shared(() => {
  const folder = tempFolder();
  for (const file of ['package.json', 'package-lock.json']) {
    cpSync(join(EXAMPLE, file), join(folder, file));
    editFile(join(folder, file), (json) =>
      JSON.stringify(JSON.parse(json), (key, value) =>
        /^(\.\.\/\.\.|(node_modules\/)?askbook)$/.test(key) ? undefined : value,
      ),
    );
  }
  symlinkSync(MODEL, join(folder, 'model'));
  return install(folder);
});

export async function newSite() {
  return copyFixture('docusaurus', mkdtempSync(join(await workspace(), 'site-')));
}

async function command(...args) {
  return ['node', join(await workspace(), 'node_modules/.bin/docusaurus'), ...args];
}

const siteEnv = (config) => ({ SITE: JSON.stringify(config), DOCUSAURUS_NO_PERSISTENT_CACHE: '1' });

/** Runs the `docusaurus` command on a site, with `config` laid over the fixture's. Resolves to its output. */
export async function docusaurus(site, config, args, env) {
  return run(site, await command(...args), { ...siteEnv(config), ...env });
}

export async function build(site, config, args = [], env = {}) {
  const out = tempFolder();
  return { site, out, log: await docusaurus(site, config, ['build', '--out-dir', out, ...args], env) };
}

export async function startDevServer(site, config, args, env) {
  const port = await freePort();
  const start = await command('start', '--no-open', '--host', '127.0.0.1', '--port', port, ...args);
  const server = await startProgram(
    start,
    /compiled (successfully|with)/i,
    userOptions(site, { ...siteEnv(config), ...env }),
  );
  return { ...server, url: `http://127.0.0.1:${port}` };
}

/** Every passage of an index, as the installed command lists them. */
export async function passagesOf(index) {
  const lines = await run(await workspace(), ['node_modules/.bin/askbook', 'inspect', index, '--passages']);
  return lines
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
}

/** Follows each passage's link in the browser, and expects its page and its anchor. */
export async function expectLinksToResolve(page, origin, passages) {
  const byRoute = new Map(passages.map((passage) => [passage.url, passage]));
  for (const { url, title } of [...byRoute.values()].sort((a, b) => a.url.localeCompare(b.url))) {
    const response = await page.goto(origin + url);
    // A change of anchor alone makes no request.
    if (response) expect(response.status(), url).toBe(200);
    await expect(page.getByRole('heading', { level: 1 }), url).toHaveText(title);
    const anchor = decodeURIComponent(new URL(url, origin).hash.slice(1));
    if (anchor) await expect(page.locator(`article [id="${anchor}"]`), url).toHaveCount(1);
  }
}

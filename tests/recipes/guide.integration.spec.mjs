/** Follows the packed docs/deploy.md from an empty Docusaurus site. Its commands and its config are taken from its text. */
import { appendFileSync, cpSync, existsSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { INTEGRATIONS } from '../../scripts/integrations.mjs';
import { which } from '../../scripts/lib/process.mjs';
import { workspace } from '../packaging/docusaurus-site.mjs';
import { editFile, run, userOptions } from '../packaging/project.mjs';
import { freePort, startProgram } from '../support/programs.mjs';
import { serve } from '../support/server.mjs';
import { BACKLASH, ask, badge, expect, log, openChat, test, visit } from '../widget/harness.mjs';
import { BOOK } from '../widget/site.mjs';
import { OFFLINE } from './support.mjs';

const [KEY, REPORTS_KEY] = ['the-free-key-of-the-author', 'a-password-of-my-own'];
const DECLINED = 'How much does a gearbox cost?';

const CONFIG = `export default {
  title: 'Machines',
  url: 'https://someone.github.io',
  baseUrl: '/machines/',
  onBrokenLinks: 'ignore',
  markdown: { format: 'detect' },
  presets: [['classic', { docs: { routeBasePath: '/' }, blog: false, pages: false }]],
};
`;

test('the guide leads to a written answer, a spent budget and a gap on the insights page', async ({ page, llm }) => {
  test.setTimeout(900_000);
  const folder = mkdtempSync(join(await workspace(), 'site-'));
  cpSync(join(BOOK, 'gears.md'), join(folder, 'docs/gears.md'));
  writeFileSync(join(folder, 'docusaurus.config.js'), CONFIG);
  writeFileSync(join(folder, 'package.json'), '{ "scripts": { "build": "docusaurus build" } }');
  await run(folder, ['git', 'init']);

  const [site, port] = [await serve({ '/machines/': join(folder, 'build') }), await freePort()];
  const guide = readFileSync(join(await workspace(), 'node_modules/askbook/docs/deploy.md'), 'utf8')
    .replaceAll('https://book-proxy.ACCOUNT.workers.dev', `http://127.0.0.1:${port}`)
    .replace('Bearer PASSWORD', `Bearer ${REPORTS_KEY}`);
  const block = (words) => guide.split(/^```.*\n/m).find((text, at) => at % 2 && text.includes(words));
  const follow = (words) => run(folder, ['sh', '-ec', block(words).replace(/^curl/, `${which('curl')} --noproxy '*'`)]);

  await follow('askbook init');
  expect(existsSync(join(folder, '.github/workflows/pages.yml'))).toBe(true);

  const proxy = join(folder, 'proxy');
  expect(readFileSync(join(proxy, 'wrangler.toml'), 'utf8')).toContain('ORIGINS = "https://someone.github.io"');
  editFile(join(proxy, 'wrangler.toml'), (toml) =>
    toml
      .replace('https://someone.github.io', site.url)
      .replace(/^UPSTREAM = .*/m, `UPSTREAM = "${llm.endpoint}"\nREQUESTS_PER_DAY = "2"`),
  );
  appendFileSync(join(proxy, '.dev.vars'), `API_KEY=${KEY}\nREPORTS_KEY=${REPORTS_KEY}\n`);
  const wrangler = ['node', INTEGRATIONS.wrangler()];
  expect(await run(proxy, [...wrangler, 'deploy', '--dry-run'], OFFLINE)).toMatch(/BookProxy.*Durable Object/);
  const ports = ['--ip', '127.0.0.1', '--port', port, '--inspector-port', await freePort()];
  const worker = await startProgram([...wrangler, 'dev', ...ports], /Ready on/, userOptions(proxy, OFFLINE));
  try {
    expect(await (await fetch(`http://127.0.0.1:${port}`)).text()).toMatch(/is running[^]*has a key[^]*Reports: on\n/);

    // The model is taken from disk, where an author's build downloads it.
    const plugins = block('plugins:').replace('search: true,', "$& model: '../model',");
    editFile(join(folder, 'docusaurus.config.js'), (config) => config.replace(/plugins: \[.*\],/, plugins));
    await run(folder, ['npm', 'run', 'build']);

    await visit(page, `${site.url}/machines/gears/`);
    const reported = (words) =>
      page.waitForResponse((it) => it.status() === 204 && it.request().postData()?.includes(words));
    await page.getByRole('button', { name: 'Search the book' }).click();
    await expect(page.getByText('searches that find nothing, go to the author')).toBeVisible();
    await page.keyboard.type('xylophone');
    await expect(page.getByText('Nothing was found for “xylophone”.')).toBeVisible();
    await Promise.all([reported('xylophone'), page.keyboard.press('Escape')]);

    await openChat(page);
    await ask(page, BACKLASH);
    await expect(log(page)).toContainText('Backlash is the free play between meshing teeth');
    await expect(badge(page)).toBeVisible();
    expect(llm.requests[0].headers.authorization).toBe(`Bearer ${KEY}`);
    llm.reply({ text: 'NOT IN THE BOOK\nIt names no prices.' });
    await ask(page, DECLINED);
    await Promise.all([reported('llm_budget_spent'), ask(page, 'What does a gearbox trade for torque?')]);
    await expect(log(page)).toContainText(
      /allowance of answers is used up\s*Try again in \d+.*Quotations.*trades speed/,
    );
    expect(llm.requests).toHaveLength(2);

    await follow('askbook insights');
    await page.goto(pathToFileURL(join(proxy, 'insights.html')).href);
    expect(await run(folder, ['git', 'status', '--short', '-uall', 'proxy'])).not.toMatch(
      /reports|insights|vars|\.wrangler/,
    );
    const gaps = page.getByRole('region', { name: 'Not answered' });
    for (const text of [DECLINED, 'xylophone']) await expect(gaps).toContainText(text);
    await expect(gaps).not.toContainText(BACKLASH);
    await expect(page.getByRole('main')).toContainText('llm_budget_spent');
  } finally {
    await Promise.all([worker.stop(), site.close()]);
  }
});

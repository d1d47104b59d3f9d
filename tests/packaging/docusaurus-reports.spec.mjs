/** The whole way: from a reader of a Docusaurus site, through the proxy and PostgreSQL, to the author's page. */
import { cpSync, mkdirSync, mkdtempSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { ROOT } from '../support/books.mjs';
import { startPostgres } from '../support/postgres.mjs';
import { freePort, startProgram } from '../support/programs.mjs';
import { serve } from '../support/server.mjs';
import { BACKLASH, ask, button, expect, openChat, test } from '../widget/harness.mjs';
import { BOOK } from '../widget/site.mjs';
import { build, workspace } from './docusaurus-site.mjs';
import { copyFixture, editFile, run, userOptions } from './project.mjs';

test('a question that a reader rated down is on the insights page', async ({ page, llm }) => {
  const [folder, PORT] = [copyFixture('machines', mkdtempSync(join(await workspace(), 'site-'))), await freePort()];
  cpSync(BOOK, join(folder, 'docs'), { recursive: true });
  const proxyUrl = `http://127.0.0.1:${PORT}/v1`;
  editFile(join(folder, 'docusaurus.config.mjs'), (config) =>
    config.replace("llm: { endpoint: '/scripted-llm'", `report: '${proxyUrl}/reports', llm: { endpoint: '${proxyUrl}'`),
  );
  const { out } = await build(folder, {});

  const server = mkdtempSync(join(await workspace(), 'server-'));
  cpSync(join(await workspace(), 'node_modules/askbook/recipes/postgres'), server, { recursive: true });
  mkdirSync(join(server, 'node_modules'));
  symlinkSync(join(ROOT, 'node_modules/pg'), join(server, 'node_modules/pg'));
  const [site, postgres] = [await serve({ '/': out }), await startPostgres()];
  const env = { DATABASE_URL: postgres.url, UPSTREAM: llm.endpoint, MODEL: 'fixed', ORIGINS: site.url, PORT };
  const proxy = await startProgram(['node', 'server.mjs'], /Listening/, userOptions(server, env));
  try {
    await page.goto(`${site.url}/gears`);
    await openChat(page);
    await ask(page, 'Who painted the Sistine Chapel?');
    expect((await ask(page, BACKLASH)).kind).toBe('generated');
    await button(page, 'Not helpful').last().click();
    await page.getByRole('textbox', { name: 'Tell the author more' }).fill('How do I measure it?');
    const stored = page.waitForResponse((response) => response.request().postData()?.includes('measure it'));
    await button(page, 'Send comment').click();
    expect((await stored).status()).toBe(204);

    writeFileSync(join(server, 'reports.jsonl'), postgres.psql('select report from askbook_reports'));
    const flags = ['--index', join(out, 'askbook/latest'), '--site', site.url];
    await run(server, [join(await workspace(), 'node_modules/.bin/askbook'), 'insights', 'reports.jsonl', ...flags]);
    await page.goto(pathToFileURL(join(server, 'insights.html')).href);
    const section = (name) => page.getByRole('region', { name });
    await expect(section('Not answered')).toContainText('Who painted the Sistine Chapel?');
    await expect(section('Never cited pages')).toContainText('Sensors');
    for (const text of [BACKLASH, 'How do I measure it?', 'asked on /gears'])
      await expect(section('Rated unhelpful')).toContainText(text);
    await section('Rated unhelpful').getByRole('link', { name: 'Gears' }).click();
    await expect(page.getByRole('heading', { level: 1 })).toHaveText('Gears');
  } finally {
    await Promise.all([proxy.stop(), site.close()]).then(postgres.stop);
  }
});

/** MCP's Inspector against the packed command, and against the two servers of docs/assistants.md as they stand there. */
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, describe, test } from 'node:test';
import { INTEGRATIONS } from '../../scripts/integrations.mjs';
import { native } from '../cli/commands.mjs';
import { install, newProject, run, userOptions } from '../packaging/project.mjs';
import { OFFLINE } from '../recipes/support.mjs';
import { ROOT, sampleIndex, tempFolder } from '../support/books.mjs';
import { freePort, startProgram } from '../support/programs.mjs';
import { serve } from '../support/server.mjs';
import { HANDSHAKES, linksOf } from './support.mjs';

const QUESTION = 'Why does my arm overshoot after it was held back?';
const GUIDE = readFileSync(join(ROOT, 'docs/assistants.md'), 'utf8');

describe('the Inspector', async () => {
  const [index, project] = [await sampleIndex(), await install(newProject())];
  const site = await serve({ '/askbook/': index });
  after(site.close);
  const { hits } = await native.json(['search', index, QUESTION]);

  function copyFromGuide(name, port) {
    const block = GUIDE.split(/^```.*\n/m).find((text) => text.split('\n')[0].endsWith(` ${name}`));
    writeFileSync(join(project, name), block.replace('https://book.example.org', site.url).replace('8788', port));
  }

  async function start(t, command, ready, port) {
    t.after((await startProgram(command, ready, userOptions(project, OFFLINE))).stop);
    return [`http://127.0.0.1:${port}/mcp`];
  }

  /** Each gives the Inspector's target. */
  const SERVERS = {
    'the command': () => [
      process.execPath,
      'node_modules/.bin/askbook',
      'mcp',
      site.url,
      '-e',
      `ASKBOOK_CACHE_DIR=${tempFolder()}`,
    ],
    Node(t, port) {
      copyFromGuide('server.mjs', port);
      return start(t, ['node', 'server.mjs'], /Listening/, port);
    },
    async Cloudflare(t, port) {
      for (const name of ['worker.js', 'wrangler.toml']) copyFromGuide(name);
      const ports = ['--ip', '127.0.0.1', '--port', port, '--inspector-port', await freePort()];
      return start(t, ['node', INTEGRATIONS.wrangler(), 'dev', ...ports], /Ready on/, port);
    },
  };

  for (const [name, prepare] of Object.entries(SERVERS)) {
    test(`passes against ${name}`, { timeout: 240_000 }, async (t) => {
      const inspector = [
        INTEGRATIONS.node22(),
        INTEGRATIONS.inspector(),
        '--cli',
        ...(await prepare(t, await freePort())),
      ];
      for (const era of Object.keys(HANDSHAKES)) {
        const inspect = async (...args) =>
          JSON.parse(
            await run(project, [...inspector, '--protocol-era', era, '--quiet', ...args], { HOME: tempFolder() }),
          );
        const call = async (tool, args) =>
          (await inspect('--method', 'tools/call', '--tool-name', tool, '--tool-args-json', JSON.stringify(args)))
            .content[0].text;

        assert.equal((await inspect('--method', 'tools/list', '--strict')).tools.length, 3);
        const links = linksOf(await call('search', { query: QUESTION }));
        assert.deepEqual(
          links,
          hits.map(({ url }) => site.url + url),
        );
        assert.ok((await call('read', { page: links[0] })).includes(hits[0].text.slice(0, 60)));
        assert.ok((await call('outline', {})).includes(links[0].split('#')[0]));
      }
    });
  }
});

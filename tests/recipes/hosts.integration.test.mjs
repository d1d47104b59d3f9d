/** Each host's recipe, unedited, on that host's own runtime or builder. */
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text as readText } from 'node:stream/consumers';
import { test } from 'node:test';
import { INTEGRATIONS } from '../../scripts/integrations.mjs';
import { KEY, SITE, chat } from '../proxy/support.mjs';
import { tempFolder } from '../support/books.mjs';
import { startLlmServer } from '../support/llm-server.mjs';
import { freePort, startProgram } from '../support/programs.mjs';
import { fromRecipe, requireHost, startWorker } from './support.mjs';

/** Stands in for Vercel's launcher: it loads what the builder made, and serves its POST. */
const LAUNCHER = `
  const { nodeListener } = await import(process.argv[2]);
  const { POST } = await import(process.argv[3]);
  (await import('node:http')).createServer(nodeListener(POST)).listen(process.env.PORT, '127.0.0.1', () => console.log('Listening'));`;

async function onPort(command, variables, cwd) {
  const PORT = await freePort();
  const env = { ...variables, HOST: '127.0.0.1', PORT, DENO_DIR: tempFolder(), DENO_NO_UPDATE_CHECK: '1' };
  return { ...(await startProgram(command, /Listening/, { cwd, env })), url: `http://127.0.0.1:${PORT}` };
}

const HOSTS = {
  cloudflare: async (variables) => startWorker(await fromRecipe('cloudflare'), variables, variables.UPSTREAM),

  async deno(variables) {
    const command = [INTEGRATIONS.deno(), 'run', '--allow-net=127.0.0.1', '--allow-env', 'main.js'];
    return onPort(command, variables, await fromRecipe('deno'));
  },

  async vercel(variables) {
    // With no "type", the builder turns a .js function into CommonJS, which cannot load the package.
    const workPath = await fromRecipe('vercel', tempFolder({ 'package.json': '{ "private": true }' }));
    const { glob, download, getLambdaOptionsFromFunction } = requireHost('@vercel/build-utils');
    const entrypoint = 'api/chat/completions.mjs';
    const { functions } = JSON.parse(readFileSync(join(workPath, 'vercel.json'), 'utf8'));
    const files = await glob('{api/**,*.json}', workPath);
    const config = { zeroConfig: true, functions, projectSettings: { installCommand: '' } };
    const meta = { skipDownload: true };
    const { output } = await requireHost('@vercel/node').build({
      files,
      entrypoint,
      workPath,
      repoRootPath: workPath,
      config,
      meta,
    });
    assert.equal((await getLambdaOptionsFromFunction({ sourceFile: entrypoint, config })).supportsCancellation, true);
    const deployed = tempFolder();
    await download(output.files, deployed);
    writeFileSync(join(deployed, 'launcher.mjs'), LAUNCHER);
    const modules = [import.meta.resolve('askbook/proxy/node'), join(deployed, output.handler)];
    return onPort(
      [process.execPath, '--no-experimental-require-module', 'launcher.mjs', ...modules],
      variables,
      deployed,
    );
  },
};

for (const [name, start] of Object.entries(HOSTS)) {
  test(`the ${name} recipe`, { timeout: 240_000 }, async (t) => {
    const llm = await startLlmServer({ apiKey: KEY });
    t.after(() => llm.close());
    const proxy = await start({ UPSTREAM: llm.endpoint, API_KEY: KEY, MODEL: 'fixed', ORIGINS: SITE });
    t.after(proxy.stop);
    const post = (origin = SITE, signal) =>
      fetch(`${proxy.url}/api/chat/completions`, {
        method: 'POST',
        headers: { origin },
        body: JSON.stringify(chat),
        signal,
      });

    await t.test('serves its site alone', async () => {
      assert.match(await (await post()).text(), /explains/);
      assert.equal((await post('https://other.example')).status, 403);
    });

    await t.test('passes a long answer on whole, and hides the key in the error at its end', async () => {
      const pieces = Array.from({ length: 300 }, (_, at) => `é${at} `);
      llm.reply({ pieces, delayMs: 1, streamError: { message: `Revoked: ${KEY.slice(0, 14)}***` } });
      const text = await readText((await post()).body);
      assert.deepEqual(text.match(/é\d+ /g), pieces);
      assert.match(text, /Revoked: \[key\]"/);
    });

    await t.test('streams the first words at once, and ends the request when the reader stops', async () => {
      llm.reply({ pieces: ['First'], hold: true, keepAlive: true });
      const stop = new AbortController();
      const reader = (await post(SITE, stop.signal)).body.getReader();
      for (let text = ''; !text.includes('First');) text += Buffer.from((await reader.read()).value);
      stop.abort();
      assert.equal(await llm.requests.at(-1).closed, 'aborted');
    });
  });
}

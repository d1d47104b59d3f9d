/** The rarer turns of a model's download, each of which fetches and checks all of its weights. */
import assert from 'node:assert/strict';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { MODEL } from '../support/books.mjs';
import { BOOK, forBoth, snapshot } from './commands.mjs';
import { DEFAULT, REMEDIES, indexArgs, startHub } from './hub.mjs';

forBoth((askbook) => {
  test("other weights on a mirror's main are refused, and taken only as @main", async (t) => {
    const { hub, env } = await startHub(t);
    const body = readFileSync(join(MODEL, 'model.safetensors')).fill(0, 60e6, 60e6 + 4096);
    hub.route(`${DEFAULT}model.safetensors`, { body });
    await askbook.index(BOOK, ['--model', 'all-MiniLM-L6-v2@main'], { env });
    await askbook.fails(indexArgs(), 'model_invalid', [/another checksum.*@main/, ...REMEDIES], { env });
  });

  test('the default model comes from its pinned revision where the hub has it', async (t) => {
    const { hub, env } = await startHub(t);
    hub.route(/resolve\/[0-9a-f]{40}\/model.safetensors$/, { body: readFileSync(join(MODEL, 'model.safetensors')) });
    await askbook.index(BOOK, [], { env });
    assert.ok(!hub.requests.some(({ path }) => path === `${DEFAULT}model.safetensors`));
  });

  test('zeroed bytes in the cache are noticed, with or without a stored checksum', async (t) => {
    const { env } = await startHub(t);
    const sound = snapshot((await askbook.index(BOOK, [], { env })).out);
    const weights = join(
      env.ASKBOOK_CACHE_DIR,
      'models/sentence-transformers--all-MiniLM-L6-v2--main/model.safetensors',
    );
    for (const forgetChecksum of [false, true]) {
      writeFileSync(weights, readFileSync(weights).fill(0, 60e6, 60e6 + 4096));
      if (forgetChecksum) rmSync(`${weights}.xxh3`);
      const { out, stderr } = await askbook.index(BOOK, [], { env });
      assert.match(stderr, /model.safetensors .* was damaged, and was downloaded again/);
      assert.deepEqual(snapshot(out), sound);
    }
    rmSync(`${weights}.xxh3`);
    await askbook.index(BOOK, [], { env: { ...env, HF_ENDPOINT: 'no hub' } });
  });

  test('a rate limit is waited out, unless it is long', async (t) => {
    const { hub, env } = await startHub(t);
    const limited = (seconds) => ({ ratelimit: `"resolvers";r=0;t=${seconds}` });
    const lift = hub.route(/./, { status: 429, headers: limited(3600) });
    await askbook.fails(indexArgs(), 'model_unreachable', [/HTTP 429.*in 3600 s.*HF_TOKEN/], { env });
    lift();
    let reopens;
    const open = hub.route(/./, ({ response }) => {
      reopens ??= setTimeout(open, 1500);
      response.writeHead(429, limited(2)).end();
    });
    assert.match((await askbook.index(BOOK, [], { env })).stderr, /waiting 2 s/);
  });
});

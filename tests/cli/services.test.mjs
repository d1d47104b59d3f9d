/** `askbook ask` and remote embeddings, against the scripted LLM server. */
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { openBook } from '../../dist/index.js';
import { tempFolder } from '../support/books.mjs';
import { runProxyCommand } from '../proxy/run.mjs';
import { startLlmServer } from '../support/llm-server.mjs';
import { BOOK, forBoth, native, numberedBook, snapshot, toJsonLines } from './commands.mjs';

const KEY = 'sk-very-secret-key';
const QUESTION = 'How does a lidar measure distance?';
const { out: index } = await native.index(BOOK);

async function startService(t) {
  const service = await startLlmServer({ apiKey: KEY });
  t.after(() => service.close());
  return service;
}

const serviceFlags = ({ endpoint }) => ['--embeddings-endpoint', endpoint, '--embeddings-model', 'm'];

forBoth((askbook) => {
  test('without an LLM, ask quotes the book', async () => {
    const { stdout } = await askbook.run(['ask', index, QUESTION]);
    assert.match(stdout, /^Quotations from the book:[^]*timing pulses.*\[1\][^]*Sources:\n\[1\] Lidar\n +\/lidar\n$/);
    const { kind, citations } = await askbook.json(['ask', index, QUESTION]);
    assert.deepEqual([kind, citations[0].chunkId, citations[0].cited], ['quotations', 'lidar.md:0000', true]);
  });

  test('ask streams an answer, and keeps its escape codes from the terminal', async (t) => {
    const llm = await startService(t);
    llm.reply({ pieces: ['It times \x1bc', 'pulses of light'], hold: true });
    const args = ['ask', index, QUESTION, '--endpoint', llm.endpoint, '--model', 'm'];
    const { child, output, done } = askbook.start(args, { env: { ASKBOOK_API_KEY: KEY } });
    while (!output.stdout.includes('pulses') && child.exitCode === null)
      await Promise.race([once(child.stdout, 'data'), done]);
    assert.equal(child.exitCode, null);
    llm.release(' [1].');
    const { code, stdout } = await done;
    assert.equal(code, 0);
    assert.match(stdout, /^It times .*pulses of light \[1\]\.\n\nSources:\n\[1\] Lidar/);
    assert.ok(!stdout.includes('\x1b'));
    assert.match(JSON.stringify(llm.requests[0].body.messages), /bounce off an obstacle/);
  });

  test('ask looks further only with --plan, and knows the page by --page', async (t) => {
    const llm = await startService(t);
    const ask = (...args) =>
      askbook.json(['ask', index, ...args, '--endpoint', llm.endpoint], { env: { ASKBOOK_API_KEY: KEY } });
    llm.reply({ text: 'SEARCH: charge a lithium battery' });
    assert.equal((await ask('topping up juice')).kind, 'not_covered');
    const { plan, citations } = await ask('topping up juice', '--plan');
    assert.deepEqual([plan.queries, citations[0].path], [['charge a lithium battery'], 'drive/battery.md']);
    assert.equal((await ask('summarise this page', '--page', 'drive/gears.md')).citations[0].path, 'drive/gears.md');
  });

  test("eval scores prompts and quotations, with recorded queries and searches or with a model's", async (t) => {
    const llm = await startService(t);
    const gold = [{ path: 'drive/battery.md', text: 'must be charged slowly' }];
    const lines = [
      { question: 'lithium battery', gold },
      { question: 'topping up juice', gold, queries: ['battery'] },
    ];
    const options = { input: toJsonLines(lines), env: { ASKBOOK_API_KEY: KEY } };
    const { all } = await askbook.json(['eval', index, '-'], options);
    assert.deepEqual([all.inPrompt, all.inPlannedPrompt, all.inQuotations], [0.5, 1, 0.5]);

    lines[1] = { question: 'topping up juice', gold, searches: [['gearbox'], ['battery']] };
    options.input = toJsonLines([...lines, { question: 'violin concerto', gold: [] }]);
    const { all: recorded } = await askbook.json(['eval', index, '-'], options);
    assert.deepEqual(
      [recorded.inPlannedPrompt, recorded.calls, recorded.wronglyDoubted, recorded.rightlyDoubted],
      [1, 3, 0.5, 1],
    );

    llm.reply({}, { text: 'SEARCH: gearbox torque' }, { text: 'NOT IN THE BOOK' }, { text: 'NOT IN THE BOOK' });
    const { all: real } = await askbook.json(['eval', index, '-', '--endpoint', llm.endpoint], options);
    assert.deepEqual([real.inPlannedPrompt, real.calls, real.answered, real.declined], [0.5, 4 / 3, 0.5, 1]);
    llm.reply({ status: 401 });
    await assert.rejects(askbook.json(['eval', index, '-', '--endpoint', llm.endpoint], options));
  });

  test('ask pays for no uncovered question, and reports failures without the key', async (t) => {
    const llm = await startService(t);
    const ask = (question) => ['ask', index, question, '--endpoint', llm.endpoint, '--model', 'm'];
    const env = { ASKBOOK_API_KEY: KEY };
    const uncovered = ask('Which pope hired Michelangelo to paint a chapel ceiling in cold Rome?');
    assert.equal((await askbook.json(uncovered, { env })).kind, 'not_covered');
    assert.equal(llm.requests.length, 0);
    assert.equal((await askbook.json([...uncovered, '--insist'], { env })).kind, 'generated');

    const refused = await askbook.fails(ask(QUESTION), 'llm_unauthorized', [], {
      env: { ASKBOOK_API_KEY: `${KEY}-2` },
    });
    assert.ok(!refused.stderr.includes(KEY));
    llm.reply({ text: 'It times the', cut: true });
    assert.match((await askbook.fails(ask(QUESTION), 'llm_connection_lost', [], { env })).stdout, /^It times/);
  });

  test('an embedding service builds and searches an index that never holds its key', async (t) => {
    const service = await startService(t);
    const env = { ASKBOOK_EMBEDDINGS_KEY: KEY };
    const flags = [...serviceFlags(service), '--embeddings-dimensions', '48'];
    service.replyToEmbeddings({ status: 429, headers: { 'retry-after': '0' } });
    const { out, stdout, stderr } = await askbook.index(
      BOOK,
      [...flags, '--query-prefix', 'Q: ', '--public-endpoint', service.endpoint],
      { env },
    );
    const written = Object.keys(snapshot(out)).map((path) => readFileSync(join(out, path), 'latin1'));
    assert.ok(![stdout, stderr, ...written].some((text) => text.includes(KEY)));
    const { model, dimensions, endpoint } = await askbook.json(['inspect', out]);
    assert.deepEqual([model, dimensions, endpoint], ['m', 48, service.endpoint]);

    const search = () => askbook.json(['search', out, QUESTION], { env });
    const found = await search();
    assert.deepEqual([found.retrieval, found.hits[0].path], ['hybrid', 'lidar.md']);
    assert.deepEqual([service.requests.at(-1).body.input].flat(), [`Q: ${QUESTION}`]);
    service.always({ width: 96 }, 'embeddings');
    const swapped = await search();
    assert.deepEqual([swapped.retrieval, swapped.notice.code], ['keyword', 'embeddings_wrong_width']);
  });
});

test('a build that the service breaks off resumes where it stopped', async (t) => {
  const service = await startService(t);
  const env = { ASKBOOK_EMBEDDINGS_KEY: KEY };
  const flags = [...serviceFlags(service), '--public-endpoint', '/proxy/v1'];
  const docs = tempFolder(numberedBook(100));
  service.replyToEmbeddings({}, {}, {}, { status: 402 });
  await native.fails(['index', docs, '--out', tempFolder(), ...flags], 'embeddings_payment_required', [], { env });
  const { out, stdout } = await native.index(docs, flags, { env });
  assert.match(stdout, /36 embedded, 64 from the cache/);
  assert.equal((await native.json(['inspect', out])).endpoint, '/proxy/v1');
  assert.equal(
    (await native.json(['search', out, 'hinge', '--embeddings-endpoint', service.endpoint], { env })).retrieval,
    'hybrid',
  );
});

test("the build's own address is in no index, which is then searched by keywords until an address is given", async (t) => {
  const service = await startService(t);
  const options = { env: { ASKBOOK_EMBEDDINGS_KEY: KEY } };
  const { out, stderr } = await native.index(BOOK, serviceFlags(service), options);
  assert.match(stderr, /readers search by keywords.*--public-endpoint/);
  assert.ok(!readFileSync(join(out, 'manifest.json'), 'utf8').includes(new URL(service.endpoint).host));
  assert.match((await native.run(['inspect', out])).stdout, /no public address/);

  const sent = service.requests.length;
  assert.match((await native.run(['ask', out, QUESTION], options)).stderr, /by keywords.*--embeddings-endpoint/);
  const book = await openBook({ index: out });
  t.after(() => book.close());
  await book.loadEncoder();
  for (const { retrieval, hits, notice } of [await book.search(QUESTION), await native.json(['search', out, QUESTION])])
    assert.deepEqual([retrieval, hits[0].path, notice ?? null], ['keyword', 'lidar.md', null]);
  assert.equal(service.requests.length, sent);

  const given = await native.json(['search', out, QUESTION, '--embeddings-endpoint', service.endpoint], options);
  assert.equal(given.retrieval, 'hybrid');
});

test('an endpoint that holds a key is not written into an index', async (t) => {
  const service = await startService(t);
  const flags = [...serviceFlags(service), '--public-endpoint', `${service.endpoint}?api_key=${KEY}`];
  const { stderr } = await native.fails(['index', tempFolder(BOOK), '--out', tempFolder(), ...flags], 'invalid_option');
  assert.ok(!stderr.includes(KEY));
});

test("the key goes to an index's service only if the user has named that address", async (t) => {
  const service = await startService(t);
  const flags = [...serviceFlags(service), '--public-endpoint', service.endpoint];
  const { out } = await native.index(BOOK, flags, { env: { ASKBOOK_EMBEDDINGS_KEY: KEY } });
  const sent = () => service.requests.at(-1).headers.authorization;

  const elsewhere = { env: { ASKBOOK_EMBEDDINGS_KEY: KEY, ASKBOOK_CACHE_DIR: tempFolder() } };
  for (const command of ['search', 'ask']) {
    assert.match(
      (await native.run([command, out, QUESTION], elsewhere)).stderr,
      /KEY is not sent.*--embeddings-endpoint/,
    );
    assert.equal(sent(), undefined);
  }
  await native.run(['search', out, QUESTION, '--embeddings-endpoint', service.endpoint], elsewhere);
  assert.equal(sent(), `Bearer ${KEY}`);
});

test('against the proxy, ask names the missing origin, and --origin gives it', async (t) => {
  const [service, { out }] = [await startService(t), await native.index(BOOK)];
  const flags = ['--upstream', service.endpoint, '--model', 'm', '--origin', 'https://book.example'];
  const proxy = await runProxyCommand(flags, { ASKBOOK_API_KEY: KEY });
  t.after(proxy.close);
  const ask = ['ask', out, QUESTION, '--endpoint', proxy.endpoint];
  assert.doesNotMatch((await native.fails(ask, 'llm_forbidden', [/--origin/])).stderr, /Reword/);
  await native.fails([...ask, '--origin', 'https://other.example'], 'llm_forbidden', [/list of origins/]);
  assert.match((await native.run([...ask, '--origin', 'https://book.example/docs/'])).stdout, /explains/);
});

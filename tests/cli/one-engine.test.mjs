/** The command and the library ask through one pipeline, so a model is sent the same by both. */
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { openBook } from '../../dist/index.js';
import { startLlmServer } from '../support/llm-server.mjs';
import { forBoth, native, numberedBook } from './commands.mjs';

const { out: index } = await native.index(numberedBook(12));
const server = await startLlmServer();
after(() => server.close());

const summary = ({ kind, covered, text, citations }) => [kind, covered, text, citations.map(({ chunkId }) => chunkId)];

forBoth((askbook) => {
  async function askBoth(question, flags, { prompt, ...options }) {
    server.requests.length = 0;
    const printed = await askbook.json(['ask', index, question, '--endpoint', server.endpoint, ...flags]);
    const book = await openBook({ index, llm: { endpoint: server.endpoint }, prompt });
    assert.deepEqual(summary(printed), summary(await book.ask(question, options)));
    const [fromCommand, fromLibrary] = server.requests.map(({ body }) => body);
    assert.deepEqual(fromCommand, fromLibrary);
    return fromCommand.messages.at(-1).content.split('</source>').length - 1;
  }

  test('ten hits are ten passages', async () => {
    const options = { search: { topK: 10 }, prompt: { maxChunks: 10 } };
    assert.equal(
      await askBoth('Which joint is a hinge?', ['--top-k', '10', '--insist'], { ...options, force: true }),
      10,
    );
  });

  test('a forced question with no hits reaches the model', async () => {
    assert.equal(await askBoth('Who painted Sistine frescoes?', ['--insist'], { force: true }), 0);
  });
});

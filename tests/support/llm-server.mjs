/**
 * A strict, scripted LLM server: chat in both wire formats, embeddings, and OpenRouter's sign-in.
 *
 * A script says how one request is answered. Every field is optional:
 *
 * - `text` or `pieces`: the answer, which `text` sends a word at a time. `reasoning` comes before it.
 * - `finish`: `stop`, `length` or `content_filter`. `stream: false` answers with one JSON body.
 * - `bytewise` writes a byte at a time. `delayMs` pauses after each piece.
 * - After the pieces, `hold` waits for `release(...morePieces)`, and `keepAlive` sends comments meanwhile.
 *   Then `cut` breaks the connection, `unfinished` closes it cleanly but early, or `streamError` sends that error.
 * - `status`, with `error` (the error object) or `body` (the whole body) and `headers`, fails the request.
 * - `silent` never answers, and `hangUp` breaks the connection at once. `cors: false` leaves out the CORS headers.
 * - For embeddings, `width` sets the length of the vectors.
 */
import { createHash, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, STATUS_CODES } from 'node:http';
import { text as readText } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { allowedHeaders, faultInChat, faultInEmbeddings } from './llm/rules.mjs';
import { anthropic, openAi } from './llm/wire.mjs';

/** The answer when nothing is scripted. */
export const DEFAULT_ANSWER = 'The book explains this [1].';

/** Counts words into buckets, so that texts which share words have similar vectors. */
function embed(text, width) {
  const vector = Array(width).fill(0.01);
  for (const word of text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []) {
    vector[createHash('sha256').update(word).digest().readUInt32LE() % width] += 1;
  }
  return vector;
}

function sendJson(response, status, body, headers) {
  response.writeHead(status, { 'content-type': 'application/json', ...headers });
  response.end(typeof body === 'string' ? body : JSON.stringify(body));
}

class LlmServer {
  /** Each POST so far, as `{ path, headers, body, aborted, rejected }`. Its `closed` resolves to `aborted` or `ended`. */
  requests = [];
  #scripts = { chat: [], embeddings: [] };
  #defaults = { chat: {}, embeddings: {} };
  #held = new Set();
  #challenges = new Map();
  #server = createServer((request, response) => this.#route(request, response).catch(() => response.destroy()));
  #options;

  constructor(options) {
    this.#options = options;
  }

  async listen() {
    await once(this.#server.listen(0, '127.0.0.1'), 'listening');
    this.origin = `http://127.0.0.1:${this.#server.address().port}`;
    this.endpoint = `${this.origin}/v1`;
    return this;
  }

  /** Queues a script for each of the next chat requests. */
  reply(...scripts) {
    this.#scripts.chat.push(...scripts);
  }

  /** Queues a script for each of the next embeddings requests. */
  replyToEmbeddings(...scripts) {
    this.#scripts.embeddings.push(...scripts);
  }

  /** Sets the script for when none is queued. */
  always(script, kind = 'chat') {
    this.#defaults[kind] = script;
  }

  /** Resolves to `requests[index]` once it has come. */
  async request(index) {
    while (!this.requests[index]) await once(this.#server, 'recorded');
    return this.requests[index];
  }

  /** Lets the held streams send `pieces` and end. */
  release(...pieces) {
    for (const resume of this.#held) resume(pieces);
    this.#held.clear();
  }

  async close() {
    this.release();
    this.#server.closeAllConnections();
    await new Promise((resolve) => this.#server.close(resolve));
  }

  async #route(request, response) {
    const url = new URL(request.url, this.origin);
    const path = url.pathname;
    const provider = path.endsWith('/messages') ? 'anthropic' : this.#options.provider;
    // On a reused connection, Chromium repeats a request by itself after a 408 or a hang-up.
    response.setHeader('connection', 'close');
    if (this.#options.cors) response.setHeader('access-control-allow-origin', '*');
    if (request.method === 'OPTIONS') {
      return response.writeHead(204, { 'access-control-allow-headers': allowedHeaders(provider) }).end();
    }
    if (path === '/auth') return this.#authorize(url.searchParams, response);
    const refuse = (status, message) => sendJson(response, status, { error: { message } });
    if (request.method !== 'POST') return refuse(404, 'Not found');

    const record = { path, headers: request.headers, body: JSON.parse(await readText(request)), aborted: false };
    this.requests.push(record);
    record.closed = once(response, 'close').then(() => {
      record.aborted = !response.writableEnded;
      return record.aborted ? 'aborted' : 'ended';
    });
    this.#server.emit('recorded');
    if (path === '/v1/auth/keys') return this.#tradeCode(record.body, response);
    const kind = { '/v1/chat/completions': 'chat', '/v1/messages': 'chat', '/v1/embeddings': 'embeddings' }[path];
    if (!kind) return refuse(404, 'Not found');

    const key = provider === 'anthropic' ? request.headers['x-api-key'] : request.headers.authorization?.slice(7);
    if (this.#options.apiKey && key !== this.#options.apiKey) return refuse(401, `Incorrect API key provided: ${key}`);
    record.rejected =
      kind === 'chat' ? faultInChat(provider, record.body, request.headers) : faultInEmbeddings(record.body);
    if (record.rejected) return refuse(400, record.rejected);

    const script = this.#scripts[kind].shift() ?? this.#defaults[kind];
    if (script.cors === false) response.removeHeader('access-control-allow-origin');
    if (script.silent) return;
    if (script.hangUp) return response.destroy();
    if (script.status) {
      const error = script.error ?? { code: script.status, message: STATUS_CODES[script.status] };
      const headers = { 'access-control-expose-headers': 'retry-after', ...script.headers };
      return sendJson(response, script.status, script.body ?? { error }, headers);
    }
    if (kind === 'chat') return this.#chat(provider, record.body, script, response);
    const width = script.width ?? this.#options.width;
    const data = [record.body.input].flat().map((text, index) => ({ index, embedding: embed(text, width) }));
    // Only `index` ties a vector to its text.
    sendJson(response, 200, { model: record.body.model, data: data.reverse() });
  }

  async #chat(provider, body, script, response) {
    const wire = provider === 'anthropic' ? anthropic : openAi;
    const model = body.model ?? 'scripted';
    const pieces = script.pieces ?? (script.text ?? DEFAULT_ANSWER).split(/(?= )/);
    const finish = script.finish ?? 'stop';
    if (script.stream === false || !body.stream) {
      return sendJson(response, 200, wire.whole(model, pieces.join(''), finish));
    }

    const flush = (bytes) => new Promise((resolve) => response.write(bytes, resolve));
    const write = async (text) => {
      if (!script.bytewise) return flush(text);
      for (const byte of Buffer.from(text)) await Promise.all([flush(Buffer.of(byte)), sleep(1)]);
    };
    const say = async (texts) => {
      for (const text of texts) {
        if (response.destroyed) return;
        await write(wire.text(model, text));
        if (script.delayMs) await sleep(script.delayMs);
      }
    };
    // Waiting starts before the first byte, so that a test may release as soon as it sees any text.
    const released = script.hold && new Promise((resume) => this.#held.add(resume));
    // Node's fetch takes the end of a connection that was due to close for the end of the body.
    if (script.cut) response.setHeader('connection', 'keep-alive');
    response.writeHead(200, { 'content-type': 'text/event-stream', 'cache-control': 'no-store' });
    await write(wire.start(model));
    if (script.reasoning) await write(wire.reasoning(model, script.reasoning));
    await say(pieces);
    if (released) {
      const timer = script.keepAlive && setInterval(() => response.write(wire.keepAlive()), 25);
      const rest = await released;
      clearInterval(timer);
      await say(rest);
    }
    if (script.cut) {
      // A browser drops what it has not yet read when the connection breaks.
      await sleep(300);
      return response.socket?.end();
    }
    if (script.streamError) await write(wire.error(script.streamError));
    else if (!script.unfinished) {
      await write(wire.end(model, finish, provider === 'openrouter' || body.stream_options?.include_usage));
    }
    response.end();
  }

  /** Stands for a reader who agrees at once. */
  #authorize(query, response) {
    if (query.get('code_challenge_method') !== 'S256') return response.writeHead(400).end('S256 is required');
    const code = randomUUID();
    this.#challenges.set(code, query.get('code_challenge'));
    const back = new URL(query.get('callback_url'));
    back.searchParams.set('code', code);
    response.writeHead(302, { location: back.href }).end();
  }

  #tradeCode({ code, code_verifier: verifier, code_challenge_method: method }, response) {
    const challenge = createHash('sha256').update(String(verifier)).digest('base64url');
    if (method !== 'S256' || this.#challenges.get(code) !== challenge) {
      return sendJson(response, 403, { error: { code: 403, message: 'Invalid code or code_verifier' } });
    }
    this.#challenges.delete(code);
    sendJson(response, 200, { key: this.#options.apiKey ?? 'signed-in-key' });
  }
}

/**
 * Starts the server on a free loopback port. `provider` picks the fields that it accepts (`/messages` is always
 * Anthropic's), `apiKey` makes it demand that key, and `width` is the length of its embeddings.
 */
export function startLlmServer({ provider = 'openai-compatible', apiKey, cors = true, width = 64 } = {}) {
  return new LlmServer({ provider, apiKey, cors, width }).listen();
}

/** Starts real llama.cpp servers on loopback. They test the wire protocol; the model is too small to judge answers. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { installLlama } from '../../scripts/llama.mjs';

const API_KEY = 'llama-test-key';
/** A model this small seldom cites by itself, so a grammar makes every answer one cited sentence. */
const CITED_SENTENCE = 'root ::= [A-Za-z] [A-Za-z0-9 ,]{10,80} " [1]."';

async function isHealthy(origin) {
  const response = await fetch(`${origin}/health`).catch(() => undefined);
  return response?.ok;
}

/**
 * Resolves to `{ endpoint, model, apiKey, close }` once the server answers.
 * `kind` is `chat` or `embeddings`. `apiKey: null` starts it without a key, and `cite: false` without the grammar.
 */
export async function startLlama(kind = 'chat', { apiKey = API_KEY, cite = true, contextTokens = 4096 } = {}) {
  const installed = installLlama();
  const model = kind === 'chat' ? 'smollm2' : 'minilm';
  const args = [
    ['--model', installed[kind], '--alias', model, '--host', '127.0.0.1', '--port', 0],
    ['--threads', 1, '--parallel', 1, '--no-webui', '--offline'],
    apiKey ? ['--api-key', apiKey] : [],
    kind === 'chat' ? ['--ctx-size', contextTokens, '--temp', 0] : ['--embeddings', '--ctx-size', 512],
    kind === 'chat' && cite ? ['--grammar', CITED_SENTENCE] : [],
  ];
  const server = spawn(installed.server, args.flat().map(String), { stdio: ['ignore', 'ignore', 'pipe'] });
  const exited = once(server, 'exit');
  const kill = () => server.kill('SIGKILL');
  process.once('exit', kill);
  const close = async () => {
    process.off('exit', kill);
    kill();
    await exited;
  };
  let log = '';
  server.stderr.on('data', (text) => (log += text));

  for (const deadline = Date.now() + 120_000; server.exitCode === null && Date.now() < deadline; await sleep(100)) {
    const origin = /listening on (http:\/\/127\.0\.0\.1:\d+)/.exec(log)?.[1];
    if (origin && (await isHealthy(origin))) {
      return { endpoint: `${origin}/v1`, model, apiKey: apiKey ?? undefined, close };
    }
  }
  await close();
  throw new Error(`llama-server did not start:\n${log.slice(-2000)}`);
}

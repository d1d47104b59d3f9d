/** What an answer costs the proxy on workerd, beside a Worker that only hands the provider's stream on. */
import { cpSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startWorker } from '../../recipes/support.mjs';
import { ROOT, tempFolder } from '../../support/books.mjs';
import { startLlmServer } from '../../support/llm-server.mjs';
import { RELEASE_DIST } from '../lib/paths.mjs';
import { median, printTable, time } from '../lib/report.mjs';

const PIECES = 500;
const ROUNDS = 7;
const SITE = 'https://book.example';
const CHAT = { model: 'fixed', messages: [{ role: 'user', content: 'Why?' }], stream: true };

const BARE = `export class BookProxy {}
export default {
  fetch: async (request, { UPSTREAM }) =>
    fetch(UPSTREAM + '/chat/completions', { method: 'POST', headers: { 'content-type': 'application/json' }, body: await request.text() }),
};`;

/** The Cloudflare recipe on the benchmark's own build. A packed package would hold dist/, which may be missing. */
function recipe() {
  const folder = tempFolder();
  cpSync(join(ROOT, 'recipes/cloudflare'), folder, { recursive: true });
  cpSync(RELEASE_DIST, join(folder, 'node_modules/askbook/dist'), { recursive: true });
  cpSync(join(ROOT, 'package.json'), join(folder, 'node_modules/askbook/package.json'));
  return folder;
}

/** Linux counts each thread's time on the processor in nanoseconds. */
function cpuMs(pid) {
  const nanoseconds = (thread) => parseInt(readFileSync(`/proc/${pid}/task/${thread}/schedstat`, 'utf8'));
  return readdirSync(`/proc/${pid}/task`).reduce((total, thread) => total + nanoseconds(thread), 0) / 1e6;
}

export default async function () {
  const llm = await startLlmServer();
  llm.always({ pieces: Array(PIECES).fill(' word'), delayMs: 10 });
  const variables = { UPSTREAM: llm.endpoint, API_KEY: 'sk-bench', MODEL: CHAT.model, ORIGINS: SITE };
  const [ours, bare] = [recipe(), recipe()];
  writeFileSync(join(bare, 'worker.js'), BARE);
  const workers = await Promise.all([ours, bare].map((folder) => startWorker(folder, variables, llm.origin)));
  const times = workers.map(() => []);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [at, { pid, url }] of workers.entries()) {
      const before = cpuMs(pid);
      const request = { method: 'POST', headers: { origin: SITE }, body: JSON.stringify(CHAT) };
      const text = await (await fetch(`${url}/v1/chat/completions`, request)).text();
      if (text.split(' word').length <= PIECES) throw new Error(`The answer did not come whole: ${text}`);
      times[at].push(cpuMs(pid) - before);
    }
  }
  await Promise.all([llm.close(), ...workers.map((worker) => worker.stop())]);
  const [own, peer] = times.map(median);
  printTable(`Processor time of workerd for an answer of ${PIECES} pieces`, [
    { 'The proxy': time(own), 'A bare pass-through': time(peer), Ratio: (own / peer).toFixed(2) },
  ]);
}

/** Runs the release build of the `askbook` command. */
import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { MODEL, tempFolder } from '../../support/books.mjs';
import { serve } from '../../support/server.mjs';
import { json } from 'node:stream/consumers';
import { RELEASE_COMMAND } from './paths.mjs';
import { parseLines } from './questions.mjs';
import { timed } from './report.mjs';

/** Zero where there is no /proc. */
function peakMemory(pid) {
  try {
    return 1024 * Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]);
  } catch {
    return 0;
  }
}

function askbook(args, cache) {
  const env = { ...process.env, ...(cache && { ASKBOOK_CACHE_DIR: cache }) };
  return promisify(execFile)(RELEASE_COMMAND, args, { env, maxBuffer: 1 << 30 });
}

/** Indexes `docs`. Resolves to the index's folder, the time taken and the most memory held. */
export async function buildIndex(docs, { encoder = ['--model', MODEL], cache, folder = tempFolder() } = {}) {
  let memory = 0;
  const ms = await timed(() => {
    const running = askbook(['index', docs, '--out', folder, '--quiet', ...encoder], cache);
    const watch = setInterval(() => (memory = Math.max(memory, peakMemory(running.child.pid))), 25);
    return running.finally(() => clearInterval(watch));
  });
  return { folder, ms, memory };
}

export async function readPassages(index) {
  return parseLines((await askbook(['inspect', index, '--passages'])).stdout);
}

/** Runs `work` with the `encoder` and `cache` options that make `buildIndex` take its vectors from `vectorOf(text)`. */
export async function withVectors(vectorOf, work) {
  const server = await serve({});
  server.route('/embeddings', async ({ request, response }) => {
    const data = (await json(request)).input.map((text, index) => ({ index, embedding: [...vectorOf(text)] }));
    response.setHeader('content-type', 'application/json').end(JSON.stringify({ data }));
  });
  const encoder = ['--embeddings-endpoint', server.url, '--public-endpoint', server.url, '--embeddings-model', 'given'];
  return work({ encoder, cache: tempFolder() }).finally(server.close);
}

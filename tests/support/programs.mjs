/** Long-running programs, such as dev servers, that a test starts and must stop. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { serve } from './server.mjs';

/** A loopback port that was free a moment ago, for a program that cannot pick its own. */
export async function freePort() {
  const server = await serve({});
  await server.close();
  return new URL(server.url).port;
}

/** Starts a program and resolves once its output matches `ready`. `stop` ends it with all its children. */
export async function startProgram([program, ...args], ready, options) {
  const child = spawn(program, args, { ...options, detached: true, stdio: ['ignore', 'pipe', 'pipe'] });
  const closed = once(child, 'close');
  const kill = () => child.exitCode === null && child.signalCode === null && process.kill(-child.pid, 'SIGKILL');
  process.once('exit', kill);
  let output = '';
  await new Promise((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding('utf8').on('data', (text) => ready.test((output += text)) && resolve());
    }
    closed.then(() => reject(new Error(`${program} ended before it was ready:\n${output}`)), reject);
  });
  return {
    pid: child.pid,
    output: () => output,
    async stop() {
      kill();
      await closed;
    },
  };
}

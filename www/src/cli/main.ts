#!/usr/bin/env node
/** The `askbook` command of the npm package. All but `proxy` is the native command's code, run as wasm. */

import { createHost } from '../indexer/host.js';
import { loadWasm } from '../indexer/wasm.js';
import { runCommand } from '../wasm/indexer.js';

process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  // The reader, such as `head`, has seen enough. A parent such as Node reads through a socket, which resets.
  if (error.code === 'EPIPE' || error.code === 'ECONNRESET') process.exit(0);
  console.error(`error: cannot write the output: ${error.message}`);
  process.exit(1);
});

const given = process.argv.slice(2);
// The wasm does not know the proxy's options.
const argv = given[0] === 'help' && given[1] === 'proxy' ? ['proxy', '--help'] : given;
if (argv[0] === 'proxy') {
  const { runProxy } = await import('../proxy/command.js');
  process.exitCode = await runProxy(argv.slice(1));
} else {
  await loadWasm();
  const host = createHost();
  const serveTools = async (address: string, site?: string) =>
    (await import('../mcp/stdio.js')).serveTools(host, address, site);
  process.exitCode = await runCommand({ ...host, serveTools }, argv);
  // The server may leave its input open, or a download running.
  if (argv[0] === 'mcp') process.stdout.write('', () => process.stderr.write('', () => process.exit()));
}

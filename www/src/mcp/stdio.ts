/** `askbook mcp`: one book's tools on standard input and output. */
import { finished } from 'node:stream/promises';
import { BookTools } from '../wasm/indexer.js';
import type { ToolError } from './server.js';

/** Resolves when the client has left. It rejects if there is no index at `address`. */
export async function serveTools(host: object, address: string, site?: string): Promise<void> {
  const tools = new BookTools(host, address, site);
  const opening = tools.open().then(
    () => void tools.prepare(),
    (error: ToolError) => {
      // The network may be back by the first call, which tries again.
      if (error.code !== 'index_unreachable') throw error;
      console.error(`warning: ${error.message}`);
    },
  );
  // The SDK loads while the index does, and the handshake waits for neither its download nor its failure.
  const serving = Promise.all([import('@modelcontextprotocol/server/stdio'), import('./server.js')]).then(
    ([{ serveStdio }, { createServer }]) => {
      if (process.stdin.isTTY) console.error('Waiting for an MCP client. Give this command to your assistant.');
      serveStdio(() => createServer(tools));
      return finished(process.stdin);
    },
  );
  await Promise.all([opening, serving]);
}

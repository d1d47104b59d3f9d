/** A book as an MCP server at an address, for Node and the hosts that have its modules. */
import { createHost } from '../indexer/host.js';
import { loadWasm } from '../indexer/wasm.js';
import type { ProxyHandler } from '../proxy/cors.js';
import { BookTools } from '../wasm/indexer.js';
import { handlerFor } from './handler.js';
import type { McpOptions } from './options.js';

export type { McpOptions };

/**
 * Makes a `fetch` handler that serves a book to assistants over MCP, at any path. It throws a `TypeError` if an option
 * is wrong. The handler itself always responds.
 */
export function createMcpHandler(options: McpOptions): ProxyHandler {
  return handlerFor(options, async () => {
    await loadWasm();
    return new BookTools(createHost(), options.index, options.site);
  });
}

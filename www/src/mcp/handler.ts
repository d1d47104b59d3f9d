/** Serves a book's tools over HTTP, within the proxy's limits. */
import { createMcpHandler } from '@modelcontextprotocol/server';
import { readJson } from '../proxy/body.js';
import { clientOf } from '../proxy/client.js';
import { type ProxyHandler, preflight, withCors } from '../proxy/cors.js';
import { checkRate, spendRequest } from '../proxy/limits.js';
import { Refusal } from '../proxy/refusal.js';
import type { BookTools } from '../wasm/indexer.js';
import { type McpOptions, checkOptions } from './options.js';
import { type ToolError, createServer } from './server.js';

/** Why the index cannot be read is for the author, and may name a folder of the server. */
function explain(error: ToolError): string {
  if (!error.code?.startsWith('index_')) return error.message;
  console.error('askbook mcp:', error.message);
  return `The book cannot be read now (${error.code}). Try again later. Its author can find the cause in the log.`;
}

/** @internal `start` makes the tools, for the first request. */
export function handlerFor(options: McpOptions, start: () => Promise<BookTools>): ProxyHandler {
  const access = checkOptions(options);
  let tools: Promise<BookTools> | undefined;
  // The tools never change, so no caller may hold a stream open to hear of that.
  const mcp = createMcpHandler(async () => createServer(await (tools ??= start()), explain), { maxSubscriptions: 0 });

  return withCors(access.origins, async (request, host, isAllowed) => {
    // Otherwise any page that the author visits could read a private book that is served on their own machine.
    if (request.headers.has('origin') && !isAllowed) {
      throw new Refusal(
        403,
        'origin_not_allowed',
        "This server serves only the pages in its author's list of origins.",
      );
    }
    if (request.method === 'OPTIONS') return preflight(request);
    if (request.method !== 'POST') {
      const message = 'This is an MCP server. Add its address to your assistant, as a connector or an HTTP server.';
      throw new Refusal(405, 'method_not_allowed', message, { allow: 'POST, OPTIONS' });
    }
    const client = await clientOf(request, host, access);
    await checkRate(access, 'mcp', client);
    const parsedBody = await readJson(request, access.maxBodyBytes);
    if (parsedBody.method === 'tools/call') await spendRequest(access, 'mcp', client);
    return mcp.fetch(request, { parsedBody });
  });
}

/** The official MCP client, connected to the npm command or to the `fetch` handler. */
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { DIST, tempFolder } from '../support/books.mjs';

/** The older handshake starts with `initialize`, and the newer has none. */
export const HANDSHAKES = { legacy: 'legacy', modern: { pin: '2026-07-28' } };

export function stdio(args, { cache = tempFolder(), main = join(DIST, 'cli/main.js') } = {}) {
  const env = { ASKBOOK_CACHE_DIR: cache };
  return new StdioClientTransport({ command: process.execPath, args: [main, 'mcp', ...args], env, stderr: 'ignore' });
}

export const http = (url) => new StreamableHTTPClientTransport(new URL(url));

/** `call` resolves to a tool's text, and `fails` to that of its error. */
export async function connect(transport, mode = HANDSHAKES.legacy) {
  const client = new Client({ name: 'test', version: '1' }, { versionNegotiation: { mode } });
  await client.connect(transport);
  const caller = (wantsError) => async (name, args) => {
    const { content, isError = false } = await client.callTool({ name, arguments: args });
    assert.equal(isError, wantsError, content[0].text);
    return content[0].text;
  };
  return { client, call: caller(false), fails: caller(true), close: () => client.close() };
}

/** Serves the handler on loopback. */
export async function serveHandler(options) {
  process.env.ASKBOOK_CACHE_DIR = tempFolder();
  const [{ createMcpHandler }, { nodeListener }] = await Promise.all([
    import('askbook/mcp'),
    import('askbook/proxy/node'),
  ]);
  const server = createServer(nodeListener(createMcpHandler(options)));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { url: `http://127.0.0.1:${server.address().port}/mcp`, close: () => server.close().closeAllConnections() };
}

/** The link of each hit in the text of a search. */
export const linksOf = (text) => [...text.matchAll(/^\[\d+] .*\n(.*)/gm)].map(([, link]) => link);

/** Adds fields to an index's manifest, as the Docusaurus plugin's build does. */
export function extendManifest(index, fields) {
  const path = join(index, 'manifest.json');
  writeFileSync(path, `${JSON.stringify({ ...JSON.parse(readFileSync(path, 'utf8')), ...fields })}\n`);
}

/** Serves MCP over HTTP, in a process of its own: `askbook FOLDER PORT` or `peer FOLDER PORT`. */
import { createServer } from 'node:http';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { RELEASE_DIST } from './paths.mjs';

const [system, folder, port] = process.argv.slice(2);
const fromDist = (path) => import(pathToFileURL(join(RELEASE_DIST, path)));

async function askbook() {
  const [{ createMcpHandler }, { nodeListener }] = await Promise.all(['mcp/index.js', 'proxy/node.js'].map(fromDist));
  return nodeListener(createMcpHandler({ index: folder, site: 'https://example.org', requestsPerMinute: 10_000 }));
}

async function peer() {
  const { McpDocsServer } = await import('docusaurus-plugin-mcp-server');
  const files = { docsPath: join(folder, 'docs.json'), indexPath: join(folder, 'search-index.json') };
  const server = new McpDocsServer({ ...files, name: 'peer', baseUrl: 'https://example.org' });
  return (request, response) => server.handleHttpRequest(request, response);
}

createServer(await { askbook, peer }[system]()).listen(port, '127.0.0.1', () => console.log('Listening'));

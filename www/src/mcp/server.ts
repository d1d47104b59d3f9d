/** Gives the official SDK the tools of `crates/indexer/src/tools/`, which describe themselves and check their arguments. */
import { McpServer, type Tool } from '@modelcontextprotocol/server';
import { BookTools } from '../wasm/indexer.js';

/** What a tool rejects with. */
export type ToolError = Error & { code?: string };

/** The SDK makes a server for each connection or request. `explain` words a failure for the model. */
export function createServer(tools: BookTools, explain = (error: ToolError) => error.message): McpServer {
  const options = { capabilities: { tools: { listChanged: false } }, instructions: tools.instructions() };
  const mcp = new McpServer({ name: 'askbook', version: BookTools.version() }, options);
  mcp.server.setRequestHandler('tools/list', () => ({ tools: tools.definitions() as Tool[] }));
  mcp.server.setRequestHandler('tools/call', async ({ params }) => {
    try {
      return { content: [{ type: 'text', text: await tools.call(params.name, params.arguments ?? {}) }] };
    } catch (error) {
      return { content: [{ type: 'text', text: explain(error as ToolError) }], isError: true };
    }
  });
  return mcp;
}

/** The outside programs that Askbook is tested with. Each is installed into `.tools/integrations/` on first use. */
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { condaPackage, condaProgram, installOnce, pythonWith } from './lib/installs.mjs';
import { TOOLS } from './lib/paths.mjs';
import { npm } from './lib/toolchain.mjs';

const home = join(TOOLS, 'integrations');

/**
 * @param {string} program
 * @param {string} version
 */
const fromConda = (program, version) => condaProgram(join(home, program), program, `${program}=${version}`);

/**
 * @param {string} name
 * @param {string[]} packages
 */
function fromNpm(name, packages) {
  const folder = join(home, name);
  installOnce(folder, packages, () => {
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, 'package.json'), '{ "private": true }');
    npm(['install', '--prefix', folder, '--ignore-scripts', '--no-audit', '--no-fund', ...packages]);
  });
  return folder;
}

export const INTEGRATIONS = {
  actionlint: () => fromConda('actionlint', '1.7.12'),
  deno: () => fromConda('deno', '2.8.0'),
  mdbook: () => fromConda('mdbook', '0.5.2'),
  /** The first Node that has relaxed SIMD. */
  node22: () => condaPackage(join(home, 'node22'), 'node', 'nodejs=22.22.3'),
  /** Gives the folder of `python` and `mkdocs`. */
  python: () => pythonWith(join(home, 'python'), ['mkdocs==1.6.1', 'qdrant-client==1.21.0', 'qdrant-edge-py==0.9.0']),
  /** Gives a project that has Cloudflare's runtime and Vercel's builder. */
  edgeHosts: () => fromNpm('edge-hosts', ['workerd@1.20261211.1', 'esbuild@0.28.2', '@vercel/node@31.0.0']),
  /** The script of MCP's Inspector, which needs Node 22. */
  inspector: () =>
    join(fromNpm('inspector', ['@modelcontextprotocol/inspector@2.19.0']), 'node_modules/.bin/mcp-inspector'),
  /** Cloudflare's command, in its last version for Node 20. */
  wrangler: () => join(fromNpm('wrangler', ['wrangler@4.86.0']), 'node_modules/wrangler/bin/wrangler.js'),
};

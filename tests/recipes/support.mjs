/** Projects made from `recipes/`, as an author makes them, and the runtimes that run them. */
import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { INTEGRATIONS } from '../../scripts/integrations.mjs';
import { install, newProject } from '../packaging/project.mjs';
import { freePort, startProgram } from '../support/programs.mjs';

/** Installs the packed package into `folder`, and copies one of its recipes there. */
export async function fromRecipe(name, folder = newProject(), ...packages) {
  await install(folder, ...packages);
  cpSync(join(folder, 'node_modules/askbook/recipes', name), folder, { recursive: true });
  return folder;
}

/** Wrangler would otherwise call Cloudflare and npm. */
export const OFFLINE = {
  CLOUDFLARE_CF_FETCH_ENABLED: 'false',
  WRANGLER_SEND_METRICS: 'false',
  WRANGLER_HIDE_BANNER: 'true',
};

export const requireHost = (name) => createRequire(join(INTEGRATIONS.edgeHosts(), 'package.json'))(name);

/**
 * Bundles a Worker as Wrangler does, and runs two instances of it on workerd with the settings of its wrangler.toml.
 * They share its Durable Object. Whatever address they fetch, the request goes to the loopback server `outside`.
 */
export async function startWorker(folder, variables, outside) {
  const setting = (name) =>
    new RegExp(`^${name} = (.*)`, 'm').exec(readFileSync(join(folder, 'wrangler.toml'), 'utf8'))[1];
  const [entry, ports] = [JSON.parse(setting('main')), [await freePort(), await freePort()]];
  const bundle = {
    entryPoints: [join(folder, entry)],
    outfile: join(folder, 'bundle.js'),
    bundle: true,
    format: 'esm',
  };
  requireHost('esbuild').buildSync(bundle);
  const [storage, className] = [join(folder, 'storage'), setting('class_name')];
  mkdirSync(storage, { recursive: true });
  const bindings = [
    ...Object.entries(variables).map(([name, text]) => `(name = "${name}", text = ${JSON.stringify(text)})`),
    `(name = "PROXY", durableObjectNamespace = (className = ${className}, serviceName = "worker0"))`,
  ];
  const objects = `durableObjectNamespaces = [(className = ${className}, uniqueKey = "book", enableSql = true)],
    durableObjectStorage = (localDisk = "storage"),`;
  const worker = (_, at) => `(name = "worker${at}", worker = (${at === 0 ? objects : ''}
    modules = [(name = "bundle.js", esModule = embed "bundle.js")],
    compatibilityDate = ${setting('compatibility_date')},
    compatibilityFlags = ${setting('compatibility_flags')},
    bindings = [${bindings}],
    globalOutbound = "outside"))`;
  const socket = (port, at) =>
    `(name = "http${at}", address = "127.0.0.1:${port}", http = (), service = "worker${at}")`;
  const config = `using Workerd = import "/workerd/workerd.capnp";
    const config :Workerd.Config = (
      services = [
        ${ports.map(worker)},
        (name = "storage", disk = (path = "${storage}", writable = true)),
        (name = "outside", external = (address = "${new URL(outside).host}", http = ())),
      ],
      sockets = [${ports.map(socket)}]);`;
  writeFileSync(join(folder, 'workerd.capnp'), config);
  const command = [requireHost('workerd').default, 'serve', 'workerd.capnp', '--control-fd=1'];
  const urls = ports.map((port) => `http://127.0.0.1:${port}`);
  return { ...(await startProgram(command, /"listen"[^]*"listen"/, { cwd: folder })), url: urls[0], urls };
}

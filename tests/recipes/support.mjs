/** Projects made from `recipes/`, as an author makes them, and the runtimes that run them. */
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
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

export const requireHost = (name) => createRequire(join(INTEGRATIONS.edgeHosts(), 'package.json'))(name);

/**
 * Bundles a Worker as Wrangler does, and runs it on workerd with the settings of its wrangler.toml.
 * Whatever address it fetches, the request goes to the loopback server `outside`.
 */
export async function startWorker(folder, variables, outside) {
  const setting = (name) =>
    new RegExp(`^${name} = (.*)`, 'm').exec(readFileSync(join(folder, 'wrangler.toml'), 'utf8'))[1];
  const [entry, port] = [JSON.parse(setting('main')), await freePort()];
  const bundle = {
    entryPoints: [join(folder, entry)],
    outfile: join(folder, 'bundle.js'),
    bundle: true,
    format: 'esm',
  };
  requireHost('esbuild').buildSync(bundle);
  const bindings = Object.entries(variables).map(
    ([name, text]) => `(name = "${name}", text = ${JSON.stringify(text)})`,
  );
  const config = `using Workerd = import "/workerd/workerd.capnp";
    const config :Workerd.Config = (
      services = [
        (name = "worker", worker = (
          modules = [(name = "bundle.js", esModule = embed "bundle.js")],
          compatibilityDate = ${setting('compatibility_date')},
          compatibilityFlags = ${setting('compatibility_flags')},
          bindings = [${bindings}],
          globalOutbound = "outside")),
        (name = "outside", external = (address = "${new URL(outside).host}", http = ())),
      ],
      sockets = [(name = "http", address = "127.0.0.1:${port}", http = (), service = "worker")]);`;
  writeFileSync(join(folder, 'workerd.capnp'), config);
  const command = [requireHost('workerd').default, 'serve', 'workerd.capnp', '--control-fd=1'];
  return { ...(await startProgram(command, /"listen"/, { cwd: folder })), url: `http://127.0.0.1:${port}` };
}

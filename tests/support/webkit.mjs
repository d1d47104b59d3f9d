/** The system's WebKitGTK, driven over W3C WebDriver, since Playwright drives only its own build. */
import { setTimeout as sleep } from 'node:timers/promises';
import { findWebKit } from '../../scripts/lib/browsers.mjs';
import { tempFolder } from './books.mjs';
import { freePort, startProgram } from './programs.mjs';

const PATIENCE_MS = 60_000;
const ELEMENT = 'element-6066-11e4-a52e-4f735466cecf';

/** Resolves to the first result of `attempt` that is truthy. A page that is loading may make it throw. */
async function until(attempt, what) {
  let failure;
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(100)) {
    const result = await attempt().catch((error) => void (failure = error));
    if (result) return result;
  }
  throw new Error(`WebKit never had ${what}.`, { cause: failure });
}

export async function startWebKit() {
  const found = findWebKit();
  if (!found) throw new Error('WebKitGTK is missing. On Debian, install webkit2gtk-driver, xvfb and xauth.');
  const port = await freePort();
  // The driver prints nothing, so the shell says that the display is up.
  const script = 'echo started && exec "$0" --host=127.0.0.1 --port="$1"';
  const env = { ...process.env, HOME: tempFolder(), no_proxy: '127.0.0.1', WEBKIT_DISABLE_COMPOSITING_MODE: '1' };
  const driver = await startProgram(
    ['xvfb-run', '--auto-servernum', '--server-args=-screen 0 1440x1000x24', 'sh', '-c', script, found.driver, port],
    /started/,
    { env },
  );

  let base = `http://127.0.0.1:${port}`;
  async function command(path, body, method = body ? 'POST' : 'GET') {
    const response = await fetch(base + path, { method, body: body && JSON.stringify(body) });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${path}: ${value.error}. ${value.message}`);
    return value;
  }
  await until(() => command('/status'), 'a driver');
  const options = { 'webkitgtk:browserOptions': { binary: found.browser, args: ['--automation'] } };
  base += `/session/${(await command('/session', { capabilities: { alwaysMatch: options } })).sessionId}`;
  await command('/window/rect', { width: 1280, height: 900 });

  const evaluate = (run, ...args) => command('/execute/sync', { script: `return (${run})(...arguments)`, args });
  return {
    evaluate,
    goto: (url) => command('/url', { url }),
    reload: () => command('/refresh', {}),
    waitFor: (run, ...args) => until(() => evaluate(run, ...args), `${run.name} ${args.join(' ')}`),
    click: (element) => command(`/element/${element[ELEMENT]}/click`, {}),
    type: (element, text) => command(`/element/${element[ELEMENT]}/value`, { text }),
    async close() {
      await command('', undefined, 'DELETE').finally(driver.stop);
    },
  };
}

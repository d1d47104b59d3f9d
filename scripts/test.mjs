/**
 * Installs and builds what the chosen suites need, then runs them.
 *
 *     node scripts/test.mjs [rust|wasm|arm|node|browser|packaging|llama|firefox|webkit|integration|eval ...]
 *
 * With no argument it runs rust, wasm, node, browser and packaging. A failed suite does not stop the others.
 */
import { existsSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { INTEGRATIONS } from './integrations.mjs';
import { CHROMIUM_FLAGS, findChromeDriver, findChromium } from './lib/browsers.mjs';
import { listFiles, writeAtomically } from './lib/files.mjs';
import { ensureModel } from './lib/model.mjs';
import { DEMO_DIST, EVAL_SETS, ROOT, TARGET, TOOLS } from './lib/paths.mjs';
import { ScriptError, everyStep, main, run, runPackage, runScript, step } from './lib/process.mjs';
import { ensureSystem } from './lib/system-packages.mjs';
import {
  WASM_TARGET,
  ensurePackages,
  ensureRust,
  ensureTarget,
  ensureTrunk,
  ensureWasmBindgen,
} from './lib/toolchain.mjs';
import { cratesWithWasmTests } from './lib/workspace.mjs';

/** The command and the Rust tests are built with the same flags, so that no crate is compiled twice. */
const NATIVE = ['--workspace'];

const ARM_TARGET = 'aarch64-unknown-linux-gnu';

/** @type {import('node:child_process').SpawnSyncOptions} */
const SHOW = { stdio: ['ignore', 'inherit', 'inherit'] };

/** What a suite may need, in the order in which it is made ready. */
const PREPARATIONS = {
  evalSets() {
    if (!existsSync(EVAL_SETS))
      throw new ScriptError(`${EVAL_SETS} is missing. Set ASKBOOK_EVAL_SETS to the evaluation sets.`);
  },
  chromium: () => ensureSystem(['chromium', 'chromedriver', 'fonts']),
  firefox: () => ensureSystem(['firefox', 'fonts']),
  webkit: () => ensureSystem(['webkit', 'fonts']),
  postgres: () => ensureSystem(['postgres']),
  arm() {
    ensureSystem(['arm']);
    ensureTarget(ARM_TARGET);
  },
  python: INTEGRATIONS.python,
  integrations: () => Object.values(INTEGRATIONS).forEach((install) => install()),
  model: ensureModel,
  wasmBindgen: ensureWasmBindgen,
  trunk: ensureTrunk,
  llama: () => runScript('llama'),
  command: () => run('cargo', ['build', ...NATIVE, '--bins', '--tests']),
  // The demo's test would do this itself, but would take the processor from the tests beside it.
  demo: () => runScript('build', '--dev', '--out', DEMO_DIST),
  dist: () => runScript('build'),
};

/**
 * The files of Node's test runner that belong to a suite: `x.llama.test.mjs` to `llama`, and `x.test.mjs` to `node`.
 * @param {string} suite
 */
function nodeTestFiles(suite) {
  return listFiles(join(ROOT, 'tests'))
    .filter((path) => path.endsWith('.test.mjs'))
    .filter((path) => (/\.(llama|firefox|webkit|integration|eval)\.test\.mjs$/.exec(path)?.[1] ?? 'node') === suite)
    .map((path) => join('tests', path));
}

/** @param {string} suite */
function nodeTests(suite) {
  const files = nodeTestFiles(suite);
  // Given no file, Node would look for tests all over the repository.
  if (files.length === 0) throw new ScriptError(`The suite "${suite}" has no test files.`);
  // Node would leave one core free, which on two cores means one file at a time. Other suites are short or heavy.
  const concurrency = suite === 'node' ? [`--test-concurrency=${availableParallelism()}`] : [];
  run(process.execPath, ['--test', '--test-reporter=spec', ...concurrency, ...files], SHOW);
}

/** @param {string} suite */
function playwright(suite) {
  runPackage('@playwright/test/cli.js', ['test', '--project', `${suite}*`], SHOW);
}

function cargoTests() {
  run('cargo', ['test', ...NATIVE, '--no-fail-fast'], SHOW);
}

function wasmTests() {
  const capabilities = join(TARGET, 'webdriver.json');
  const chrome = { binary: findChromium(), args: CHROMIUM_FLAGS };
  writeAtomically(capabilities, JSON.stringify({ 'goog:chromeOptions': chrome }));
  const env = {
    ...process.env,
    CHROMEDRIVER: findChromeDriver(),
    WASM_BINDGEN_USE_BROWSER: '1',
    WASM_BINDGEN_TEST_WEBDRIVER_JSON: capabilities,
    WASM_BINDGEN_TEST_DRIVER_TIMEOUT: '60',
    WASM_BINDGEN_TEST_TIMEOUT: '300',
  };
  // One at a time, so that no crate's tests get the features that another turns on.
  for (const crate of cratesWithWasmTests()) {
    run('cargo', ['test', '--package', crate, '--target', WASM_TARGET, '--tests'], { ...SHOW, env });
  }
}

/** The encoder's kernels for ARM, against the portable one, on an emulated processor that has dot products. */
function armTests() {
  const settings = [
    "linker='aarch64-linux-gnu-gcc'",
    "runner='qemu-aarch64 -cpu neoverse-n1 -L /usr/aarch64-linux-gnu'",
  ];
  const flags = ['--package', 'askbook-encoder', '--features', 'build', '--target', ARM_TARGET];
  const config = settings.flatMap((setting) => ['--config', `target.${ARM_TARGET}.${setting}`]);
  const env = { ...process.env, ASKBOOK_TEST_KERNEL: 'NeonDotProduct' };
  run('cargo', ['clippy', ...flags, '--', '-D', 'warnings']);
  run('cargo', ['test', ...flags, ...config, '--lib', '--test', 'frozen'], { ...SHOW, env });
}

/** @typedef {keyof typeof PREPARATIONS} Need */

/** @type {Need[]} */
const PRODUCT = ['model', 'command', 'dist'];

/** @type {Record<string, { needs: Need[], runs: ((suite: string) => void)[] }>} */
const SUITES = {
  rust: { needs: ['model', 'command'], runs: [cargoTests] },
  wasm: { needs: ['chromium', 'wasmBindgen'], runs: [wasmTests] },
  arm: { needs: ['arm'], runs: [armTests] },
  node: { needs: PRODUCT, runs: [nodeTests] },
  browser: { needs: [...PRODUCT, 'chromium', 'trunk', 'demo'], runs: [playwright] },
  packaging: { needs: [...PRODUCT, 'chromium', 'postgres'], runs: [playwright] },
  llama: { needs: [...PRODUCT, 'chromium', 'llama'], runs: [nodeTests, playwright] },
  firefox: { needs: [...PRODUCT, 'firefox'], runs: [nodeTests] },
  webkit: { needs: [...PRODUCT, 'webkit'], runs: [nodeTests] },
  integration: { needs: [...PRODUCT, 'chromium', 'postgres', 'integrations'], runs: [nodeTests, playwright] },
  eval: { needs: [...PRODUCT, 'chromium', 'python', 'evalSets'], runs: [nodeTests, playwright] },
};

await main(async () => {
  const chosen = process.argv.length > 2 ? process.argv.slice(2) : ['rust', 'wasm', 'node', 'browser', 'packaging'];
  const suites = chosen.map((name) => {
    const suite = SUITES[name];
    if (!suite) throw new ScriptError(`There is no suite "${name}". Choose from ${Object.keys(SUITES).join(', ')}.`);
    return { name, ...suite };
  });

  process.env.ASKBOOK_TOOLS = TOOLS;
  ensurePackages();
  ensureRust();
  const needs = new Set(/** @type {string[]} */ (suites.flatMap((suite) => suite.needs)));
  for (const [need, prepare] of Object.entries(PREPARATIONS))
    if (needs.has(need)) await step(`prepare ${need}`, prepare);

  const runs = suites.flatMap(({ name, runs }) => runs.map((runner) => ({ name, runner })));
  await everyStep(runs.map(({ name, runner }) => [`test ${name} (${runner.name})`, () => runner(name)]));
});

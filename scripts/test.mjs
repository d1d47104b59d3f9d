/**
 * Installs and builds what the chosen suites need, then runs them.
 *
 *     node scripts/test.mjs [--release] [SUITE | all]... [--file PART_OF_A_PATH]...
 *
 * With no suite it runs rust, wasm, node, browser and package. A failed suite does not stop the others.
 * They get the quick build, unless `--release` is given or one of them needs the optimised build.
 */
import { cpSync, existsSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { INTEGRATIONS } from './integrations.mjs';
import { CHROMIUM_FLAGS, findChromeDriver, findChromium } from './lib/browsers.mjs';
import { listFiles, writeAtomically } from './lib/files.mjs';
import { ensureModel } from './lib/model.mjs';
import { EVAL_SETS, EXE, ROOT, TARGET, TOOLS } from './lib/paths.mjs';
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

const ARM_TARGET = 'aarch64-unknown-linux-gnu';

/** @type {import('node:child_process').SpawnSyncOptions} */
const SHOW = { stdio: ['ignore', 'inherit', 'inherit'] };

const OPTIMISED_COMMAND = join(TARGET, `askbook-optimised${EXE}`);

/**
 * With the examples, Cargo picks the features that it does for tests, so no crate is compiled twice.
 * @param {string[]} flags
 */
function buildCommand(flags) {
  run('cargo', ['build', '--workspace', '--bins', '--examples', ...flags]);
}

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
  optimisedCommand() {
    // An evaluation's time goes into these. Optimising the command's own crate would take longer than it saves.
    const crates = ['askbook-core', 'askbook-chat', 'askbook-engine', 'askbook-text'];
    const settings = crates.flatMap((crate) =>
      ['opt-level=2', 'debug-assertions=false', 'incremental=false'].map(
        (setting) => `profile.dev.package.${crate}.${setting}`,
      ),
    );
    buildCommand(settings.flatMap((setting) => ['--config', setting]));
    cpSync(join(TARGET, 'debug', `askbook${EXE}`), OPTIMISED_COMMAND, { preserveTimestamps: true });
  },
  command: () => buildCommand([]),
  dist: () => runScript('build', ...(process.env.ASKBOOK_RELEASE ? [] : ['--dev'])),
};

/**
 * The files of Node's test runner that belong to a suite: `x.llama.test.mjs` to `llama`, and `x.test.mjs` to `node`.
 * @param {string} suite
 */
function nodeTestFiles(suite) {
  return listFiles(join(ROOT, 'tests'))
    .filter((path) => path.endsWith('.test.mjs'))
    .filter(
      (path) => (/\.(slow|llama|firefox|webkit|integration|eval)\.test\.mjs$/.exec(path)?.[1] ?? 'node') === suite,
    )
    .map((path) => join('tests', path));
}

/** @typedef {{ name: string, env: NodeJS.ProcessEnv, filters: string[] }} Run */

/** @param {Run} suite */
function nodeTests({ name: suite, env, filters }) {
  const files = nodeTestFiles(suite).filter((file) => filters.length === 0 || filters.some((it) => file.includes(it)));
  // Given no file, Node would look for tests all over the repository.
  if (files.length === 0) throw new ScriptError(`The suite "${suite}" has no test files.`);
  // Node would leave one core free, which on two cores means one file at a time. Other suites are short or heavy.
  const concurrency = ['node', 'eval'].includes(suite) ? [`--test-concurrency=${availableParallelism()}`] : [];
  run(process.execPath, ['--test', '--test-reporter=spec', ...concurrency, ...files], { ...SHOW, env });
}

/** @param {Run} suite */
function playwright({ name, env, filters }) {
  runPackage('@playwright/test/cli.js', ['test', ...filters, `--project=${name}*`], { ...SHOW, env });
}

/**
 * Test files that run side by side would otherwise each embed the same book.
 * @param {Run} suite
 */
function indexEvalBooks({ env }) {
  run(process.execPath, [join(ROOT, 'tests/eval/prepare.mjs')], { env });
}

function cargoTests() {
  run('cargo', ['test', '--workspace', '--no-fail-fast'], SHOW);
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
  const crates = cratesWithWasmTests().map((crate) => `--package=${crate}`);
  run('cargo', ['test', ...crates, '--target', WASM_TARGET, '--tests', '--no-fail-fast'], { ...SHOW, env });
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

/** @typedef {{ needs: Need[], runs: ((run: Run) => void)[], needsRelease?: boolean, command?: string }} Suite */

/** @type {Record<string, Suite>} */
const SUITES = {
  rust: { needs: ['model'], runs: [cargoTests] },
  wasm: { needs: ['chromium', 'wasmBindgen'], runs: [wasmTests] },
  node: { needs: PRODUCT, runs: [nodeTests] },
  browser: { needs: [...PRODUCT, 'chromium', 'trunk'], runs: [playwright] },
  package: { needs: [...PRODUCT, 'chromium'], runs: [playwright] },
  eval: {
    needs: ['evalSets', 'model', 'optimisedCommand', 'dist', 'chromium', 'python'],
    runs: [indexEvalBooks, nodeTests, playwright],
    command: OPTIMISED_COMMAND,
  },
  slow: { needs: [...PRODUCT, 'chromium'], runs: [nodeTests, playwright] },
  arm: { needs: ['arm'], runs: [armTests] },
  llama: { needs: [...PRODUCT, 'chromium', 'llama'], runs: [nodeTests, playwright] },
  firefox: { needs: [...PRODUCT, 'firefox'], runs: [nodeTests] },
  webkit: { needs: [...PRODUCT, 'webkit'], runs: [nodeTests] },
  integration: { needs: [...PRODUCT, 'chromium', 'postgres', 'integrations'], runs: [nodeTests, playwright] },
  budgets: { needs: [...PRODUCT, 'chromium'], runs: [playwright], needsRelease: true },
  // Last, since `cargo install` replaces the command.
  installs: { needs: [...PRODUCT, 'chromium', 'postgres'], runs: [playwright], needsRelease: true },
};

const EVERYDAY = ['rust', 'wasm', 'node', 'browser', 'package'];

/** @param {string[]} names */
function chooseSuites(names) {
  // The evaluation sets are not part of the repository.
  const all = Object.keys(SUITES).filter((name) => name !== 'eval' || existsSync(EVAL_SETS));
  return (names.includes('all') ? all : names.length > 0 ? names : EVERYDAY).map((name) => {
    const suite = SUITES[name];
    if (!suite) throw new ScriptError(`There is no suite "${name}". Choose from ${Object.keys(SUITES).join(', ')}.`);
    return { name, ...suite };
  });
}

await main(async () => {
  const { values, positionals } = parseArgs({
    options: { release: { type: 'boolean' }, file: { type: 'string', multiple: true } },
    allowPositionals: true,
  });
  const suites = chooseSuites(positionals);
  if (values.release || suites.some((suite) => suite.needsRelease)) process.env.ASKBOOK_RELEASE = '1';
  process.env.ASKBOOK_TOOLS = TOOLS;
  ensurePackages();
  ensureRust();
  const needs = new Set(/** @type {string[]} */ (suites.flatMap((suite) => suite.needs)));
  for (const [need, prepare] of Object.entries(PREPARATIONS))
    if (needs.has(need)) await step(`prepare ${need}`, prepare);

  const filters = values.file ?? [];
  const runs = suites.flatMap(({ name, runs, command }) =>
    runs.map((runner) => ({ runner, name, env: { ASKBOOK_BIN: command, ...process.env } })),
  );
  await everyStep(
    runs.map(({ runner, name, env }) => [`test ${name} (${runner.name})`, () => runner({ name, env, filters })]),
  );
});

/** Checks formatting, lints and types in both languages. It installs what it needs. */
import { INTEGRATIONS } from './integrations.mjs';
import { everyStep, main, output, run, runPackage, runScript } from './lib/process.mjs';
import { WASM_TARGET, ensurePackages, ensureRust } from './lib/toolchain.mjs';
import { cratesWithWasmTests } from './lib/workspace.mjs';

/** @param {string[]} flags */
function clippy(...flags) {
  run('cargo', ['clippy', '--locked', '--all-features', ...flags, '--', '-D', 'warnings']);
}

const CHECKS = {
  rustfmt: () => run('cargo', ['fmt', '--all', '--check']),
  prettier: () => runPackage('prettier/bin/prettier.cjs', ['--check', '.']),
  eslint: () => runPackage('eslint/bin/eslint.js', ['--max-warnings', '0', '.']),
  actionlint: () => run(INTEGRATIONS.actionlint(), ['.github/workflows/release.yml', 'recipes/github-pages/pages.yml']),
  'clippy, native': () => clippy('--workspace', '--all-targets'),
  'clippy, wasm': () => clippy('--workspace', '--lib', '--target', WASM_TARGET),
  'clippy, wasm tests': () =>
    clippy(...cratesWithWasmTests().map((crate) => `--package=${crate}`), '--tests', '--target', WASM_TARGET),
  tsc() {
    // The declarations of the wasm bindings come out of the build.
    runScript('build', '--dev');
    runPackage('typescript/bin/tsc', []);
  },
};

await main(async () => {
  ensurePackages();
  ensureRust();
  if (['fmt', 'clippy'].some((tool) => output('cargo', [tool, '--version']) === undefined)) {
    run('rustup', ['component', 'add', 'rustfmt', 'clippy']);
  }
  await everyStep(Object.entries(CHECKS));
});

/**
 * Installs llama.cpp and two small models into `.tools/llama/`, for the tests that need a real LLM server.
 * Usage: node scripts/llama.mjs. It does only the steps that are missing.
 */
import { existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { TOOLS } from './lib/paths.mjs';
import { ScriptError, main, output, run, which } from './lib/process.mjs';
import { condaInstall } from './lib/toolchain.mjs';

const home = join(TOOLS, 'llama');
const converter = fileURLToPath(new URL('llama-gguf.py', import.meta.url));
const repositories = {
  chat: 'HuggingFaceTB/SmolLM2-135M-Instruct',
  embeddings: 'sentence-transformers/all-MiniLM-L6-v2',
};
const modelFiles = ['config.json', 'tokenizer.json', 'tokenizer_config.json', 'model.safetensors'];

/**
 * Fills `.tools/llama/NAME` once. A folder left by an interrupted run lacks the stamp, and is made again.
 * @param {string} name
 * @param {(folder: string) => void} fill
 */
function once(name, fill) {
  const folder = join(home, name);
  const stamp = join(folder, '.complete');
  if (!existsSync(stamp)) {
    rmSync(folder, { recursive: true, force: true });
    fill(folder);
    writeFileSync(stamp, '');
  }
  return folder;
}

/**
 * @param {string} folder
 * @param {string[]} packages
 * @param {string} otherwise What the user can install instead of a conda client.
 */
function installFromConda(folder, packages, otherwise) {
  if (condaInstall(folder, packages)) return;
  throw new ScriptError(`The llama.cpp tests need ${otherwise} on PATH, or micromamba to install it with.`);
}

function installServer() {
  if (which('llama-server')) return 'llama-server';
  const folder = once('server', (prefix) => installFromConda(prefix, ['llama.cpp=*=cpu*'], 'llama-server'));
  return join(folder, 'bin', 'llama-server');
}

/** Installs what downloads and converts the models, and returns its `bin` folder. */
function installPython() {
  const folder = once('python', (prefix) => {
    if (output('python3', ['-c', 'import ensurepip']) !== undefined) run('python3', ['-m', 'venv', prefix]);
    else installFromConda(prefix, ['python=3.12', 'pip'], 'python3 with venv');
    run(join(prefix, 'bin', 'python'), ['-m', 'pip', 'install', '--quiet', 'gguf', 'numpy', 'huggingface_hub']);
  });
  return join(folder, 'bin');
}

/** @param {keyof typeof repositories} kind */
function installModel(kind) {
  const model = join(home, `${kind}.gguf`);
  if (existsSync(model)) return model;
  const bin = installPython();
  const download = join(home, `${kind}-download`);
  const draft = join(download, 'model.gguf');
  run(join(bin, 'hf'), ['download', repositories[kind], ...modelFiles, '--quiet', '--local-dir', download]);
  run(join(bin, 'python'), [converter, download, draft]);
  renameSync(draft, model);
  rmSync(download, { recursive: true });
  return model;
}

/** Installs whatever is missing, and returns the paths of the server and of each model. */
export function installLlama() {
  mkdirSync(home, { recursive: true });
  return { server: installServer(), chat: installModel('chat'), embeddings: installModel('embeddings') };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) await main(installLlama);

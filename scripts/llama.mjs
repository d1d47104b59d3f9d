/**
 * Installs llama.cpp and two small models into `.tools/llama/`, for the tests that need a real LLM server.
 * Usage: node scripts/llama.mjs. It does only the steps that are missing.
 */
import { existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { condaProgram, pythonWith } from './lib/installs.mjs';
import { TOOLS } from './lib/paths.mjs';
import { main, run } from './lib/process.mjs';

const home = join(TOOLS, 'llama');
const converter = fileURLToPath(new URL('llama-gguf.py', import.meta.url));
const repositories = {
  chat: 'HuggingFaceTB/SmolLM2-135M-Instruct',
  embeddings: 'sentence-transformers/all-MiniLM-L6-v2',
};
const modelFiles = ['config.json', 'tokenizer.json', 'tokenizer_config.json', 'model.safetensors'];

/** @param {keyof typeof repositories} kind */
function installModel(kind) {
  const model = join(home, `${kind}.gguf`);
  if (existsSync(model)) return model;
  const bin = pythonWith(join(home, 'python'), ['gguf', 'numpy', 'huggingface_hub']);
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
  const server = condaProgram(join(home, 'server'), 'llama-server', 'llama.cpp=*=cpu*');
  return { server, chat: installModel('chat'), embeddings: installModel('embeddings') };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) await main(installLlama);

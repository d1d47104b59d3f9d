/** The plugin's options, and the checks that they must pass. */
import type { RemoteEmbeddings } from '../indexer/types.js';
import type { LlmEndpoint } from '../types/llm.js';
import type { ChunkOptions, PromptOptions } from '../types/search.js';
import { pluginError } from './report.js';

/** Docusaurus publishes these with the site, so none of them can hold a key. */
export interface PluginOptions {
  /** The endpoint that writes answers, such as the author's proxy. Without one, answers are quotations. */
  llm?: Omit<LlmEndpoint, 'apiKey'>;
  prompt?: PromptOptions;
  /** The embedding model: a Hugging Face name, a folder, or `none` for keywords alone. */
  model?: string;
  /** An embedding service to use in place of `model`. */
  embeddings?: RemoteEmbeddings;
  /** The language of the default locale's pages, such as `de`. By default the site's `i18n` says, or it is detected. */
  language?: string;
  chunking?: ChunkOptions;
  /** Globs for the source files to leave out, such as `internal/**`. */
  exclude?: string[];
  /** Where models and embeddings are kept between builds. */
  cacheDir?: string;
  /** Where the button that opens the chat is. Default `floating`. */
  launcher?: 'floating' | 'navbar' | 'none';
  /** The key that opens the chat, such as `mod+i`. */
  shortcut?: string;
  /** First questions to offer. */
  suggestions?: string[];
}

interface Rule {
  expected: string;
  accepts(value: unknown): boolean;
  fields?: Record<string, Rule>;
  required?: string[];
}

const isText = (value: unknown): value is string => typeof value === 'string' && value.trim() !== '';
const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

const text: Rule = { expected: 'a non-empty string', accepts: isText };
const anyText: Rule = { expected: 'a string', accepts: (value) => typeof value === 'string' };
const texts: Rule = { expected: 'a list of strings', accepts: (value) => Array.isArray(value) && value.every(isText) };
const flag: Rule = { expected: 'true or false', accepts: (value) => typeof value === 'boolean' };
const address: Rule = {
  expected: 'an http(s) URL, or a path that starts with "/"',
  accepts: (value) => isText(value) && /^(https?:\/\/|\/)/.test(value) && URL.canParse(value, 'http://localhost'),
};
const atLeast = (least: number): Rule => ({
  expected: `a whole number of at least ${least}`,
  accepts: (value) => Number.isSafeInteger(value) && (value as number) >= least,
});
const oneOf = (...choices: string[]): Rule => ({
  expected: `one of ${choices.join(', ')}`,
  accepts: (value) => choices.includes(value as string),
});
const object = <T>(fields: Record<keyof T, Rule>, ...required: (keyof T & string)[]): Rule => ({
  expected: 'an object',
  accepts: isObject,
  fields,
  required,
});

const RULES = object<PluginOptions & { id: string }>({
  id: { expected: 'left out, since one instance serves all the docs', accepts: (value) => value === 'default' },
  llm: object<NonNullable<PluginOptions['llm']>>(
    {
      endpoint: address,
      model: text,
      provider: oneOf('openai-compatible', 'openai', 'openrouter', 'gemini', 'ollama', 'llama.cpp', 'anthropic'),
      timeoutMs: atLeast(1),
      maxRetries: atLeast(0),
      maxTokens: atLeast(1),
      temperature: { expected: 'a number from 0 to 2', accepts: (n) => typeof n === 'number' && n >= 0 && n <= 2 },
      topK: atLeast(1),
      seed: atLeast(0),
      deterministic: flag,
    },
    'endpoint',
  ),
  prompt: object<PromptOptions>({
    maxContextChars: atLeast(1),
    maxChunks: atLeast(1),
    systemTemplate: text,
    sourcesSection: flag,
    citationFormat: text,
  }),
  model: text,
  embeddings: object<RemoteEmbeddings>(
    { endpoint: address, model: text, dimensions: atLeast(1), queryPrefix: anyText, publicEndpoint: address },
    'endpoint',
    'model',
  ),
  chunking: object<ChunkOptions>({
    maxChars: atLeast(1),
    minChars: atLeast(0),
    overlapChars: atLeast(0),
    preferParagraphs: flag,
    preferSentences: flag,
  }),
  language: text,
  exclude: texts,
  cacheDir: text,
  launcher: oneOf('floating', 'navbar', 'none'),
  shortcut: text,
  suggestions: texts,
});

const SECRET_NAME = /(key|secret|token|password|authorization)$/i;

/** The keys of well-known providers, a password in a URL, and a key in its query. */
const SECRET_VALUES = [
  /\b(sk-(or-|ant-|proj-)[\w-]{16,}|sk-[a-zA-Z0-9]{20,}|gsk_\w{20,}|hf_[a-zA-Z]{30,}|AIza[\w-]{30,})/,
  /^https?:\/\/[^/?#]*@/,
  /^(https?:)?\/\S*[?&][\w-]*(key|secret|token|password)=/i,
];

/** Looks everywhere, in unknown options too. A name alone counts, since its variable may be set only in CI. */
function refuseSecrets(value: unknown, path: string): void {
  if (SECRET_NAME.test(path) || (isText(value) && SECRET_VALUES.some((pattern) => pattern.test(value)))) {
    throw pluginError(
      'key_in_options',
      `The option "${path}" holds a key, and every reader can see a plugin's options. Remove it. ` +
        'Keep an LLM key in askbook/proxy and point llm.endpoint there; give an embedding key in ASKBOOK_EMBEDDINGS_KEY.',
    );
  }
  if (typeof value !== 'object' || value === null) return;
  for (const [name, inner] of Object.entries(value)) refuseSecrets(inner, path ? `${path}.${name}` : name);
}

/** Messages never repeat a value, in case it is a key of a kind that we do not know. */
function check(value: unknown, rule: Rule, path: string): void {
  const invalid = (message: string) => pluginError('invalid_option', message);
  if (!rule.accepts(value)) throw invalid(`${path ? `The option "${path}"` : 'The options'} must be ${rule.expected}.`);
  if (!rule.fields || !isObject(value)) return;
  const prefix = path && `${path}.`;
  for (const [name, inner] of Object.entries(value)) {
    const field = Object.hasOwn(rule.fields, name) ? rule.fields[name] : undefined;
    if (!field) {
      const known = Object.keys(rule.fields).filter((other) => other !== 'id');
      throw invalid(`There is no option "${prefix}${name}". Choose from ${known.join(', ')}.`);
    }
    if (inner !== undefined) check(inner, field, prefix + name);
  }
  const missing = rule.required?.find((name) => value[name] === undefined);
  if (missing) throw invalid(`The option "${prefix}${missing}" is required.`);
}

/** @internal */
export function checkOptions(given: unknown): PluginOptions {
  refuseSecrets(given, '');
  check(given, RULES, '');
  const options = given as PluginOptions;
  if (options.model && options.embeddings) {
    throw pluginError('invalid_option', 'The options "model" and "embeddings" are alternatives. Keep one.');
  }
  return options;
}

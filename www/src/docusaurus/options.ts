/** The plugin's options, and the checks that they must pass. */
import { AskbookError, openBook } from '../index.js';
import type { RemoteEmbeddings } from '../indexer/types.js';
import { ruleFor } from '../options/index.js';
import * as is from '../options/rules.js';
import { STUDY_ACTIONS } from '../options/study.js';
import type { EncoderLoading, QuestionChars, RankingOptions } from '../protocol/types.js';
import type { LlmEndpoint } from '../types/llm.js';
import type { ChunkOptions, PromptOptions } from '../types/search.js';
import type { StudyAction } from '../types/widget.js';
import { pluginError } from './report.js';

/** Docusaurus publishes these with the site, so none of them can hold a key. */
export interface PluginOptions {
  /** The endpoint that writes answers, such as the author's proxy. Without one, answers are quotations. */
  llm?: Omit<LlmEndpoint, 'apiKey' | 'botToken'> & { botToken?: string };
  /** Where to post a report of each question and rating, such as the proxy's `/reports`. By default none is made. */
  report?: string;
  /** False keeps the model from searching and reading further, so a question costs one request at most. Default true. */
  planner?: boolean;
  /** When readers download the encoder: `auto` unless their link is poor (the default), `always`, or `manual` for never. */
  encoder?: EncoderLoading;
  prompt?: PromptOptions;
  /** True puts a search box in the navbar. An object says which passages are found, and there `box: true` does so. */
  search?: boolean | (Omit<RankingOptions, 'currentPage'> & { box?: boolean });
  questionChars?: QuestionChars;
  /** The embedding model: a Hugging Face name, a folder, or `none` for keywords alone. */
  model?: string;
  /** An embedding service to use in place of `model`. */
  embeddings?: RemoteEmbeddings;
  /** The language of the default locale's pages, such as `de`. By default the site's `i18n` says, or it is detected. */
  language?: string;
  chunking?: ChunkOptions;
  /** What to index besides the docs: `blog`, `pages`, or globs from the site's folder, such as `static/*.pdf`. */
  include?: string[];
  /** Globs for the source files to leave out, such as `internal/**`. */
  exclude?: string[];
  /** The keys of front matter to publish, to filter by. By default only `description` and `keywords` are. */
  metadata?: string[];
  /** Where models and embeddings are kept between builds. */
  cacheDir?: string;
  /** Where the button that opens the chat is. Default `floating`. */
  launcher?: 'floating' | 'navbar' | 'none';
  /** The key that opens the chat, such as `mod+i`. */
  shortcut?: string;
  /** First questions to offer. */
  suggestions?: string[];
  /** True answers a question about selected text from that alone, until the reader switches it off. */
  selectionOnly?: boolean;
  /** True puts "Quiz me", "Translate" and "Adapt for me" at the top of each doc. A list says which, and in what order. */
  study?: boolean | StudyAction[];
  /** True has a build write `llms.txt`, `llms-full.txt` and each page as Markdown, and gives docs "Copy as Markdown". */
  llms?: boolean;
  /** The address at which you serve `askbook/mcp`, which the widget then offers to readers. */
  mcp?: string;
}

/** Stands in for the site, against which a browser resolves a path. */
const SOME_SITE = 'http://localhost';

const isText = (value: unknown): value is string => typeof value === 'string' && value.trim() !== '';

const texts = is.when('a list of strings', (value) => Array.isArray(value) && value.every(isText));

/** Unlike the library, the plugin takes no relative path, which would lead elsewhere from each page. */
const address = is.when(
  'an http(s) URL, or a path that starts with "/"',
  (value) => isText(value) && /^(https?:\/\/|\/)/.test(value) && URL.canParse(value, SOME_SITE),
);

const functionName = is.when(
  'the name of a function on `window`',
  (value) => isText(value) && /^[A-Za-z_$][\w$]*$/.test(value),
);

const studyList = is.listOf(is.oneOf(STUDY_ACTIONS));
const studyFlag = is.when(
  `true, false or a list of any of ${STUDY_ACTIONS.join(', ')}`,
  (value) => typeof value === 'boolean',
);

const ranking = ruleFor('RankingOptions', { currentPage: undefined, box: is.flag });

/** What the plugin passes on is checked by the rules of whatever receives it. */
const RULES = {
  llm: ruleFor('LlmEndpoint', { endpoint: address, apiKey: undefined, botToken: functionName }),
  report: address,
  planner: is.flag,
  encoder: ruleFor('EncoderLoading'),
  prompt: ruleFor('PromptOptions'),
  search: (value, path) => (typeof value === 'boolean' ? value : ranking(value, path)),
  questionChars: ruleFor('QuestionChars'),
  model: is.name,
  embeddings: ruleFor('Remote', { endpoint: address, publicEndpoint: address }),
  chunking: ruleFor('ChunkOptions'),
  language: is.name,
  include: texts,
  exclude: texts,
  metadata: texts,
  cacheDir: is.name,
  launcher: is.oneOf(['floating', 'navbar', 'none']),
  shortcut: is.name,
  suggestions: texts,
  selectionOnly: is.flag,
  study: (value, path) => (Array.isArray(value) ? studyList : studyFlag)(value, path),
  llms: is.flag,
  mcp: address,
  // Docusaurus adds this one.
  id: is.when('left out, since one instance serves all the docs', (value) => value === 'default'),
} satisfies Record<keyof PluginOptions | 'id', is.Rule>;

/** `botToken` only names a function. */
const SECRET_NAME = /(key|secret|(?<!^llm\.bot)token|password|authorization)$/i;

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

/** Messages repeat no value but a mistyped choice, in case it is a key of a kind that we do not know. */
function explain({ path, fault }: is.Refusal): string {
  if ('known' in fault) {
    return `There is no option "${path}". Choose from ${fault.known.filter((name) => name !== 'id').join(', ')}.`;
  }
  const subject = path ? `The option "${path}"` : 'The options';
  if (fault.value === undefined) return `${subject} is required.`;
  return `${subject} must be ${fault.wanted}${fault.word ? `, but is "${fault.word}"` : ''}.`;
}

/** Opens a book as each reader's widget will, so that whatever the engine refuses fails the build, and not the site. */
async function tryOnEngine({ llm, prompt, questionChars }: PluginOptions): Promise<void> {
  if (!llm && !prompt && !questionChars) return;
  const endpoint = llm?.endpoint.startsWith('/') ? new URL(llm.endpoint, SOME_SITE).href : llm?.endpoint;
  const options = { llm: endpoint ? { ...llm, endpoint } : undefined, prompt, questionChars };
  const book = await openBook({ ...options, retriever: async () => [] });
  await book.close();
}

/** Docusaurus writes each plugin's options into the site's JavaScript, as JSON. The build's own address stays out of that. */
function keepFromSite(given: unknown): void {
  const embeddings = (given as PluginOptions | undefined)?.embeddings;
  if (embeddings) Reflect.defineProperty(embeddings, 'toJSON', { value: () => undefined, configurable: true });
}

/** @internal */
export async function checkOptions(given: unknown): Promise<PluginOptions> {
  refuseSecrets(given, '');
  try {
    const options = is.options(RULES)(given, '') as PluginOptions;
    if (options.model && options.embeddings) {
      throw pluginError('invalid_option', 'The options "model" and "embeddings" are alternatives. Keep one.');
    }
    await tryOnEngine(options);
    keepFromSite(given);
    return options;
  } catch (error) {
    if (error instanceof is.Refusal) throw pluginError('invalid_option', explain(error));
    throw error instanceof AskbookError ? pluginError(error.code, error.message) : error;
  }
}

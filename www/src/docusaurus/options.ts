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

/**
 * The options of the plugin. Docusaurus publishes them with the site, so a key among them stops the build. Folders are
 * relative to the site's folder.
 */
export interface PluginOptions {
  /** The model that writes answers, usually your proxy. Default: none, so answers are quotations from the docs. */
  llm?: Omit<LlmEndpoint, 'apiKey' | 'botToken'> & {
    /** The name of a function on `window` that gives a new token for the proxy's bot check. */
    botToken?: string;
  };
  /**
   * The URL to post a report of each question and rating to, such as your proxy's `/reports`. Default: none, so nothing
   * is reported.
   */
  report?: string;
  /**
   * False keeps the model from searching and reading further before it answers, so that a question costs one request at
   * most. Default: true.
   */
  planner?: boolean;
  /**
   * When readers download the encoder, the small model that lets the browser search by meaning. `manual` means never.
   * Default: `'auto'`.
   */
  encoder?: EncoderLoading;
  /** How much of the docs the model is sent, and what it is told to do. */
  prompt?: PromptOptions;
  /**
   * True puts a search box in the navbar, in place of the theme's. An object says how many passages are found and from
   * where, and adds the box only if it has `box: true`. Default: false.
   */
  search?:
    | boolean
    | (Omit<RankingOptions, 'currentPage'> & {
        /** True puts a search box in the navbar, as `search: true` does. Default: false. */
        box?: boolean;
      });
  /** The shortest and the longest question that is accepted. */
  questionChars?: QuestionChars;
  /**
   * The embedding model for search by meaning: a Hugging Face name, a folder, or `none` for keyword search alone.
   * Default: `all-MiniLM-L6-v2`.
   */
  model?: string;
  /** An embedding service to use in place of a local model. It cannot be combined with `model`. */
  embeddings?: RemoteEmbeddings;
  /** The language of the default locale's pages, such as `de`. Default: from the site's `i18n`, or else detected. */
  language?: string;
  /** How pages are cut into passages. */
  chunking?: ChunkOptions;
  /**
   * What to index besides the docs: `blog` for the public posts, `pages` for the standalone pages, or globs from the
   * site's folder, such as `static/*.pdf`.
   */
  include?: string[];
  /**
   * Globs for the source files to leave out, such as `internal/**`. They are matched against a file's path within its
   * docs folder, in every version, locale and instance. To name one instance, start with `/` and its id, or with
   * `/docs` for the default instance.
   */
  exclude?: string[];
  /**
   * The keys of the front matter to publish in the index, so that searches can filter by them. `description` and
   * `keywords` are always published.
   */
  metadata?: string[];
  /**
   * The folder that keeps models and vectors between builds. Default: `ASKBOOK_CACHE_DIR`, or else `askbook` in the
   * user's cache folder.
   */
  cacheDir?: string;
  /**
   * Where the button that opens the chat goes. Any element with the attribute `data-askbook-open` opens the chat too.
   * Default: `'floating'`.
   */
  launcher?: 'floating' | 'navbar' | 'none';
  /**
   * The keys that open the chat: any of `mod` (Ctrl or ⌘), `alt` and `shift`, and then a key, joined by `+`. `none`
   * turns the shortcut off. Default: `mod+i`.
   */
  shortcut?: string;
  /**
   * The questions that an empty chat offers. An empty list shows none. Default: made from the open page's section
   * titles.
   */
  suggestions?: string[];
  /**
   * True answers a question about selected text from that text alone, until the reader switches this off. Default:
   * false.
   */
  selectionOnly?: boolean;
  /**
   * True puts "Quiz me", "Translate" and "Adapt for me" above the title of each doc. A list chooses among them, and
   * sets their order. Each needs a model. Default: false.
   */
  study?: boolean | StudyAction[];
  /**
   * True has `docusaurus build` write `llms.txt`, `llms-full.txt` and each page as Markdown, for readers' own
   * assistants. Each doc also gets a "Copy as Markdown" button. Default: false.
   */
  llms?: boolean;
  /** The address of your MCP server, which the menu's "Connect an assistant" then gives to readers. */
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

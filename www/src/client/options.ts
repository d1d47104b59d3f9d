/** The type and range of every option, as `docs/api.md` lists them. */
import * as is from './rules.js';

const metadata = is.recordOf(is.text);

const wasm = is.when(
  'a URL, bytes or a WebAssembly.Module',
  (value) => typeof value === 'string' || /URL|Array\w*]|Module/.test(Object.prototype.toString.call(value)),
);

const runtime = { wasm, extrasWasm: wasm, worker: is.flag };

const sampling = {
  maxTokens: is.whole(1),
  temperature: is.between(0, 2),
  topK: is.whole(1),
  seed: is.whole(0, Number.MAX_SAFE_INTEGER),
  deterministic: is.flag,
};

const endpoint = is.options(
  {
    endpoint: is.name,
    model: is.text,
    provider: is.name,
    apiKey: is.text,
    timeoutMs: is.whole(1),
    maxRetries: is.whole(0, 10),
    ...sampling,
  },
  'endpoint',
);

export const llm: is.Rule = (value, name) => (typeof value === 'function' ? value : endpoint(value, name));

const prompt = {
  maxContextChars: is.whole(1),
  maxChunks: is.whole(1, 1000),
  systemTemplate: is.text,
  sourcesSection: is.flag,
  citationFormat: is.name,
};

const chunking = {
  maxChars: is.whole(1),
  minChars: is.whole(0),
  overlapChars: is.whole(0),
  preferParagraphs: is.flag,
  preferSentences: is.flag,
};

const ranking = {
  topK: is.whole(1, 1000),
  maxChunksPerDocument: is.whole(1),
  snippetChars: is.whole(0),
  filter: is.options({ paths: is.listOf(is.text), tags: is.listOf(is.text), metadata }),
  currentPage: is.text,
};

export const search = is.options({ ...ranking, history: is.listOf(is.text), signal: is.signal });

export const book = is.options({
  index: is.address,
  llm,
  retriever: is.callback,
  embeddings: is.options({ endpoint: is.name, apiKey: is.text }, 'endpoint'),
  encoder: is.oneOf('auto', 'manual'),
  prompt: is.options(prompt),
  userId: is.name,
  bookId: is.name,
  storage: is.oneOf('indexeddb', 'memory'),
  expireAfterDays: is.when('a number above 0', (value) => typeof value === 'number' && value > 0),
  questionChars: is.options({ min: is.whole(1), max: is.whole(1) }),
  onEvent: is.callback,
  ...runtime,
});

/** The options that are stored with a turn, so that `regenerate` asks in the same way. */
export const approach = {
  selectionOnly: is.flag,
  retrieval: is.flag,
  citations: is.flag,
  force: is.flag,
  json: (value: unknown, name: string) =>
    typeof value === 'boolean' ? value : is.options({ schema: is.json }, 'schema')(value, name),
  search: is.options(ranking),
};

const answering = {
  ...approach,
  ...sampling,
  signal: is.signal,
  onText: is.callback,
  onTurn: is.callback,
  onThinking: is.callback,
};

export const regenerate = is.options(answering);

export const ask = is.options({
  sessionId: is.text,
  selectedText: is.text,
  selectionSource: is.options({ url: is.text, title: is.text, section: is.text }),
  ...answering,
});

export const loadEncoder = is.options({ force: is.flag });

export const startSignIn = is.options({ returnUrl: is.name, endpoint: is.name }, 'returnUrl');

export const pendingSignIn = is.data({ url: is.text, verifier: is.name, endpoint: is.name }, 'verifier', 'endpoint');

export const list = is.options({ limit: is.whole(1), offset: is.whole(0), archived: is.flag, search: is.text });

const sessionData = {
  metadata: (value: unknown, name: string) => is.json(is.object(value, name), name),
  state: is.json,
};

export const sessionChanges = is.options(sessionData);

export const newSession = is.options({ title: is.text, temporary: is.flag, ...sessionData });

export const exporting = is.options({ format: is.oneOf('json', 'markdown'), sessionId: is.text });

export const reference = is.data({ indexVersion: is.text, chunkId: is.text, fullText: is.text }, 'chunkId', 'fullText');

const described = {
  title: is.text,
  url: is.text,
  path: is.text,
  chapter: is.text,
  tags: is.listOf(is.text),
  metadata,
};

export const document = is.data({ id: is.name, content: is.text, ...described }, 'id', 'content');

export const hits = is.listOf(
  is.data(
    {
      id: is.name,
      text: is.text,
      documentId: is.text,
      section: is.text,
      index: is.whole(0),
      start: is.whole(0),
      end: is.whole(0),
      tokenCount: is.whole(0),
      pages: is.data({ first: is.whole(1), last: is.whole(1) }, 'first', 'last'),
      score: is.when('a number', Number.isFinite),
      snippet: is.text,
      ...described,
    },
    'id',
    'text',
  ),
);

export const buildPrompt = is.options({
  ...prompt,
  history: is.listOf(is.data({ question: is.text, text: is.text, selectedText: is.text }, 'question', 'text')),
  selectedText: is.text,
  citations: is.flag,
  wasm,
});

export const chunkDocument = is.options({ ...chunking, wasm, extrasWasm: wasm });

const builtEncoder = is.options({ index: is.address }, 'index');
const remoteEncoder = is.options(
  { endpoint: is.name, model: is.name, apiKey: is.text, dimensions: is.whole(1), queryPrefix: is.text },
  'endpoint',
  'model',
);

export const memoryIndex = is.options({
  language: is.name,
  chunking: is.options(chunking),
  embeddings: (value, name) => ('index' in Object(value) ? builtEncoder : remoteEncoder)(value, name),
  from: is.when('a Uint8Array', (value) => ArrayBuffer.isView(value) && 'BYTES_PER_ELEMENT' in value),
  ...runtime,
});

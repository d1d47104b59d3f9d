/** `askbook proxy`: the author's proxy as a Node server. */
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { appendFileSync, mkdirSync } from 'node:fs';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { parseArgs } from 'node:util';
import type { Provider } from '../types/llm.js';
import { handlerFor } from './handler.js';
import { describeBudget } from './limits.js';
import { fileStore, jsonlSink, nodeListener } from './node.js';
import type { CounterStore, Fallback, ProxyOptions, ReportSink } from './options.js';
import { type Settings, checkOptions } from './settings.js';

const USAGE = `Serves a model or Qdrant to a book's readers without giving them its key, and takes their reports.

Usage: askbook proxy [--upstream URL --model NAME] [--reports FILE] [--qdrant URL --collection NAME] [options]

Options:
  --upstream URL             The provider's base URL, such as https://openrouter.ai/api/v1
  --model NAME               The model that answers; repeat it to name models to try when that one is busy or down
  --fallback-upstream URL    The base URL of a second provider, to try after every --model
  --fallback-model NAME      A model of the second provider; may be repeated
  --book TEXT                The book's title and subject in up to 200 characters, so that the model keeps to it
  --provider NAME            Whose API the upstream has [default: guessed from the URL]
  --origin URL               A site that may call, such as https://example.org; may be repeated
                             [default: any port of localhost]
  --host ADDRESS             The address to listen on [default: 127.0.0.1]
  --port N                   The port to listen on; 0 takes a free one [default: 8787]
  --max-tokens N             The most tokens in one answer, reasoning included [default: 4096]
  --max-body-bytes N         The most bytes in one request [default: 131072]
  --requests-per-minute N    The most calls that one client may make in a minute [default: 10]
  --requests-per-day N       The most calls in a day, for all clients together [default: 1000]
  --requests-per-client-per-day N
                             The most calls that one client may make in a day
                             [default: a tenth of --requests-per-day, and at least 100]
  --tokens-per-day N         The most tokens in a day, input and output, for all clients together [default: 5000000]
  --counters FILE            The file that keeps the day's counts through a restart
                             [default: one in askbook/ under XDG_STATE_HOME or ~/.local/state]
  --client-header NAME       The header in which a reverse proxy passes the client's address
                             [default: x-forwarded-for, if the connection is from this machine]
  --embeddings-model NAME    Also forward requests for embeddings, to this model
  --embeddings-upstream URL  The embedding service's base URL [default: the same as --upstream]
  --reports FILE             Take readers' reports, and append them to this JSONL file
  --qdrant URL               Also forward searches to this Qdrant
  --collection NAME          A collection of that Qdrant which may be searched; may be repeated
  -h, --help                 Print this help

Environment:
  ASKBOOK_API_KEY            The key for --upstream
  ASKBOOK_FALLBACK_KEY       The key for --fallback-upstream
  ASKBOOK_EMBEDDINGS_KEY     The key for --embeddings-upstream
  ASKBOOK_QDRANT_KEY         The key for --qdrant`;

const text = { type: 'string' } as const;
const list = { type: 'string', multiple: true } as const;
const FLAGS = {
  upstream: text,
  model: list,
  'fallback-upstream': text,
  'fallback-model': list,
  book: text,
  provider: text,
  origin: list,
  host: text,
  port: text,
  'max-tokens': text,
  'max-body-bytes': text,
  'requests-per-minute': text,
  'requests-per-day': text,
  'tokens-per-day': text,
  counters: text,
  'client-header': text,
  'embeddings-model': text,
  'embeddings-upstream': text,
  'requests-per-client-per-day': text,
  reports: text,
  qdrant: text,
  collection: list,
  help: { type: 'boolean', short: 'h' },
} as const;

type Flags = ReturnType<typeof parseArgs<{ options: typeof FLAGS }>>['values'];

const asFlag = (option: string) => `--${option.replace(/[A-Z]/g, '-$&').toLowerCase()}`;

/** A file that cannot be written is found now, and not by the first reader. */
function checkedSink(path: string): ReportSink {
  try {
    mkdirSync(dirname(path), { recursive: true });
    appendFileSync(path, '', { mode: 0o600 });
  } catch (error) {
    throw new TypeError(`--reports cannot be written (${(error as Error).message}).`, { cause: error });
  }
  return jsonlSink(path);
}

/** Proxies for other providers or sites get other files, so that each has a budget of its own. */
function checkedStore({ counters, upstream, qdrant, reports, origin }: Flags): CounterStore {
  const name = createHash('sha256').update(JSON.stringify([upstream, qdrant, reports, origin]));
  const folder = join(process.env.XDG_STATE_HOME || join(homedir(), '.local', 'state'), 'askbook');
  const path = counters ?? join(folder, `proxy-${name.digest('hex').slice(0, 12)}.jsonl`);
  try {
    return fileStore(path);
  } catch (error) {
    const message = `the day's counts cannot be kept in ${path} (${(error as Error).message}).`;
    throw new TypeError(`${message} Name another file with --counters.`, { cause: error });
  }
}

function fallbacksOf({ model = [], 'fallback-upstream': upstream, 'fallback-model': elsewhere }: Flags): Fallback[] {
  if (!upstream !== !elsewhere) throw new TypeError('--fallback-upstream and --fallback-model go together.');
  const apiKey = process.env.ASKBOOK_FALLBACK_KEY;
  return [
    ...model.slice(1).map((model) => ({ model })),
    ...(elsewhere ?? []).map((model) => ({ model, upstream, apiKey })),
  ];
}

function proxyOptions(flags: Flags): Partial<ProxyOptions> {
  const { upstream, model, 'embeddings-model': embeddingsModel, 'embeddings-upstream': embeddingsUpstream } = flags;
  const { reports, qdrant, collection: collections } = flags;
  if (!upstream !== !model || !(upstream || reports || qdrant || embeddingsUpstream)) {
    throw new TypeError('--upstream and --model are required, unless it serves only --reports or --qdrant.');
  }
  if (!qdrant !== !collections) throw new TypeError('--qdrant and --collection go together.');
  if (embeddingsUpstream && !embeddingsModel) throw new TypeError('--embeddings-upstream needs --embeddings-model.');
  const number = (value?: string) => (value === undefined ? undefined : Number(value));
  return {
    upstream,
    model: model?.[0],
    fallbacks: fallbacksOf(flags),
    book: flags.book,
    apiKey: process.env.ASKBOOK_API_KEY,
    provider: flags.provider as Provider | undefined,
    origins: flags.origin ?? ['http://localhost:*', 'http://127.0.0.1:*', 'http://[::1]:*'],
    maxTokens: number(flags['max-tokens']),
    maxBodyBytes: number(flags['max-body-bytes']),
    requestsPerMinute: number(flags['requests-per-minute']),
    requestsPerDay: number(flags['requests-per-day']),
    requestsPerClientPerDay: number(flags['requests-per-client-per-day']),
    tokensPerDay: number(flags['tokens-per-day']),
    reports: reports === undefined ? undefined : checkedSink(reports),
    qdrant: qdrant && collections ? { url: qdrant, collections, apiKey: process.env.ASKBOOK_QDRANT_KEY } : undefined,
    client: flags['client-header'],
    embeddings: embeddingsModel
      ? { model: embeddingsModel, upstream: embeddingsUpstream, apiKey: process.env.ASKBOOK_EMBEDDINGS_KEY }
      : undefined,
  };
}

async function listen(server: Server, host: string, port: number, flags: Flags, settings: Settings): Promise<number> {
  try {
    await once(server.listen(port, host), 'listening');
  } catch (error) {
    console.error(`error: could not listen (${(error as Error).message}). Choose another --port or --host.`);
    return 1;
  }
  const address = `${host.includes(':') ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`;
  const uses = [
    (flags.upstream ?? flags['embeddings-upstream']) && describeBudget(settings),
    flags.reports && `Set the book's report to http://${address}/v1/reports`,
    (flags.upstream ?? flags.qdrant ?? flags['embeddings-upstream']) &&
      `Set the book's endpoint to http://${address}/v1`,
  ];
  console.log(uses.filter(Boolean).join('\n'));
  if (flags.upstream && !process.env.ASKBOOK_API_KEY) {
    console.error('ASKBOOK_API_KEY is not set, so requests go upstream with no key.');
  }
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => server.close().closeAllConnections());
  await once(server, 'close');
  return 0;
}

/** Runs the command with the arguments after `proxy`, and resolves to its exit code once it has stopped. */
export async function runProxy(argv: string[]): Promise<number> {
  try {
    const flags = parseArgs({ args: argv, options: FLAGS }).values;
    if (flags.help) {
      console.log(USAGE);
      return 0;
    }
    const { host = '127.0.0.1', port = '8787' } = flags;
    if (!/^\d+$/.test(port) || Number(port) > 65_535) throw new TypeError('--port must be from 0 to 65535.');
    // Node would take an empty host to mean every interface.
    if (!host) throw new TypeError('--host must not be empty.');
    const settings = checkOptions({ ...proxyOptions(flags), store: checkedStore(flags) });
    return await listen(createServer(nodeListener(handlerFor(settings))), host, Number(port), flags, settings);
  } catch (error) {
    if (!(error instanceof TypeError)) throw error;
    const message = error.message.replace('askbook: ', '').replace(/^((max|requests|tokens)\w+|book)/, asFlag);
    console.error(`error: ${message}\nRun \`askbook proxy --help\` for the options.`);
    return 2;
  }
}

/** What each address of the proxy does, and what it counts against. */
import { type Fields, readJson, tooLarge } from './body.js';
import { clientOf } from './client.js';
import { inTime } from './deadline.js';
import { exportReports } from './export.js';
import { type Kind, checkRate, reserveTokens, spendRequest } from './limits.js';
import { checkPass, issuePass } from './pass.js';
import { searchRequest } from './qdrant.js';
import { Refusal, lacks } from './refusal.js';
import { readReport } from './reports.js';
import { chatRequests, embeddingsRequest } from './requests.js';
import type { Settings } from './settings.js';
import { type Outgoing, forward } from './upstream.js';

const REPORTS = /\/reports$/;
const SEARCH = /\/collections\/([^/]+)\/points\/query\/batch$/;

type Route = Exclude<Kind, 'mcp'>;

const ROUTES: [RegExp, Route][] = [
  [/\/(chat\/completions|messages)$/, 'chat'],
  [/\/embeddings$/, 'embeddings'],
  [REPORTS, 'report'],
  [/\/pass$/, 'pass'],
  [SEARCH, 'search'],
];

/** Room for the fields and the rule that the proxy adds. */
const OWN_BYTES = 2048;

/** A request that is within its client's rate. */
interface Call {
  kind: Route;
  request: Request;
  body: Fields;
  client: string;
}

/** Whether the author is asking for the reports. They have a key, and no origin. */
export const isExport = ({ method, url }: Request): boolean => method === 'GET' && REPORTS.test(new URL(url).pathname);

export async function route(request: Request, host: unknown, settings: Settings): Promise<Response> {
  const { pathname } = new URL(request.url);
  const kind = ROUTES.find(([pattern]) => pattern.test(pathname))?.[1];
  if (!kind)
    throw new Refusal(404, 'not_found', 'This proxy serves /chat/completions, /messages, /embeddings and /reports.');
  if (request.method !== 'POST' && !isExport(request)) {
    throw new Refusal(405, 'method_not_allowed', 'Use POST.', { allow: 'POST, OPTIONS' });
  }

  const client = await clientOf(request, host, settings);
  await checkRate(settings, kind, client);
  if (isExport(request)) return exportReports(request, settings);
  return serve({ kind, request, body: await readJson(request, settings.maxBodyBytes), client }, settings);
}

async function serve(call: Call, settings: Settings): Promise<Response> {
  const { kind, request, body, client } = call;
  const { botCheck } = settings;
  switch (kind) {
    case 'pass':
      if (!botCheck) throw lacks('bot check');
      return issuePass(botCheck, body, request, client);
    case 'report':
      return keepReport(call, settings);
    case 'search': {
      const search = searchRequest(body, SEARCH.exec(new URL(request.url).pathname)![1]!, settings);
      checkedSize(search, settings);
      await spendRequest(settings, kind, client);
      return forward([search], request.signal);
    }
    case 'embeddings':
      return callModel([embeddingsRequest(body, settings)], 0, call, settings);
    case 'chat': {
      const { requests, maxTokens } = chatRequests(body, settings);
      return callModel(requests, maxTokens, call, settings);
    }
  }
}

/** A body can grow as it is written out again, as `1e20` does, and the provider bills what it is sent. */
function checkedSize({ body }: Outgoing, { maxBodyBytes }: Settings): number {
  const bytes = new TextEncoder().encode(JSON.stringify(body)).length;
  if (bytes > maxBodyBytes + OWN_BYTES) throw tooLarge(maxBodyBytes);
  return bytes;
}

async function callModel(requests: Outgoing[], maxTokens: number, call: Call, settings: Settings): Promise<Response> {
  const { kind, request, client } = call;
  if (settings.botCheck) await checkPass(settings.botCheck, request, client);
  // There is no tokenizer here, but no text makes more tokens than it has bytes. They are reserved beforehand, since
  // calls that run at once would overspend a budget that is charged afterwards.
  const most = checkedSize(requests[0]!, settings) + maxTokens;
  // Last, so that requests which cost nothing cannot use the budget up.
  await spendRequest(settings, kind, client);
  return forward(requests, request.signal, await reserveTokens(settings, client, most));
}

async function keepReport({ kind, body, client }: Call, settings: Settings): Promise<Response> {
  if (!settings.reports) throw lacks('sink for reports');
  const report = readReport(body);
  await spendRequest(settings, kind, client);
  await inTime('reports', settings.reports(report));
  return new Response(null, { status: 204 });
}

/** What each address of the proxy does, and what it counts against. */
import { type Fields, readJson } from './body.js';
import { type Kind, checkDailyBudget, checkRate, clientOf } from './limits.js';
import { checkPass, issuePass } from './pass.js';
import { searchRequest } from './qdrant.js';
import { Refusal, lacks } from './refusal.js';
import { readReport } from './reports.js';
import { chatRequest, embeddingsRequest } from './requests.js';
import type { Settings } from './settings.js';
import { type Outgoing, checkSize, forward } from './upstream.js';

const SEARCH = /\/collections\/([^/]+)\/points\/query\/batch$/;
const ROUTES: [RegExp, Kind][] = [
  [/\/(chat\/completions|messages)$/, 'chat'],
  [/\/embeddings$/, 'embeddings'],
  [/\/reports$/, 'report'],
  [/\/pass$/, 'pass'],
  [SEARCH, 'search'],
];

/** A request that is within its client's rate. */
interface Call {
  kind: Kind;
  request: Request;
  body: Fields;
  client: string;
}

export async function route(request: Request, host: unknown, settings: Settings): Promise<Response> {
  const { pathname } = new URL(request.url);
  const kind = ROUTES.find(([pattern]) => pattern.test(pathname))?.[1];
  if (!kind)
    throw new Refusal(404, 'not_found', 'This proxy serves /chat/completions, /messages, /embeddings and /reports.');
  if (request.method !== 'POST') throw new Refusal(405, 'method_not_allowed', 'Use POST.', { allow: 'POST, OPTIONS' });

  const client = await clientOf(request, host, settings);
  await checkRate(settings, kind, client);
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
    case 'search':
      return relay(searchRequest(body, SEARCH.exec(new URL(request.url).pathname)![1]!, settings), call, settings);
    case 'embeddings':
      return relay(embeddingsRequest(body, settings), call, settings);
    case 'chat':
      if (botCheck) await checkPass(botCheck, request, client);
      return relay(chatRequest(body, settings), call, settings);
  }
}

async function relay(outgoing: Outgoing, { kind, request, client }: Call, settings: Settings): Promise<Response> {
  checkSize(outgoing, settings.maxBodyBytes);
  // Last, so that requests which cost nothing cannot use the budget up.
  await checkDailyBudget(settings, kind, client);
  return forward(outgoing, request.signal);
}

async function keepReport({ kind, body, client }: Call, settings: Settings): Promise<Response> {
  if (!settings.reports) throw lacks('sink for reports');
  const report = readReport(body);
  await checkDailyBudget(settings, kind, client);
  await settings.reports(report);
  return new Response(null, { status: 204 });
}

/** Sends a request to the provider and streams its reply back, without its headers and without the key. */
import { type Fields, tooLarge } from './body.js';
import { hideKey, withoutKey } from './redact.js';
import { Refusal } from './refusal.js';
import type { ChatService, Server } from './settings.js';

/** Room for the fields that the proxy adds. */
const OWN_BYTES = 1024;
const LONGEST_WAIT_SECONDS = 86_400;

/** A request for the provider. */
export interface Outgoing {
  service: Server | ChatService;
  route: string;
  headers: Record<string, string>;
  body: Fields;
}

/** A body can grow as it is written out again, as `1e20` does, and the provider bills what it is sent. */
export function checkSize({ body }: Outgoing, maxBytes: number): void {
  if (new TextEncoder().encode(JSON.stringify(body)).length > maxBytes + OWN_BYTES) throw tooLarge(maxBytes);
}

/** Aborting `signal`, or cancelling the response's body, ends the provider's request. */
export async function forward(outgoing: Outgoing, signal: AbortSignal, refusesEffort?: boolean): Promise<Response> {
  const { service, route, headers, body } = outgoing;
  const chat = 'dialect' in service ? service : undefined;
  refusesEffort ??= chat?.refusesEffort ?? false;
  const effort = refusesEffort ? undefined : chat?.dialect.effort;
  const url = new URL(service.upstream);
  url.pathname = url.pathname.replace(/\/+$/, '') + route;
  const unreachable = (): never => {
    throw new Refusal(502, 'upstream_unreachable', 'The proxy could not reach its provider.');
  };
  const reply = await fetch(url, {
    method: 'POST',
    headers: { 'content-type': 'application/json', ...headers },
    body: JSON.stringify({ ...body, ...(JSON.parse(effort ?? '{}') as Fields) }),
    // Following a redirect could hand the key to another host.
    redirect: 'manual',
    signal,
  }).catch(unreachable);

  const key = service.apiKey ?? '';
  if (!reply.ok) {
    const text = await reply.text().catch(() => '');
    const blames = (word: string) => [400, 422].includes(reply.status) && text.toLowerCase().includes(word);
    // OpenAI's newer models refuse `max_tokens` wherever they are hosted, and name the field that they take.
    const { max_tokens: cap, ...rest } = body;
    if (cap && blames('max_completion_tokens')) {
      return forward({ ...outgoing, body: { ...rest, max_completion_tokens: cap } }, signal, refusesEffort);
    }
    if (effort && chat?.dialect.effortRefusalSigns.some(blames)) return forward(outgoing, signal, true);
    return relayError(reply, text, key);
  }
  // Only success shows that the effort was the cause, so one caller's bad request changes nothing for the others.
  if (chat) chat.refusesEffort = refusesEffort;
  const type = reply.headers.get('content-type')?.includes('event-stream') ? 'text/event-stream' : 'application/json';
  const stream = reply.body && withoutKey(reply.body, key);
  // The second header keeps nginx from holding the stream back.
  return new Response(stream, { headers: { 'content-type': type, 'x-accel-buffering': 'no' } });
}

function relayError({ status, headers }: Response, text: string, key: string): Response {
  if (status < 400)
    throw new Refusal(
      502,
      'upstream_redirected',
      "The proxy's provider redirects. Its author must correct the address.",
    );
  // A reader who read "check the key" would look for one of their own.
  if (status === 401)
    throw new Refusal(401, 'upstream_key', "The provider refused this site's key. Only its author can mend that.");
  const retryAfter = secondsToWait(headers.get('retry-after') ?? '');
  return new Response(key ? hideKey(text, key) : text, {
    status,
    headers: { 'content-type': 'application/json', ...(retryAfter && { 'retry-after': retryAfter }) },
  });
}

/** The header holds seconds or a date. Anything else in it is dropped. */
function secondsToWait(header: string): string | undefined {
  const untilDate = header.endsWith(' GMT') ? (Date.parse(header) - Date.now()) / 1000 : NaN;
  const seconds = /^\d+(\.\d+)?$/.test(header) ? Number(header) : untilDate;
  return seconds >= 0 ? String(Math.min(Math.ceil(seconds), LONGEST_WAIT_SECONDS)) : undefined;
}

/** Sends a request to the provider and streams its reply back, without its headers and without the key. */
import { Refusal } from './refusal.js';
import type { Outgoing } from './requests.js';

/** Providers echo parts of a key, so any run of this many of its characters is hidden in an error. */
const KEY_FRAGMENT = 8;
/** A shorter key is a placeholder such as `ollama`, and may be an ordinary word of an answer. */
const MIN_SECRET_LENGTH = 12;

/** Aborting `signal`, or cancelling the response's body, ends the provider's request. */
export async function forward(outgoing: Outgoing, signal: AbortSignal): Promise<Response> {
  const { service, route, headers, body } = outgoing;
  const url = new URL(service.upstream);
  url.pathname = url.pathname.replace(/\/+$/, '') + route;
  const unreachable = (): never => {
    throw new Refusal(502, 'upstream_unreachable', 'The proxy could not reach its provider.');
  };
  const reply = await fetch(url, {
    method: 'POST',
    headers: { 'content-type': 'application/json', ...headers },
    body: JSON.stringify(body),
    // Following a redirect could hand the key to another host.
    redirect: 'manual',
    signal,
  }).catch(unreachable);

  const key = service.apiKey ?? '';
  if (!reply.ok) {
    const text = await reply.text().catch(() => '');
    // OpenAI's newer models refuse `max_tokens` wherever they are hosted, and name the field that they take.
    const { max_tokens: cap, ...rest } = body;
    if (reply.status !== 400 || !cap || !text.includes('max_completion_tokens')) return relayError(reply, text, key);
    return forward({ ...outgoing, body: { ...rest, max_completion_tokens: cap } }, signal);
  }
  const type = reply.headers.get('content-type')?.includes('event-stream') ? 'text/event-stream' : 'application/json';
  const stream = key.length < MIN_SECRET_LENGTH ? reply.body : reply.body?.pipeThrough(withoutKey(key));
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
  const retryAfter = headers.get('retry-after');
  return new Response(key ? hideKey(text, key) : text, {
    status,
    headers: { 'content-type': 'application/json', ...(retryAfter && { 'retry-after': retryAfter }) },
  });
}

function hideKey(text: string, key: string): string {
  const length = Math.min(key.length, KEY_FRAGMENT);
  const fragments = Array.from({ length: key.length - length + 1 }, (_, at) => key.slice(at, at + length));
  const leaks = (word: string) => fragments.some((fragment) => word.includes(fragment));
  return text.replaceAll(key, '[key]').replace(/[\w*.-]+/g, (word) => (leaks(word) ? '[key]' : word));
}

/** Replaces the key in a stream. Only a tail that could be the start of the key waits for the next chunk. */
function withoutKey(key: string): TransformStream<Uint8Array, Uint8Array> {
  const [decoder, encoder] = [new TextDecoder(), new TextEncoder()];
  let held = '';
  return new TransformStream({
    transform(chunk, output) {
      const text = (held + decoder.decode(chunk, { stream: true })).replaceAll(key, '[key]');
      let end = Math.max(0, text.length - key.length + 1);
      while (!key.startsWith(text.slice(end))) end++;
      held = text.slice(end);
      if (end > 0) output.enqueue(encoder.encode(text.slice(0, end)));
    },
    flush: (output) => output.enqueue(encoder.encode(held + decoder.decode())),
  });
}

/** Reads a request's body, within the limits. */
import { Refusal } from './refusal.js';

export type Fields = Record<string, unknown>;

/** Far more than any schema needs, and far less than overflows the stack. */
const MAX_DEPTH = 64;

export const isObject = (value: unknown): value is Fields =>
  typeof value === 'object' && !!value && !Array.isArray(value);

export const invalid = (message: string) => new Refusal(400, 'invalid_request', message);

export const tooLarge = (maxBytes: number) =>
  new Refusal(413, 'body_too_large', `This site accepts up to ${maxBytes} bytes.`);

function isTooDeep(value: unknown, room: number): boolean {
  if (typeof value !== 'object' || !value) return false;
  return room === 0 || Object.values(value).some((inner) => isTooDeep(inner, room - 1));
}

/** Counts the bytes as they come, since `Content-Length` may be absent or untrue. */
export async function readJson(request: Request, maxBytes: number): Promise<Fields> {
  const reader = request.body?.getReader();
  const decoder = new TextDecoder('utf-8', { fatal: true });
  let [text, size] = ['', 0];
  let body: unknown;
  try {
    for (let step; (step = await reader?.read()) && !step.done && (size += step.value.length) <= maxBytes;) {
      text += decoder.decode(step.value, { stream: true });
    }
    if (size <= maxBytes) body = JSON.parse(text + decoder.decode());
  } catch {
    // A body that broke off is refused below, like one that is not JSON.
  }
  if (size > maxBytes) throw tooLarge(maxBytes);
  if (!isObject(body)) throw invalid('The body must be a JSON object, in UTF-8.');
  if (isTooDeep(body, MAX_DEPTH)) throw invalid(`The body may be nested ${MAX_DEPTH} deep at most.`);
  return body;
}

export function readNumber(body: Fields, name: string, min: number, max = Number.MAX_SAFE_INTEGER): number | undefined {
  const value = body[name] ?? undefined;
  if (value === undefined || (typeof value === 'number' && value >= min && value <= max)) return value;
  throw invalid(`${name} must be a number from ${min} to ${max}.`);
}

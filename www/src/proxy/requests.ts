/** Reads a reader's request and writes a new one for the provider. Nothing passes that is not named here. */
import { type Fields, invalid, isObject, readNumber } from './body.js';
import type { Service, Settings } from './settings.js';
import { lacks } from './refusal.js';
import type { Outgoing } from './upstream.js';

/** How Askbook's prompt for a plan starts. Providers refuse unknown fields and headers, so there is no other sign. */
const PLAN_OPENING = 'Plan a search of a book.';

/** A question needs one or two. */
const MAX_EMBEDDING_TEXTS = 32;

const bearer = ({ apiKey }: Service): Record<string, string> => (apiKey ? { authorization: `Bearer ${apiKey}` } : {});

/** Text only: an image or file would cost far more than its link's bytes. */
function readMessages({ system, messages }: Fields): { role: string; content: string }[] {
  if (!Array.isArray(messages) || messages.length === 0) throw invalid('messages must be a list that is not empty.');
  return [...(system === undefined ? [] : [{ role: 'system', content: system }]), ...messages].map((message) => {
    const { role, content } = isObject(message) ? message : ({} as Fields);
    if ((role === 'system' || role === 'user' || role === 'assistant') && typeof content === 'string') {
      return { role, content };
    }
    throw invalid('Each message needs a role of system, user or assistant, and text as its content.');
  });
}

/** Anyone can claim to be planning, but gains only a plan's few tokens by it. */
export function isPlan({ system, messages }: Fields): boolean {
  const first: unknown = Array.isArray(messages) ? messages[0] : undefined;
  const instructions = system ?? (isObject(first) && first.role === 'system' && first.content);
  return typeof instructions === 'string' && instructions.startsWith(PLAN_OPENING);
}

/** The field names follow crates/chat/src/llm/request.rs. Both are tested against the same strict server. */
export function chatRequest(body: Fields, settings: Settings): Outgoing {
  if (!settings.models) throw lacks('model');
  const { provider, ...models } = settings.models;
  const [chat, maxTokens] = isPlan(body)
    ? [models.plan, Math.min(settings.planMaxTokens, settings.maxTokens)]
    : [models.chat, settings.maxTokens];
  const messages = readMessages(body);
  const asked = readNumber(body, 'max_tokens', 1) ?? readNumber(body, 'max_completion_tokens', 1) ?? maxTokens;
  const unless = <T>(providers: (typeof provider)[], value: T) => (providers.includes(provider) ? undefined : value);
  const stream = body.stream === true;
  const fields = {
    model: chat.model,
    stream,
    [provider === 'openai' ? 'max_completion_tokens' : 'max_tokens']: Math.min(Math.floor(asked), maxTokens),
    temperature: readNumber(body, 'temperature', 0, 2),
    top_k: unless(['openai', 'gemini', 'ollama'], readNumber(body, 'top_k', 0)),
    seed: unless(['anthropic', 'gemini'], readNumber(body, 'seed', 0)),
  };

  if (provider === 'anthropic') {
    const system = messages.filter(({ role }) => role === 'system').map(({ content }) => content);
    const turns = messages.filter(({ role }) => role !== 'system');
    return {
      service: chat,
      route: '/messages',
      headers: { 'anthropic-version': '2023-06-01', ...(chat.apiKey && { 'x-api-key': chat.apiKey }) },
      body: { ...fields, system: system.join('\n\n') || undefined, messages: turns },
    };
  }
  const format = isObject(body.response_format) ? body.response_format : undefined;
  const extensions = {
    // Left to the page, which asks again without it if the provider refuses it.
    stream_options: unless(['openrouter'], stream && body.stream_options ? { include_usage: true } : undefined),
    response_format: format && { type: format.type, json_schema: format.json_schema },
    plugins: provider === 'openrouter' ? [{ id: 'context-compression', enabled: false }] : undefined,
  };
  return {
    service: chat,
    route: '/chat/completions',
    headers: bearer(chat),
    body: { ...fields, ...extensions, messages },
  };
}

export function embeddingsRequest({ model, input }: Fields, { embeddings }: Settings): Outgoing {
  if (!embeddings) throw lacks('embeddings model');
  // Vectors from another model than the index's would rank nonsense without any error.
  if (model !== undefined && model !== embeddings.model) {
    throw invalid(`This proxy embeds only with ${embeddings.model}. Build the index with that model.`);
  }
  const texts = [input].flat();
  if (texts.length === 0 || texts.length > MAX_EMBEDDING_TEXTS || texts.some((text) => typeof text !== 'string')) {
    throw invalid(`input must be from 1 to ${MAX_EMBEDDING_TEXTS} texts.`);
  }
  const body = { model: embeddings.model, input: texts };
  return { service: embeddings, route: '/embeddings', headers: bearer(embeddings), body };
}

/** Reads a reader's request and writes a new one for the provider. Nothing passes that is not named here. */
import { type Fields, invalid, isObject, readNumber } from './body.js';
import type { Service, Settings } from './settings.js';
import { lacks } from './refusal.js';
import type { Outgoing } from './upstream.js';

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

export function chatRequest(body: Fields, { chat, maxTokens }: Settings): Outgoing {
  if (!chat) throw lacks('model');
  const { dialect } = chat;
  const messages = readMessages(body);
  const asked = readNumber(body, 'max_tokens', 1) ?? readNumber(body, 'max_completion_tokens', 1) ?? maxTokens;
  const stream = body.stream === true;
  const format = isObject(body.response_format) ? body.response_format : undefined;
  const system = messages.filter(({ role }) => dialect.hasSystemField && role === 'system');
  const fields: Fields = {
    model: chat.model,
    stream,
    [dialect.maxTokensField]: Math.min(Math.floor(asked), maxTokens),
    temperature: readNumber(body, 'temperature', 0, 2),
    top_k: readNumber(body, 'top_k', 0),
    seed: readNumber(body, 'seed', 0),
    // Left to the page, which asks again without it if the provider refuses it.
    stream_options: stream && body.stream_options ? { include_usage: true } : undefined,
    response_format: format && { type: format.type, json_schema: format.json_schema },
    ...(JSON.parse(dialect.extraFields) as Fields),
    system: system.map(({ content }) => content).join('\n\n') || undefined,
    messages: messages.filter((message) => !system.includes(message)),
  };
  for (const name of dialect.refusedFields) delete fields[name];
  const key = chat.apiKey && { [dialect.keyHeader]: dialect.keyPrefix + chat.apiKey };
  return { service: chat, route: dialect.route, headers: { ...dialect.headers, ...key }, body: fields };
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

/** The two wire formats, as a server writes them. */

const data = (value) => `data: ${JSON.stringify(value)}\n\n`;
const named = (type, value) => `event: ${type}\n${data({ type, ...value })}`;
const choice = (model, delta, finish = null) => data({ model, choices: [{ index: 0, delta, finish_reason: finish }] });
const stopReasons = { stop: 'end_turn', length: 'max_tokens', content_filter: 'refusal' };
const usage = { prompt_tokens: 30, completion_tokens: 12, total_tokens: 42 };

export const openAi = {
  start: (model) => choice(model, { role: 'assistant', content: null }),
  reasoning: (model, text) => choice(model, { reasoning_content: text }),
  text: (model, text) => choice(model, { content: text }),
  keepAlive: () => ': PROCESSING\n\n',
  error: (error) => data({ error, choices: [{ index: 0, delta: { content: '' }, finish_reason: 'error' }] }),
  end: (model, finish, withUsage) =>
    choice(model, {}, finish) + (withUsage ? data({ model, choices: [], usage }) : '') + 'data: [DONE]\n\n',
  whole: (model, content, finish) => ({
    model,
    choices: [{ index: 0, message: { role: 'assistant', content }, finish_reason: finish }],
    usage,
  }),
};

export const anthropic = {
  start: (model) =>
    named('message_start', { message: { model, content: [], usage: { input_tokens: 30, output_tokens: 1 } } }) +
    named('content_block_start', { index: 0, content_block: { type: 'text', text: '' } }),
  reasoning: (_, thinking) => named('content_block_delta', { index: 0, delta: { type: 'thinking_delta', thinking } }),
  text: (_, text) => named('content_block_delta', { index: 0, delta: { type: 'text_delta', text } }),
  keepAlive: () => named('ping'),
  error: (error) => named('error', { error }),
  end: (_, finish) =>
    named('content_block_stop', { index: 0 }) +
    named('message_delta', { delta: { stop_reason: stopReasons[finish] }, usage: { output_tokens: 12 } }) +
    named('message_stop'),
  whole: (model, text, finish) => ({
    type: 'message',
    model,
    content: [{ type: 'text', text }],
    stop_reason: stopReasons[finish],
    usage: { input_tokens: 30, output_tokens: 12 },
  }),
};

/** Answers that succeed: what each provider is sent, and what becomes of its reply. */
import { KEY, LIDAR, WINDUP, ask, askStreaming, expect, spanOf, test } from './support.mjs';

const SAMPLING = { maxTokens: 90, temperature: 0.5, topK: 7, seed: 3 };
const FIELDS = {
  'openai-compatible': { max_tokens: 90, temperature: 0.5, top_k: 7, seed: 3 },
  openai: { max_completion_tokens: 90, temperature: 0.5, seed: 3 },
  openrouter: { max_tokens: 90, temperature: 0.5, top_k: 7, seed: 3 },
  gemini: { max_tokens: 90, temperature: 0.5 },
  ollama: { max_tokens: 90, temperature: 0.5, seed: 3 },
  'llama.cpp': { max_tokens: 90, temperature: 0.5, top_k: 7, seed: 3 },
  anthropic: { max_tokens: 90, temperature: 0.5, top_k: 7 },
};

const samplingOf = ({ body }) =>
  Object.fromEntries(Object.entries(body).filter(([name]) => /tokens|temperature|top_k|seed/.test(name)));

for (const [provider, fields] of Object.entries(FIELDS)) {
  test(`${provider} is sent only what it accepts, and only what is set`, async ({ page, connect }) => {
    const llm = await connect({ provider, apiKey: ` ${KEY}\u200b` }, { apiKey: KEY });
    for (const options of [{ search: { topK: 3 } }, SAMPLING, { deterministic: true }]) {
      expect(await ask(page, LIDAR, options)).toMatchObject({ state: 'completed', model: 'scripted', tokenCount: 42 });
    }
    const [unset, set, deterministic] = llm.requests.map(samplingOf);
    const cap = ['anthropic', 'openrouter'].includes(provider) ? { max_tokens: 4096 } : {};
    expect(unset).toEqual(cap);
    expect(set).toEqual(fields);
    expect(deterministic).toEqual({ ...cap, temperature: 0, ...('seed' in fields && { seed: 0 }) });
    expect(llm.requests).toHaveLength(3);
  });
}

for (const provider of ['openai-compatible', 'anthropic']) {
  test(`${provider}: a stream sent byte by byte, and a whole reply, give the same answer`, async ({
    page,
    connect,
  }) => {
    const llm = await connect({ provider });
    const pieces = ['😀 A lidar times a pulse of laser light【', '1†L2】. Déjà vu: `a [1]`, a[1] and [', '9].'];
    llm.reply({ pieces, reasoning: 'Hm [2]', bytewise: true }, { pieces, stream: false });
    const [streamed, whole] = [await askStreaming(page), await askStreaming(page)];

    expect(streamed.text).toBe('😀 A lidar times a pulse of laser light [1]. Déjà vu: `a [1]`, a[1] and [9].');
    expect(streamed.pieces.join('')).toBe(streamed.text);
    expect([streamed.pieces.length > 1, streamed.thoughts]).toEqual([true, 1]);
    expect(streamed.citations.map(({ number }) => number)).toEqual([1]);
    const [claim, ...others] = streamed.claims;
    expect([spanOf(streamed.text, claim.marker), claim.weak, others]).toEqual(['[1]', false, []]);
    expect(spanOf(streamed.citations[0].fullText, claim.support)).toMatch(/^A lidar measures distance by timing/);
    expect(whole).toMatchObject({ text: streamed.text, claims: streamed.claims, tokenCount: 42 });
  });
}

test('reasoning in tags is dropped, and an invented claim is flagged', async ({ page, connect }) => {
  const llm = await connect();
  llm.reply(
    { pieces: ['<thi', 'nk>Maybe [2].</th', 'ink>\n\nA lidar costs 4,999 dollars [1].'] },
    { pieces: ['Maybe [2].', '</think>', 'Light [1].'], delayMs: 50 },
  );
  const tagged = await askStreaming(page);
  expect(tagged).toMatchObject({ text: 'A lidar costs 4,999 dollars [1].', thoughts: 1, claims: [{ weak: true }] });
  expect(await askStreaming(page)).toMatchObject({ text: 'Light [1].', claims: [{ number: 1 }] });
});

test('earlier turns are sent without their citation numbers', async ({ page, connect }) => {
  const llm = await connect();
  llm.reply({ text: 'It times light [1][2].' });
  const { sessionId } = await ask(page, LIDAR);
  await ask(page, WINDUP, { sessionId });
  expect(llm.requests[1].body.messages.slice(1, -1)).toEqual([
    { role: 'user', content: LIDAR },
    { role: 'assistant', content: 'It times light.' },
  ]);
});

test('the longest selection is source 1, with the book beside it or alone', async ({ page, connect }) => {
  const llm = await connect();
  const selectedText = 'A lidar measures distance with 激光. '.repeat(200).slice(0, 5000).trim();
  const beside = await ask(page, 'Explain this', { selectedText });
  const alone = await ask(page, 'Explain this', { selectedText, selectionOnly: true });
  expect(beside.citations).toMatchObject([{ number: 1, kind: 'selection', fullText: selectedText }]);
  expect([beside.references.length > 1, alone.references.length]).toEqual([true, 1]);
  for (const { body } of llm.requests) expect(body.messages.at(-1).content).toContain(selectedText);
});

test('retrieval and citations can be switched off', async ({ page, connect }) => {
  const llm = await connect();
  expect(await ask(page, LIDAR, { retrieval: false })).toMatchObject({
    state: 'completed',
    references: [],
    claims: [],
  });
  expect(llm.requests[0].body.messages.at(-1).content).toBe(LIDAR);
  const uncited = await ask(page, LIDAR, { citations: false });
  expect([uncited.claims, uncited.references.length > 0]).toEqual([[], true]);
  expect(JSON.stringify(llm.requests[1].body)).not.toContain('[1]');
});

test('prompt options reach the model, and a custom citation comes back as a number', async ({ page, site, llm }) => {
  const prompt = { citationFormat: '[doc:{title}#{chunkId}]', systemTemplate: 'Be a pirate.', maxContextChars: 1500 };
  await site.open(page, { ...llm.options, prompt });
  const [best] = (await ask(page, LIDAR)).references;
  const marker = `[doc:${best.sourceName}#${best.chunkId}]`;
  const [system, request] = llm.requests[0].body.messages.map(({ content }) => content);
  expect([system.startsWith('Be a pirate.'), request.includes(marker)]).toEqual([true, true]);
  expect(request.lastIndexOf('</source>')).toBeLessThan(1500);
  llm.reply({ pieces: [...`Arr ${marker}.`] });
  expect(await ask(page, LIDAR)).toMatchObject({ text: 'Arr [1].', citations: [{ chunkId: best.chunkId }] });
});

test('JSON is parsed, with its confidence and citations', async ({ page, connect }) => {
  const llm = await connect();
  const schema = { type: 'object', properties: { steps: { type: 'array' } } };
  llm.reply({ text: '{"answer": "By timing light [^1].", "confidence": 0.75}' }, { text: '{"steps": [1, 2]}' });
  expect(await ask(page, LIDAR, { json: true })).toMatchObject({
    structured: { answer: 'By timing light [1].' },
    confidence: 0.75,
    claims: [{ number: 1 }],
  });
  expect(await ask(page, LIDAR, { json: { schema } })).toMatchObject({ structured: { steps: [1, 2] }, claims: [] });
  expect(llm.requests.map(({ body }) => body.response_format)).toEqual([
    { type: 'json_object' },
    { type: 'json_schema', json_schema: { name: 'answer', schema } },
  ]);
});

test('without a model, the answer quotes the book', async ({ page, site }) => {
  await site.open(page);
  const turn = await ask(page, WINDUP);
  expect(turn.kind).toBe('quotations');
  expect(turn.text).toMatch(/^> Integral windup happens when/m);
  expect(turn.claims.length).toBeGreaterThan(0);
  for (const { number, marker, support } of turn.claims) {
    expect(spanOf(turn.text, marker)).toBe(`[${number}]`);
    expect(turn.text).toContain(spanOf(turn.references[number - 1].fullText, support));
  }
});

test('signing in gives a key that works, once, and goes to no other server', async ({ page, site, connect }) => {
  const llm = await connect({ provider: 'openrouter' }, { apiKey: KEY });
  const options = { returnUrl: `${site.url}/?page=2#part`, endpoint: llm.endpoint };
  const pending = await page.evaluate((given) => globalThis.book.startSignIn(given), options);
  expect(pending.url).not.toContain(pending.verifier);
  await page.goto(pending.url);
  await page.evaluate(() => globalThis.start());

  const finish = (given) =>
    page.evaluate((it) => {
      const signingIn = globalThis.book.finishSignIn(it, location.href);
      return globalThis.failure(signingIn.then((endpoint) => globalThis.book.setLlm(endpoint)));
    }, given);
  expect(await finish({ ...pending, verifier: 'another' })).toMatchObject({ code: 'sign_in_failed' });
  expect(await finish(pending)).toBe('no failure');
  expect(await finish(pending)).toMatchObject({ code: 'sign_in_failed' });
  expect(await ask(page, LIDAR)).toMatchObject({ state: 'completed', kind: 'generated' });
  expect(JSON.stringify(site.requests.map(({ path, headers }) => [path, headers]))).not.toContain(KEY);
});

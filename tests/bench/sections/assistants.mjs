/** The MCP tools: how soon the command gives a first result, and `search` beside docusaurus-plugin-mcp-server's. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { loadIndexer } from 'docusaurus-plugin-mcp-server';
import { connect, http, stdio } from '../../mcp/support.mjs';
import { tempFolder } from '../../support/books.mjs';
import { freePort, startProgram } from '../../support/programs.mjs';
import { serve } from '../../support/server.mjs';
import { RELEASE_DIST } from '../lib/paths.mjs';
import { score } from '../lib/questions.mjs';
import { mean, median, printTable, size, sum, time, timed } from '../lib/report.mjs';
import { slowLink } from '../lib/slow-link.mjs';

const ROUNDS = 5;
const BROADBAND = { megabits: 50, roundTripMs: 30 };
const SERVER = fileURLToPath(new URL('../lib/mcp-server.mjs', import.meta.url));

/** From starting the command to the text of its first search. */
async function firstResult(address, cache, query) {
  let server;
  const ms = await timed(async () => {
    server = await connect(stdio([address], { cache, main: join(RELEASE_DIST, 'cli/main.js') }));
    await server.call('search', { query });
  });
  await server.close();
  return ms;
}

async function measureCommand({ index, name, questions: [{ question }] }) {
  const [site, send] = [await serve({ '/askbook/': index }), slowLink(BROADBAND)];
  site.route(/./, ({ file }) => ({ status: file ? 200 : 404, body: file, send }));
  const runs = { 'A site, cold': [], 'A site, warm': [], 'A folder': [] };
  for (let round = 0; round < ROUNDS; round++) {
    const cache = tempFolder();
    for (const [way, all] of Object.entries(runs)) {
      site.requests.length = 0;
      const ms = await firstResult(way === 'A folder' ? index : site.url, cache, question);
      all.push({ ms, requests: site.requests.length, bytes: sum(site.requests.map(({ body }) => body?.length ?? 0)) });
    }
  }
  await site.close();
  const row = ([way, all]) => ({
    Index: way,
    'First result': time(median(all.map(({ ms }) => ms))),
    Requests: all[0].requests,
    Downloaded: size(all[0].bytes),
  });
  printTable(`askbook mcp (${name})`, Object.entries(runs).map(row));
}

/** The peer's own indexer, on the same text, one record for each page. */
async function peerIndex(passages) {
  const [indexer, folder] = [await loadIndexer('flexsearch'), tempFolder()];
  const pages = [...new Set(passages.map(({ path }) => path))].map((path) => {
    const own = passages.filter((passage) => passage.path === path);
    const sections = [...new Set(own.map(({ section }) => section))];
    const headings = sections.map((text) => ({ level: 2, text, id: '', startOffset: 0, endOffset: 0 }));
    const markdown = own.map(({ section, text }) => `## ${section}\n\n${text}`).join('\n\n');
    return { route: own[0].url.split('#')[0], title: own[0].title, description: '', markdown, headings };
  });
  await indexer.initialize({
    baseUrl: 'https://example.org',
    serverName: 'peer',
    serverVersion: '1',
    outputDir: folder,
  });
  await indexer.indexDocuments(pages);
  for (const [name, content] of await indexer.finalize()) writeFileSync(join(folder, name), JSON.stringify(content));
  return folder;
}

async function measureServer(system, folder, tool, { questions, passages }) {
  const [port, texts, times] = [await freePort(), [], []];
  let program, server;
  const first = await timed(async () => {
    program = await startProgram([process.execPath, SERVER, system, folder, port], /Listening/);
    server = await connect(http(`http://127.0.0.1:${port}/mcp`));
    await server.call(tool, { query: questions[0].question, limit: 5 });
  });
  for (const { question: query } of questions) {
    times.push(await timed(async () => texts.push(await server.call(tool, { query, limit: 5 }))));
  }
  await server.close().then(program.stop);
  const pathOf = new Map(passages.map(({ url, path }) => [url.split('#')[0], path]));
  const hitsOf = (text) =>
    [...text.matchAll(/^(?: +URL: )?https:\/\/example\.org(\/[^#\s]*)/gm)].map(([, url]) => ({
      path: pathOf.get(url),
    }));
  // The peer finds pages, so only the page of a label counts.
  const byPage = questions.map(({ gold = [] }) => ({ gold: gold.map(({ path }) => ({ path })) }));
  return {
    'hit@5': score(byPage, texts.map(hitsOf)).hitAt5.toFixed(2),
    'First result': time(first),
    'A search': time(median(times)),
    Characters: Math.round(mean(texts.map((text) => text.length))),
  };
}

export default async function (book) {
  await measureCommand(book);
  const peer = await peerIndex(book.passages);
  printTable(`MCP over HTTP (${book.name})`, [
    { Server: 'askbook/mcp', ...(await measureServer('askbook', book.index, 'search', book)) },
    { Server: 'docusaurus-plugin-mcp-server', ...(await measureServer('peer', peer, 'docs_search', book)) },
  ]);
}

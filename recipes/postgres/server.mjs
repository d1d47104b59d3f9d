// npm install pg. Leave out UPSTREAM and MODEL for a site with no LLM.
import { createServer } from 'node:http';
import { createProxy, postgresSink } from 'askbook/proxy';
import { nodeListener } from 'askbook/proxy/node';
import pg from 'pg';

const { DATABASE_URL, UPSTREAM, API_KEY, MODEL, ORIGINS, PORT = '8787' } = process.env;

const pool = new pg.Pool({ connectionString: DATABASE_URL, connectionTimeoutMillis: 5000 });
// Unheard, the loss of an idle connection would end the process.
pool.on('error', (error) => console.error(error.message));

const proxy = createProxy({
  upstream: UPSTREAM,
  apiKey: API_KEY,
  model: MODEL,
  origins: ORIGINS.split(' '),
  // Set by the reverse proxy that adds TLS.
  client: 'x-forwarded-for',
  reports: postgresSink((text, values) => pool.query(text, values)),
});

createServer(nodeListener(proxy)).listen(Number(PORT), '127.0.0.1', () => console.log(`Listening on port ${PORT}`));

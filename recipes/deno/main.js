// deno run --allow-net --allow-env main.js
import { createProxy } from 'askbook/proxy';

const { UPSTREAM, API_KEY, MODEL, ORIGINS, HOST = '0.0.0.0', PORT = '8787' } = Deno.env.toObject();

Deno.serve(
  { hostname: HOST, port: Number(PORT) },
  createProxy({ upstream: UPSTREAM, apiKey: API_KEY, model: MODEL, origins: ORIGINS.split(' ') }),
);

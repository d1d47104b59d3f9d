// The book's endpoint is /api. With .mjs, this loads whatever the project's package.json says of modules.
import { createProxy } from 'askbook/proxy';

const proxy = createProxy({
  upstream: process.env.UPSTREAM,
  apiKey: process.env.API_KEY,
  model: process.env.MODEL,
  origins: process.env.ORIGINS.split(' '),
  client: 'x-forwarded-for',
});

export { proxy as POST, proxy as OPTIONS };

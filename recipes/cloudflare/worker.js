import { createProxy } from 'askbook/proxy';
import { turnstileCheck } from './turnstile.js';

let proxy;

export default {
  fetch(request, env) {
    proxy ??= createProxy({
      upstream: env.UPSTREAM,
      apiKey: env.API_KEY,
      model: env.MODEL,
      origins: env.ORIGINS.split(' '),
      client: 'cf-connecting-ip',
      botCheck: env.TURNSTILE_SECRET ? turnstileCheck(env.TURNSTILE_SECRET) : undefined,
    });
    return proxy(request);
  },
};

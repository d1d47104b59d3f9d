/** The proxy's `botCheck` for Cloudflare Turnstile. It works on any host. Its other half is turnstile-page.js. */
export function turnstileCheck(secret) {
  return {
    secret,
    async verify(token, request) {
      const reply = await fetch('https://challenges.cloudflare.com/turnstile/v0/siteverify', {
        method: 'POST',
        body: new URLSearchParams({ secret, response: token }),
      });
      const { success, hostname } = await reply.json();
      // One site key can serve several sites, so the token must be from the one that is calling.
      return success === true && hostname === new URL(request.headers.get('origin')).hostname;
    },
  };
}

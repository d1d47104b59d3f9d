// Load this in each page with <script src="…" data-sitekey="…" defer>, and set `llm.botToken` to 'turnstileToken'.
(({ sitekey }) => {
  // Turnstile's code comes with the first question, so a reader who never asks does not get it.
  const load = () =>
    new Promise((onload, onerror) => {
      const src = 'https://challenges.cloudflare.com/turnstile/v0/api.js?render=explicit';
      document.head.append(Object.assign(document.createElement('script'), { src, onload, onerror }));
    });

  window.turnstileToken = async () => {
    if (!window.turnstile) await load();
    const box = document.body.appendChild(document.createElement('div'));
    // Over the chat, for the few readers who must tick it.
    box.style.cssText = 'position: fixed; z-index: 1000; top: 50%; left: 50%; translate: -50% -50%';
    let id;
    return new Promise((callback, reject) => {
      const failures = { 'error-callback': reject, 'timeout-callback': reject };
      id = window.turnstile.render(box, { sitekey, appearance: 'interaction-only', callback, ...failures });
    }).finally(() => {
      window.turnstile.remove(id);
      box.remove();
    });
  };
})(document.currentScript.dataset);

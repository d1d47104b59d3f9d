/** The demo's behaviour: tabs, example questions, and page changes that leave the chat running. */

/** @typedef {import('../src/types/widget.js').AskBookElement} AskBookElement */
/** @typedef {import('../src/types/widget.js').AskBookEventMap['askbook:navigate']} NavigateEvent */

const chat = /** @type {AskBookElement} */ (document.querySelector('ask-book'));
let shownPath = location.pathname;

/** Swaps in the page that the address names. If that fails, the browser loads it the usual way. */
async function showCurrentPage() {
  const path = location.pathname;
  if (path !== shownPath) {
    const response = await fetch(path).catch(() => undefined);
    if (!response?.ok) return location.reload();
    const next = new DOMParser().parseFromString(await response.text(), 'text/html');
    if (path !== location.pathname) return;
    document.title = next.title;
    document.getElementById('page')?.replaceWith(next.getElementById('page') ?? '');
    shownPath = path;
  }
  const target = document.getElementById(decodeURIComponent(location.hash.slice(1)));
  if (target) target.scrollIntoView();
  else scrollTo(0, 0);
}

/** @param {string} url */
function navigate(url) {
  history.pushState(null, '', url);
  return showCurrentPage();
}

/** @param {Element} chosen */
function selectTab(chosen) {
  for (const tab of chosen.parentElement?.children ?? []) {
    tab.setAttribute('aria-selected', String(tab === chosen));
    document.getElementById(tab.getAttribute('aria-controls') ?? '')?.toggleAttribute('hidden', tab !== chosen);
  }
}

addEventListener('popstate', showCurrentPage);

chat.addEventListener('askbook:navigate', (event) => {
  event.preventDefault();
  navigate(/** @type {NavigateEvent} */ (event).detail.url);
});

addEventListener('click', async (event) => {
  const control = /** @type {Element} */ (event.target).closest('a[href^="/"], [role=tab], [data-question]');
  if (!control) return;
  if (control instanceof HTMLAnchorElement) {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    await navigate(control.href);
    document.querySelector('main')?.focus({ preventScroll: true });
  } else if (control.matches('[role=tab]')) {
    selectTab(control);
  } else {
    // The panel shows any failure itself.
    chat.ask(control.textContent ?? '').catch(() => {});
  }
});

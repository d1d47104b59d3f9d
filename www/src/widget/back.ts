/** On a phone, Back closes the sheet or the search box. For that they add an entry to the tab's history while open. */

const MARK = 'askbookDialog';

const isOnEntry = (): boolean => !!history.state?.[MARK];

/** Leaves the entry to a navigation, and says whether there was one for it to replace. */
export function releaseEntry(): boolean {
  const was = isOnEntry();
  if (was) history.replaceState({ ...history.state, [MARK]: false }, '');
  return was;
}

/** Takes it back, since the navigation went to another tab. */
export function claimEntry(): void {
  history.replaceState({ ...history.state, [MARK]: true }, '');
}

/** Keeps the entry in step with the modal dialogs of `root`, until `signal` aborts. */
export function closeOnBack(root: ShadowRoot, signal: AbortSignal): void {
  /** The address at which a dialog has the entry, or had it before a reload. */
  let heldAt = isOnEntry() ? location.href : undefined;
  /** The page's scroll position, while an entry that is no longer needed is being left. */
  let leavingAt: number | undefined;
  // The search box lies over the sheet.
  const topmost = () => root.querySelector<HTMLDialogElement>('.search:modal') ?? root.querySelector(':modal');

  const update = (): void => {
    if (leavingAt !== undefined) return;
    if (topmost() && matchMedia('(width<800px),(pointer:coarse)').matches) {
      if (!isOnEntry()) history.pushState({ ...history.state, [MARK]: true }, '');
      heldAt = location.href;
      return;
    }
    if (heldAt && isOnEntry()) {
      leavingAt = scrollY;
      history.back();
    }
    heldAt = undefined;
  };
  // One dialog may give way to another, or to a navigation.
  const updateSoon = () => void setTimeout(update);

  const onPop = (event: Event): void => {
    const top = leavingAt ?? scrollY;
    const dialog = leavingAt === undefined && heldAt === location.href && !isOnEntry() && topmost();
    if (!event.isTrusted || (leavingAt === undefined && !dialog)) return;
    // The page's router takes this for a visit, and scrolls. In Chrome it hears of it first, so that is undone.
    event.stopImmediatePropagation();
    requestAnimationFrame(() => scrollTo({ top, behavior: 'instant' }));
    if (dialog && dialog.dispatchEvent(new Event('cancel', { cancelable: true }))) dialog.close();
    leavingAt = undefined;
    updateSoon();
  };

  const observer = new MutationObserver(updateSoon);
  observer.observe(root, { subtree: true, attributeFilter: ['open'] });
  signal.addEventListener('abort', () => observer.disconnect());
  addEventListener('popstate', onPop, { signal, capture: true });
  addEventListener('pageshow', updateSoon, { signal });
  if (document.readyState === 'complete') updateSoon();
}

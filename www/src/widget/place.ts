/** Keeps the reader's place while the page changes its width. Browsers do not, when its padding is what changed. */

/** The line that is held still, in pixels from the top: just under a site's header. */
const READING_LINE = 100;

/** The innermost block of `parent` that reaches below that line. Sidebars stay on screen, and so say nothing. */
function blockAtLine(parent: Element): Element {
  for (const child of parent.children) {
    const { height, bottom } = child.getBoundingClientRect();
    if (!height || bottom <= READING_LINE || child.matches('nav,aside')) continue;
    const { display, position } = getComputedStyle(child);
    if (display.startsWith('inline') || !/static|relative/.test(position)) continue;
    return child.matches('pre,table') ? child : blockAtLine(child);
  }
  return parent;
}

/** Makes a change, and scrolls `subject`, or else the text at the top, back to where it stood. */
export function keepPlace(subject: Range | undefined, change: () => void): void {
  const root = document.querySelector('main,[role=main]') ?? document.body;
  const text = subject ?? blockAtLine(root);
  const before = text.getBoundingClientRect();
  // A paragraph that grows is held by the same share of its height.
  const share = subject ? 0 : Math.max(0, (READING_LINE - before.top) / before.height);
  const position = ({ top, height }: DOMRect): number => top + share * height;
  // The top of a page stays its top.
  const isAtTop = !subject && !scrollY && !root.scrollTop && root.getBoundingClientRect().top >= 0;
  change();
  if (isAtTop) return;
  // A sidebar that glides to its new width would move the text again afterwards.
  for (const motion of document.getAnimations()) if (motion instanceof CSSTransition) motion.finish();
  let box = (subject?.commonAncestorContainer ?? (text as Element)).parentElement;
  for (; box; box = box.parentElement) {
    const now = text.getBoundingClientRect();
    const moved = position(now) - position(before);
    if (now.height && Math.abs(moved) >= 1) box.scrollBy({ top: moved, behavior: 'instant' });
  }
}

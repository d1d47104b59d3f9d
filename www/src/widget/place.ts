/** Keeps the reader's place while the page changes its width. Browsers do not, when its padding is what changed. */
import { read, write } from './tab.js';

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

const mainText = (): Element => document.querySelector('main,[role=main]') ?? document.body;

/** A point that is `share` of the way down some text, and how far from the top of the screen it stands. */
interface Point {
  share: number;
  y: number;
}

/** A paragraph that grows is held by the same share of its height. */
function pointIn(block: Element): Point {
  const { top, height } = block.getBoundingClientRect();
  return { share: Math.max(0, (READING_LINE - top) / height), y: Math.max(top, READING_LINE) };
}

function scrollBack(text: Element | Range, { share, y }: Point): void {
  let box = (text instanceof Range ? text.commonAncestorContainer : text).parentElement;
  for (; box; box = box.parentElement) {
    const { top, height } = text.getBoundingClientRect();
    const moved = top + share * height - y;
    if (height && Math.abs(moved) >= 1) box.scrollBy({ top: moved, behavior: 'instant' });
  }
}

/** Makes a change, and scrolls `subject`, or else the text at the top, back to where it stood. */
export function keepPlace(subject: Range | undefined, change: () => void): void {
  const main = mainText();
  const text = subject ?? blockAtLine(main);
  const point = text instanceof Range ? { share: 0, y: text.getBoundingClientRect().top } : pointIn(text);
  // The top of a page stays its top.
  const isAtTop = !subject && !scrollY && !main.scrollTop && main.getBoundingClientRect().top >= 0;
  change();
  if (isAtTop) return;
  // A sidebar that glides to its new width would move the text again afterwards.
  for (const motion of document.getAnimations()) if (motion instanceof CSSTransition) motion.finish();
  scrollBack(text, point);
}

/** A point in the `index`th element with this tag, as it stood while the panel took `inset` of the page. */
interface Place extends Point {
  url: string;
  tag: string;
  index: number;
  inset: string;
}

/** How long a router may take to draw a page that the reader returns to. */
const ROUTER_MS = 350;

const inset = (): string => getComputedStyle(document.documentElement).paddingInlineEnd;

function currentPlace(): Place {
  const block = blockAtLine(mainText());
  const index = [...mainText().getElementsByTagName(block.tagName)].indexOf(block);
  return { ...pointIn(block), url: location.href, tag: block.tagName, index, inset: inset() };
}

/** Back and Reload restore a scroll position in pixels, which is another place if the panel has since opened or closed. */
export function returnToPlaces(signal: AbortSignal): void {
  const places = new Map<string, Place>();
  const returnTo = (place?: Place): void => {
    const scroll = (): void => {
      if (place?.url !== location.href || place.inset === inset()) return;
      const block = mainText().getElementsByTagName(place.tag)[place.index];
      if (block) scrollBack(block, place);
    };
    requestAnimationFrame(scroll);
    setTimeout(scroll, ROUTER_MS);
  };
  let timer: ReturnType<typeof setTimeout>;
  const noteSoon = (): void => {
    clearTimeout(timer);
    timer = setTimeout(() => places.set(location.href, currentPlace()), 100);
  };
  const key = (): string => `place:${location.href}`;
  const keepForNextLoad = () => write(key(), document.documentElement.dataset.askbook ? currentPlace() : undefined);
  addEventListener('scroll', noteSoon, { signal });
  addEventListener('popstate', ({ isTrusted }) => isTrusted && returnTo(places.get(location.href)), { signal });
  addEventListener('pagehide', keepForNextLoad, { signal });
  const [load] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
  // A page that is loaded to land on a passage has somewhere else to go.
  if (load?.type !== 'navigate' && !read('resume')) returnTo(read(key()) as Place | undefined);
}

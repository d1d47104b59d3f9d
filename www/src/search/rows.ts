/** Draws the rows of the search box. Book text only ever becomes text nodes. */
import type { MarkedText, ResultGroup, ResultRow } from '../protocol/types.js';
import { BOOK_ICON, create, icon } from '../widget/dom.js';
import { safeUrl } from '../widget/navigation.js';

const HISTORY_ICON = 'M3.5 12a8.5 8.5 0 1 0 2.6-6.1L3.5 8.5m0-4.5v4.5H8M12 8v4.5l3 1.5';
const MORE_ICON = 'm6 9 6 6 6-6';

export function decoration(outline: string): HTMLElement {
  return create('i', { ariaHidden: 'true' }, icon(outline));
}

function markedText(className: string, { pieces, direction }: MarkedText): HTMLElement {
  const children = pieces.map((piece, at) => (at % 2 ? create('mark', {}, piece) : piece));
  return create('span', { className, dir: direction }, ...children);
}

/** The end of a trail says most. A line is cut where it ends, so the trail stands in one that runs the other way. */
function trailLine(trail: MarkedText): HTMLElement {
  return create('span', { className: 'trail', dir: trail.direction === 'rtl' ? 'ltr' : 'rtl' }, markedText('', trail));
}

const plainText = (...text: (string | Node)[]): HTMLElement =>
  create('span', { className: 'name', dir: 'auto' }, ...text);

/** A label's parts. What is filled in is set apart, so that its script does not decide which way the label runs. */
export function filled(label: string, values: Record<string, string | number>): (string | Node)[] {
  return label
    .split(/\{(\w+)\}/)
    .map((part, at) => (at % 2 ? create('bdi', {}, `${values[part] ?? `{${part}}`}`) : part));
}

/** The focus stays in the field. */
function option(choose: (inNewTab: boolean) => void, ...children: Node[]): HTMLAnchorElement {
  const row = create('a', { className: 'result', role: 'option', tabIndex: -1 }, ...children);
  row.onmousedown = (event) => event.preventDefault();
  row.onclick = (event) => {
    event.preventDefault();
    // The page's router would follow the link a second time.
    event.stopPropagation();
    choose(event.ctrlKey || event.metaKey || event.shiftKey || event.button === 1);
  };
  row.onauxclick = (event) => (event.button === 1 && row.href ? row.onclick!(event) : undefined);
  return row;
}

function group(name: string, heading: Node, rows: Node[]): HTMLElement {
  const title = create('div', { className: 'page', ariaHidden: 'true' }, heading);
  return create('div', { role: 'group', ariaLabel: name }, title, ...rows);
}

export function pageRows(
  { trail, rows }: ResultGroup,
  choose: (row: ResultRow, inNewTab: boolean) => void,
): HTMLElement {
  const options = rows.map((row) => {
    const names = create('span', {}, markedText('name', row.name), ' ', markedText('excerpt', row.snippet));
    const link = option((inNewTab) => choose(row, inNewTab), names);
    const url = safeUrl(row.destination.url);
    if (url) link.href = url.href;
    return link;
  });
  return group(trail.pieces.join(''), trailLine(trail), options);
}

export function recentRows(name: string, searches: string[], choose: (text: string) => void): HTMLElement {
  const options = searches.map((text) => option(() => choose(text), decoration(HISTORY_ICON), plainText(text)));
  return group(name, create('bdi', {}, name), options);
}

export function moreRow(words: string, choose: () => void): HTMLElement {
  const row = option(choose, decoration(MORE_ICON), plainText(words));
  row.classList.add('further');
  return row;
}

/** The way to the chat. Its last child is for its words. */
export function askRow(choose: () => void): HTMLElement {
  const row = option(choose, decoration(BOOK_ICON), plainText());
  row.classList.add('ask');
  return row;
}

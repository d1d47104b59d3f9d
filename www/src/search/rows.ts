/** Draws the rows of the search box. Book text only ever becomes text nodes. */
import type { MarkedText, ResultGroup, ResultRow } from '../protocol/types.js';
import { BOOK_ICON, create, icon } from '../widget/dom.js';
import { safeUrl } from '../widget/navigation.js';

const HISTORY_ICON = 'M3.5 12a8.5 8.5 0 1 0 2.6-6.1L3.5 8.5m0-4.5v4.5H8M12 8v4.5l3 1.5';

export function decoration(outline: string): HTMLElement {
  return create('i', { ariaHidden: 'true' }, icon(outline));
}

function markedText(className: string, { pieces, direction }: MarkedText): HTMLElement {
  const children = pieces.map((piece, at) => (at % 2 ? create('mark', {}, piece) : piece));
  return create('span', { className, dir: direction }, ...children);
}

const plainText = (text: string): HTMLElement => create('span', { className: 'name', dir: 'auto' }, text);

/** A row is a link, so that a result can be opened in a new tab. The focus stays in the field. */
function option(choose: () => void, ...children: Node[]): HTMLAnchorElement {
  const row = create('a', { className: 'result', role: 'option', tabIndex: -1 }, ...children);
  row.onmousedown = (event) => event.preventDefault();
  row.onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    // The page's router would follow the link a second time.
    event.stopPropagation();
    choose();
  };
  return row;
}

function group(name: string, heading: Node, rows: Node[]): HTMLElement {
  const title = create('div', { className: 'page', ariaHidden: 'true' }, heading);
  return create('div', { role: 'group', ariaLabel: name }, title, ...rows);
}

export function pageRows({ trail, rows }: ResultGroup, choose: (row: ResultRow) => void): HTMLElement {
  const options = rows.map((row) => {
    const names = create('span', {}, markedText('name', row.name), ' ', markedText('excerpt', row.snippet));
    const link = option(() => choose(row), names);
    const url = safeUrl(row.destination.url);
    if (url) link.href = url.href;
    return link;
  });
  return group(trail.pieces.join(''), markedText('trail', trail), options);
}

export function recentRows(name: string, searches: string[], choose: (text: string) => void): HTMLElement {
  const options = searches.map((text) => option(() => choose(text), decoration(HISTORY_ICON), plainText(text)));
  return group(name, create('bdi', {}, name), options);
}

/** The way to the chat. */
export function askRow(words: string, choose: () => void): HTMLElement {
  const row = option(choose, decoration(BOOK_ICON), plainText(words));
  row.classList.add('ask');
  return row;
}

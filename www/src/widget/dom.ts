/** Makes elements and styles for what is drawn without the widget's wasm. Nothing here parses HTML. */

export function create<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  fields?: Partial<Record<keyof HTMLElementTagNameMap[Tag], unknown>>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), fields);
  element.append(...children);
  return element;
}

/** Outlines on a grid of 24. */
export const BOOK_ICON = 'M12 7Q9 4 3 4v13q6 0 9 3 3-3 9-3V4q-6 0-9 3v13';
export const CLOSE_ICON = 'm6 6 12 12M18 6 6 18';

export function icon(outline: string): Element {
  const [svg, path] = ['svg', 'path'].map((tag) => document.createElementNS('http://www.w3.org/2000/svg', tag));
  svg!.setAttribute('viewBox', '0 0 24 24');
  svg!.appendChild(path!).setAttribute('d', outline);
  return svg!;
}

export function styleSheet(styles: string): CSSStyleSheet {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(styles);
  return sheet;
}

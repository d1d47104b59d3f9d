/** What the tab's pages share through `sessionStorage`, for code that runs without the panel. It may be blocked. */

/** Whether the tab's chat is a temporary one. */
export function isTemporary(): boolean {
  return read('temporary') !== undefined;
}

export function read(name: string): unknown {
  try {
    return JSON.parse(sessionStorage[`askbook:${name}`]);
  } catch {
    return undefined;
  }
}

/** Stores a value, or removes it. Nothing is stored during a temporary chat, since only the panel can encrypt. */
export function write(name: string, value: unknown): void {
  try {
    if (value === undefined) sessionStorage.removeItem(`askbook:${name}`);
    else if (!isTemporary()) sessionStorage[`askbook:${name}`] = JSON.stringify(value);
  } catch {
    // It then lasts as long as the page.
  }
}

export function readDraft(): string {
  const draft = read('draft');
  return typeof draft === 'string' ? draft : '';
}

export function writeDraft(text: string): void {
  write('draft', text);
}

/** Attaches the bare text of parts of this page to the draft. Their shape is `Quote` in crates/widget. */
export function addQuotes(ranges: Range[]): void {
  const known = read('quotes');
  const added = ranges.map((range) => ({ text: `${range}`.trim(), url: location.href, title: document.title }));
  write('quotes', [...(Array.isArray(known) ? known : []), ...added.filter(({ text }) => text)]);
}

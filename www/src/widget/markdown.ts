/** "Copy as Markdown", for the panel's menu and for the Docusaurus plugin's button. */

/** A server that takes longer has stalled. */
const TIMEOUT_MS = 15_000;

async function download(url: string | URL): Promise<string> {
  const response = await fetch(url, { signal: AbortSignal.timeout(TIMEOUT_MS) });
  if (!response.ok) throw new Error(`${url} answered ${response.status}`);
  return response.text();
}

/** A router leaves the first page's link in the document, so this page's own HTML is asked. */
async function pageMarkdown(): Promise<string> {
  const tag = /<link[^>]*type="?text\/markdown[^>]*>/i.exec(await download(location.href))?.[0];
  const href = tag && /href="?([^"\s>]+)/.exec(tag)?.[1];
  if (!href) throw new Error('The page has no Markdown copy.');
  const text = await download(new URL(href.replaceAll('&amp;', '&'), location.href));
  if (/^\s*<(!doctype|html)/i.test(text)) throw new Error('A web page came in place of the Markdown.');
  // The comment only tells a later build whose file this is.
  const page = text.replace(/\s*<!-- askbook \w+ -->\s*$/, '\n');
  // A build that was not told the site's address wrote paths, which lead nowhere from a chat. Code stays as it is.
  return page.replace(/(`+)[^]*?\1|(\]\(|^Source: )(?=\/(?!\/))/gm, (all, ticks) => (ticks ? all : all + origin));
}

/** Call it within a click. It resolves to whether the page is on the clipboard. */
export async function copyPageAsMarkdown(): Promise<boolean> {
  const text = pageMarkdown();
  const copy = async (): Promise<void> => {
    if (!globalThis.ClipboardItem) return navigator.clipboard.writeText(await text);
    // Safari lets only the click itself write, so it is handed the text that is still to come.
    const blob = text.then((it) => new Blob([it], { type: 'text/plain' }));
    await Promise.all([blob, (async () => navigator.clipboard.write([new ClipboardItem({ 'text/plain': blob })]))()]);
  };
  return Promise.all([text, copy()]).then(
    () => true,
    () => false,
  );
}

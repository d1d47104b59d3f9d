/** Reads a version's sidebars as readers see them. Docusaurus has already translated their labels. */
import type { ContentsEntry } from '../indexer/types.js';
import type { Doc, SidebarItem, Version } from './docusaurus-types.js';
import { entryOf, isListed, isPublic } from './pages.js';

const ownLabel = ({ frontMatter }: Doc) => frontMatter?.sidebar_label as string | undefined;

/** The entries of each sidebar, by its name. */
export function readSidebars({ sidebars, docs }: Version, pathOf: (doc: Doc) => string): Map<string, ContentsEntry[]> {
  const byId = new Map(docs.map((doc) => [doc.id, doc]));

  function entriesOf({ type, id, label, link, items = [] }: SidebarItem): ContentsEntry[] {
    const doc = byId.get(id ?? link?.id ?? '');
    const documentId = doc && isPublic(doc) ? pathOf(doc) : undefined;
    if (type !== 'category') return doc && documentId ? [entryOf(documentId, ownLabel(doc) ?? label ?? doc.title)] : [];
    const children = items.flatMap(entriesOf);
    // A folder with no label of its own is named after its index page.
    if (doc && !isListed(doc) && [ownLabel(doc), doc.title].includes(label)) return children;
    return documentId || children.length > 0 ? [{ label: label ?? '', documentId, children }] : [];
  }

  return new Map(Object.entries(sidebars).map(([name, items]) => [name, items.flatMap(entriesOf)]));
}

function pathsIn({ documentId, children }: ContentsEntry): string[] {
  return [documentId ?? [], children.flatMap(pathsIn)].flat();
}

/** The top-level category under which a page stands, by the page's path. */
export function chaptersOf(sidebar: ContentsEntry[]): Map<string, string> {
  const categories = sidebar.filter(({ children }) => children.length > 0);
  return new Map(categories.reverse().flatMap((category) => pathsIn(category).map((path) => [path, category.label])));
}

/** The parts of Docusaurus that the plugin relies on, typed here so that the package need not depend on it. */

export type Severity = 'ignore' | 'log' | 'warn' | 'throw';

export interface NavbarItem {
  type?: string;
  position?: string;
  className?: string;
  value?: string;
}

/** What a plugin is told about the locale being built. */
export interface Context {
  siteDir: string;
  generatedFilesDir: string;
  outDir: string;
  /** The folder of this locale's files, such as `i18n/de`. */
  localizationDir?: string;
  /** It includes the locale's part, and ends with `/`. */
  baseUrl: string;
  i18n: {
    currentLocale: string;
    defaultLocale: string;
    locales: string[];
    localeConfigs: Record<string, { htmlLang?: string; label?: string; url?: string; baseUrl?: string }>;
  };
  siteConfig: {
    title?: string;
    tagline?: string;
    url?: string;
    trailingSlash?: boolean;
    onBrokenLinks: Severity;
    onBrokenAnchors: Severity;
    future?: { experimental_router?: string };
    markdown?: { format?: 'mdx' | 'md' | 'detect'; anchors?: { maintainCase?: boolean } };
    noIndex?: boolean;
    staticDirectories?: string[];
    /** As the author wrote them. One that has options is `[name, options]`. */
    presets?: unknown[];
    plugins?: unknown[];
    themeConfig: { navbar?: { items?: NavbarItem[] } };
  };
}

/** What docs, posts and standalone pages have in common. A React page has only a source and a permalink. */
export interface Metadata {
  /** Such as `@site/docs/intro.md`. */
  source: string;
  permalink: string;
  title?: string;
  tags?: { label: string }[];
  frontMatter?: Record<string, unknown>;
}

export interface Doc extends Metadata {
  id: string;
  title: string;
  /** Its folder within the version's, or `.`. */
  sourceDirName: string;
  sidebar?: string;
}

export interface Blog {
  blogTitle?: string;
  /** Newest first, unless the site says otherwise. */
  blogPosts: { metadata: Metadata }[];
}

export interface SidebarItem {
  type: string;
  id?: string;
  label?: string;
  link?: { id?: string };
  items?: SidebarItem[];
}

export interface Version {
  versionName: string;
  /** What readers see, in this locale. */
  label?: string;
  /** The route under which its pages are. */
  path: string;
  isLast: boolean;
  noIndex?: boolean;
  contentPath?: string;
  contentPathLocalized?: string;
  docs: Doc[];
  sidebars: Record<string, SidebarItem[]>;
}

/** Each plugin's loaded content, by the plugin's name and then by the instance's id. */
export interface AllContent {
  'docusaurus-plugin-content-docs'?: Record<string, { loadedVersions: Version[] }>;
  'docusaurus-plugin-content-blog'?: Record<string, Blog | null>;
  'docusaurus-plugin-content-pages'?: Record<string, Metadata[] | null>;
  [plugin: string]: Record<string, unknown> | undefined;
}

export interface TranslationFile {
  path: string;
  content: Record<string, { message: string; description?: string }>;
}

/** The bundler's configuration, as Docusaurus and earlier plugins have made it. */
export interface WebpackConfig {
  resolve?: { alias?: Record<string, unknown> };
}

/** webpack's compiler or Rspack's. */
export interface Compiler {
  options: { resolve: { alias?: Record<string, unknown> } };
  hooks: { watchRun: { tap(name: string, callback: () => void): void } };
}

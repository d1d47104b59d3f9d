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
  /** It includes the locale's part, and ends with `/`. */
  baseUrl: string;
  i18n: {
    currentLocale: string;
    defaultLocale: string;
    locales: string[];
    localeConfigs: Record<string, { htmlLang?: string; url?: string }>;
  };
  siteConfig: {
    trailingSlash?: boolean;
    onBrokenLinks: Severity;
    onBrokenAnchors: Severity;
    future?: { experimental_router?: string };
    markdown?: { anchors?: { maintainCase?: boolean } };
    themeConfig: { navbar?: { items?: NavbarItem[] } };
  };
}

export interface Doc {
  id: string;
  title: string;
  /** Such as `@site/docs/intro.md`. */
  source: string;
  /** Its folder within the version's, or `.`. */
  sourceDirName: string;
  permalink: string;
  sidebar?: string;
  tags: { label: string }[];
  frontMatter: Record<string, unknown>;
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
  /** The route under which its pages are. */
  path: string;
  isLast: boolean;
  contentPathLocalized?: string;
  docs: Doc[];
  sidebars: Record<string, SidebarItem[]>;
}

/** Each plugin's loaded content, by the plugin's name and then by the instance's id. */
export interface AllContent {
  'docusaurus-plugin-content-docs'?: Record<string, { loadedVersions: Version[] }>;
  [plugin: string]: Record<string, unknown> | undefined;
}

export interface TranslationFile {
  path: string;
  content: Record<string, { message: string; description?: string }>;
}

/** webpack's compiler or Rspack's. */
export interface Compiler {
  hooks: { watchRun: { tap(name: string, callback: () => void): void } };
}

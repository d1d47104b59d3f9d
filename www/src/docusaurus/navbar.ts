/** Adds the button that opens the chat to the site's navigation bar. */
import type { Context } from './docusaurus-types.js';

const CLASS_NAME = 'askbook-navbar-item';

export function addNavbarButton({ siteConfig: { themeConfig } }: Context, label: string): void {
  const text = label.replace(/[&<>]/g, (char) => `&#${char.charCodeAt(0)};`);
  const value = `<button type="button" class="button button--primary button--outline" data-askbook-open>${text}</button>`;
  // The dev server loads content again and again, into the same configuration.
  const others = (themeConfig.navbar?.items ?? []).filter(({ className }) => className !== CLASS_NAME);
  const items = [...others, { type: 'html', position: 'right', className: CLASS_NAME, value }];
  themeConfig.navbar = { ...themeConfig.navbar, items };
}

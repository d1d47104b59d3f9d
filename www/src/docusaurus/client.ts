/** Runs in the reader's browser, on every page. It keeps one `<ask-book>` in step with the router. */
import type { AskBookElement, AskBookEventMap } from '../types/widget.js';

/** What the build tells the page. */
export interface PageSettings {
  /** The address of the plugin's folder. */
  base: string;
  loader: string;
  /** Each route with its index folder. The first that a page is under decides. */
  indexes: [route: string, folder: string][];
  attributes: Record<string, string>;
  properties: Pick<AskBookElement, 'options' | 'labels' | 'suggestions'>;
}

/** The widget reopens the chat when it finds this note, and then removes it. */
const RESUME = 'askbook:resume';

/** An entry of Docusaurus's table of routes. */
interface Route {
  path: string;
  routes?: Route[];
}

const pageOf = (path: string) => new URL(path, location.href).pathname.replace(/\/$/, '');

function hasPage(routes: Route[], page: string): boolean {
  return routes.some((route) => (route.routes ? hasPage(route.routes, page) : pageOf(route.path) === page));
}

/** Does as the Back button does, since nothing outside React can reach Docusaurus's history object. */
function navigate(event: AskBookEventMap['askbook:navigate'], routes: Route[]): void {
  const url = new URL(event.detail.url);
  // The router knows no other site, no static file and no page of a later deploy, so the widget is left to load those.
  if (url.origin !== location.origin || !hasPage(routes, pageOf(url.href))) return;
  event.preventDefault();
  history[event.detail.replace ? 'replaceState' : 'pushState'](null, '', url);
  dispatchEvent(new PopStateEvent('popstate'));
}

/** The chat's code has failed to load. If a deploy took it away, only the new page knows where it is now. */
function reloadIfStale(loader: string): void {
  fetch(loader, { cache: 'no-store' })
    .then((response) => {
      // Some hosts answer a missing file with an HTML page and status 200.
      const isGone = response.ok ? /html/.test(`${response.headers.get('content-type')}`) : response.status < 500;
      // A note that is still here shows that reloading did not help.
      if (!isGone || sessionStorage[RESUME]) return;
      sessionStorage[RESUME] = JSON.stringify({ at: Date.now() });
      location.reload();
    })
    // The widget already shows the failure.
    .catch(() => {});
}

/** The loader hears these buttons next. The phone's menu must close first, and a press that came before the loader is repeated. */
function prepareForLoader({ target }: Event): void {
  const button = (target as Element).closest?.<HTMLElement>('[data-askbook-open],[data-askbook-study]');
  if (!button) return;
  button.closest('.navbar-sidebar')?.querySelector<HTMLElement>('.navbar-sidebar__close')?.click();
  if (!customElements.get('ask-book')) customElements.whenDefined('ask-book').then(() => button.click());
}

function mount({ base, loader, attributes, properties }: PageSettings, routes: Route[]): AskBookElement {
  const element = Object.assign(document.createElement('ask-book') as AskBookElement, properties);
  for (const name in attributes) element.setAttribute(name, attributes[name] as string);
  element.addEventListener('askbook:navigate', (event) => navigate(event, routes));
  element.addEventListener('askbook:error', () => reloadIfStale(base + loader));
  addEventListener('click', prepareForLoader, true);
  return element;
}

/** Docusaurus calls the result after each navigation, the first page included, and never while rendering on the server. */
export function followRoutes(
  settings: PageSettings,
  routes: Route[],
): (update: { location: { pathname: string }; previousLocation?: { pathname: string } | null }) => void {
  return ({ location: { pathname }, previousLocation }) => {
    // The build put it there, to name the first page's Markdown.
    if (previousLocation && previousLocation.pathname !== pathname)
      document.querySelector('link[data-askbook]')?.remove();
    const element = document.querySelector('ask-book') ?? mount(settings, routes);
    const index = `${settings.base}${settings.indexes.find(([route]) => `${pathname}/`.startsWith(route))?.[1]}/`;
    if (element.getAttribute('index') !== index) element.setAttribute('index', index);
    // Outside React's root, it outlives every page.
    if (!element.isConnected) document.body.append(element);
  };
}

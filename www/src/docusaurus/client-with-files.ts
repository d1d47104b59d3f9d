/** Takes the place of `client.ts` on a site that indexes further files, so that other sites' readers do not download it. */
import type { AskBookEventMap } from '../types/widget.js';
import { type PageSettings, followRoutes as follow, navigate } from './client.js';

const FILE = /\.(pdf|ipynb|te?xt|x?html?|mdx?|markdown)$/i;

/** The router knows neither static files nor other sites, so the widget is left to open those. */
function navigateToPage(event: Event): void {
  const { origin, pathname } = new URL((event as AskBookEventMap['askbook:navigate']).detail.url);
  if (origin === location.origin && !FILE.test(pathname)) navigate(event);
}

export const followRoutes = (settings: PageSettings) => follow(settings, navigateToPage);

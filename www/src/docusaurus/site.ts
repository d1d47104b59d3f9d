/** What the plugin's parts share. */
import type { Edition } from './editions.js';
import type { Context } from './docusaurus-types.js';
import type { Extras } from './extras.js';
import type { SiteLabels } from './labels.js';
import type { PluginOptions } from './options.js';

/** All that is known of a locale once its content has loaded. */
export interface Site extends SiteLabels {
  context: Context;
  options: PluginOptions;
  editions: Edition[];
  extras: Extras;
}

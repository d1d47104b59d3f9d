/** What the plugin's parts share. */
import type { Edition } from './editions.js';
import type { Context } from './docusaurus-types.js';
import type { Extras } from './extras.js';
import type { Wording } from './labels.js';
import type { PluginOptions } from './options.js';

/** All that is known of a locale once its content has loaded. */
export interface Site {
  context: Context;
  options: PluginOptions;
  wording: Wording;
  /** The early labels that the package has for the locale's language. */
  shipped: Record<string, string>;
  editions: Edition[];
  extras: Extras;
}

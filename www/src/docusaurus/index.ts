/** `askbook/docusaurus`: the plugin for Docusaurus 3. */
import importPlugin from './import-plugin.cjs';

export type { PluginOptions } from './options.js';

/** Indexes the site's docs and adds the chat to every page. Docusaurus calls it: list it under `plugins`. */
export default async function askbook(context: unknown, options: unknown): Promise<{ name: string }> {
  const { createPlugin } = await importPlugin();
  return createPlugin(context as Parameters<typeof createPlugin>[0], options);
}

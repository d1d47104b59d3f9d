/**
 * Docusaurus rewrites a plugin's ES modules to CommonJS and evaluates them anew on each reload. It leaves
 * CommonJS alone, so this import is Node's own: the indexer runs as written, and the dev index outlives reloads.
 */
export = () => import('./plugin.js');

/**
 * Builds the package when npm installs it from a git URL, for which npm runs no script but `prepare`.
 * A plain `npm install` in a checkout runs `prepare` too, and should not start a long compile.
 */
import { main, runScript } from './lib/process.mjs';

// npm sets this only when it is about to pack the folder.
if (process.env.npm_package_resolved) await main(() => runScript('build'));

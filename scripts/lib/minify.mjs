/** Shrinks the JavaScript that readers download. */
import { readFileSync, writeFileSync } from 'node:fs';

/**
 * Minifies one module in place. Bundlers' hints stay,
 * so an application's bundler can still follow each worker, wasm file and lazy import.
 * @param {string} path
 */
export async function minifyFile(path) {
  // Imported late, since node_modules may have been installed by this very process.
  const { minify } = await import('terser');
  const { code = '' } = await minify(readFileSync(path, 'utf8'), {
    module: true,
    ecma: 2020,
    // Arrows are unsafe only for a function that is called with `new` and yet has no `this`.
    compress: { passes: 2, unsafe_arrows: true, unsafe_methods: true },
    format: { comments: /webpack[A-Z]\w+:|@vite-ignore/ },
  });
  writeFileSync(path, code);
}

import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

export default defineConfig(
  globalIgnores([
    '.tools/',
    'dist/',
    'target/',
    'test-results/',
    'www/{public,src/protocol,src/wasm,src/widget/locales}/',
    'www/src/search/styles.ts',
    '**/{.docusaurus,build,fixtures}/',
  ]),
  js.configs.recommended,
  { languageOptions: { globals: { ...globals.browser, ...globals.node } } },
  { files: ['recipes/deno/*'], languageOptions: { globals: globals.denoBuiltin } },
  { files: ['**/*.{ts,cts}'], extends: [typescript.configs.recommended] },
);

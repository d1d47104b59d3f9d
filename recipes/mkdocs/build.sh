#!/bin/sh
# Builds the site with its index. BASE is the path at which it is served, and arguments go to `askbook index`.
set -e
mkdocs build
npx --no askbook index site --out site/askbook --base-url "${BASE:-/}" "$@"
cp -R node_modules/askbook/dist/. site/askbook-code

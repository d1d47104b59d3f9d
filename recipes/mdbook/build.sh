#!/bin/sh
# Builds the site with its index. BASE is the path at which it is served, and arguments go to `askbook index`.
set -e
mdbook build
npx --no askbook index src --out book/askbook --links html --base-url "${BASE:-/}" "$@"
cp -R node_modules/askbook/dist/. book/askbook-code

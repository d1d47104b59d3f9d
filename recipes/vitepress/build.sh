#!/bin/sh
# Builds the site with its index. BASE is the path at which it is served, and arguments go to `askbook index`.
set -e
npx --no vitepress build docs --base "${BASE:-/}"
npx --no askbook index docs/.vitepress/dist --out docs/.vitepress/dist/askbook --base-url "${BASE:-/}" "$@"

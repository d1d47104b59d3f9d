name: Publish the book
on:
  push:
    branches: [main]
permissions:
  contents: read
  pages: write
  id-token: write
concurrency: pages
jobs:
  publish:
    runs-on: ubuntu-latest
    environment: github-pages
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with:
          node-version: 24
          cache: npm
      # With the model and embeddings kept, a build embeds only what changed.
      - uses: actions/cache@v5
        with:
          path: ~/.cache/askbook
          key: askbook-${{ github.sha }}
          restore-keys: askbook-
      - run: npm ci
      - run: npm run build
      - uses: actions/upload-pages-artifact@v5
        with:
          path: build
      - uses: actions/deploy-pages@v5

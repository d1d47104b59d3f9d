# A tag such as v0.1.0 packs, tests and publishes that version. docs/development.md says what the owner sets up first.
name: Release
on:
  push:
    tags: ['v*']
permissions:
  contents: read
jobs:
  pack:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 24
          package-manager-cache: false
      - uses: mamba-org/setup-micromamba@v2
      - name: Check that the tag names the package's version
        run: test "v$(node --print 'require("./package.json").version')" = "$GITHUB_REF_NAME"
      - run: npm run lint
      - run: npm run test:all
      - name: Pack what was tested
        # The registry checks provenance against the package's repository field.
        run: |
          npm pkg set repository.type=git "repository.url=git+$GITHUB_SERVER_URL/$GITHUB_REPOSITORY.git"
          npm pack --ignore-scripts
      - uses: actions/upload-artifact@v7
        with:
          name: tarball
          path: askbook-*.tgz
          if-no-files-found: error

  # Apart, so that no build script or test runs with the right to publish.
  publish:
    needs: pack
    runs-on: ubuntu-latest
    environment: npm
    permissions:
      contents: write
      id-token: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: tarball
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      # npm signs in as a trusted publisher, so there is no token to keep.
      - run: npm publish ./askbook-*.tgz --provenance --access public
      - run: gh release create "$GITHUB_REF_NAME" ./askbook-*.tgz --generate-notes --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}

# Builds the addons, tests each on its platform, and packs them all into one tarball. A tag also publishes it.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/run
      - uses: actions/upload-artifact@v4
        with:
          name: addons-linux
          path: prebuilds
          if-no-files-found: error

  other-systems:
    needs: linux
    strategy:
      fail-fast: false
      matrix:
        os: [macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      # Windows tests the cross-built addon, since that is the one in the tarball.
      - if: runner.os == 'Windows'
        uses: actions/download-artifact@v4
        with:
          name: addons-linux
          path: prebuilds
      - run: node scripts/build.mjs --require-native
      - run: npm test
      - run: npm run test:slow
      - if: runner.os == 'macOS'
        uses: actions/upload-artifact@v4
        with:
          name: addons-${{ matrix.os }}
          path: prebuilds
          if-no-files-found: error

  pack:
    needs: [linux, other-systems, smoke]
    runs-on: ubuntu-24.04
    permissions:
      contents: read
      id-token: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - uses: actions/download-artifact@v4
        with:
          pattern: addons-*
          path: prebuilds
          merge-multiple: true
      - run: |
          node scripts/build.mjs
          npm pkg delete scripts devDependencies
          npm pkg set "repository.url=git+$GITHUB_SERVER_URL/$GITHUB_REPOSITORY.git"
          npm pack
          test "$(tar tzf numen-search-*.tgz | grep -c 'numen\.node$')" = 7
      - uses: actions/upload-artifact@v4
        with:
          name: tarball
          path: numen-search-*.tgz
      # Trusted publishing takes this job's identity in place of a token. It needs npm 11.5.1, which Node 24 has.
      - if: github.ref_type == 'tag'
        run: |
          test "$GITHUB_REF_NAME" = "v$(node -p "require('./package.json').version")"
          npm publish ./numen-search-*.tgz --provenance

  # The packed addons, on the real CPUs and C libraries that the cross-build only aimed at.
  smoke:
    needs: linux
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm]
        image: ["node:20-alpine", "node:20-slim"]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: addons-linux
          path: prebuilds
      - run: >-
          docker run --rm --volume "$PWD:/project" --workdir /project --env NUMEN_ENGINE=native "$IMAGE"
          sh -c 'node scripts/build.mjs && npx vitest run --project native'
        env:
          IMAGE: ${{ matrix.image }}

name: Installers

on:
  workflow_dispatch:
  push:
    tags: ['v*']

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-22.04, targets: AppImage }
          - { os: windows-2022, targets: nsis }
          - { os: macos-15, targets: dmg }
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
          cache: npm
      - if: runner.os != 'macOS'
        uses: Jimver/cuda-toolkit@v0.2.27
        with:
          cuda: 13.0.0
          method: network
      - if: runner.os == 'Linux'
        run: echo CXX=g++-12 >> "$GITHUB_ENV"
      # nvcc needs Microsoft's compiler. The CPU code needs clang-cl, which Visual Studio includes.
      - if: runner.os == 'Windows'
        uses: ilammy/msvc-dev-cmd@v1
      - run: npm ci --ignore-scripts
      - run: npm run dist -- ${{ matrix.targets }}
        shell: bash
        env:
          # Warnings are errors only for the compilers that .ci/run uses.
          CI: ''
          CSC_IDENTITY_AUTO_DISCOVERY: 'false'
      - run: node bin/warpbench.js run circle test/fixtures/lm.csv --backend cpu --verify
      - uses: actions/upload-artifact@v4
        with:
          name: warpbench-${{ runner.os }}
          path: |
            dist/*.deb
            dist/*.tar.gz
            dist/*.AppImage
            dist/*.exe
            dist/*.dmg
          if-no-files-found: error

name: Test and bundle

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  build:
    name: ${{ matrix.task }} on ${{ matrix.system }}
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, windows-latest, macos-latest]
        task: [test, bundle]
    env:
      PYTHON: python
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: python -m pip install uv

      - name: Install a display and Qt's system libraries
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          python -P -c 'import runpy; s = runpy.run_path("core/cli/system.py")
          print(*(s["BASE"] | s["X11"] | s["WAYLAND"] | s["FONT"]).values())' |
            xargs sudo apt-get install --yes xvfb

      - name: Lint
        if: runner.os == 'Linux' && matrix.task == 'test'
        run: scripts/lint
      - name: Run scripts/${{ matrix.task }}
        if: runner.os != 'Windows'
        run: scripts/${{ matrix.task }}
      - name: Run scripts\${{ matrix.task }}.cmd
        if: runner.os == 'Windows'
        shell: cmd
        run: scripts\${{ matrix.task }}.cmd

      - name: Keep the bundle
        if: matrix.task == 'bundle'
        uses: actions/upload-artifact@v5
        with:
          name: Marginlab-${{ runner.os }}
          path: dist/*/Marginlab-*
          compression-level: 0
          if-no-files-found: error
      - name: Keep the pictures of its check
        if: ${{ !cancelled() && matrix.task == 'bundle' }}
        uses: actions/upload-artifact@v5
        with:
          name: check-${{ runner.os }}
          path: build/checks

name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  everything:
    name: Every test and check, with real servers
    runs-on: ubuntu-latest
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: astral-sh/setup-uv@v7
        with:
          python-version: "3.11"
      - run: .ci/run

  systems:
    name: ${{ matrix.system }}, Python ${{ matrix.python }}
    runs-on: ${{ matrix.system }}
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, windows-latest, macos-latest]
        python: ["3.11", "3.15"]
        include:
          - {system: windows-11-arm, python: "3.14"}
          - {system: macos-15-intel, python: "3.13"}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: astral-sh/setup-uv@v7
        with:
          python-version: ${{ matrix.python }}
      # These machines have no servers, and with CI set a test would fail for want of one.
      - if: runner.os != 'Windows'
        run: |
          ./run demo
          env -u CI ./run test --long
      - if: runner.os == 'Windows'
        shell: cmd
        run: |
          set CI=
          call .\run.cmd demo || exit /b 1
          call .\run.cmd test --long

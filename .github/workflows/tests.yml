name: Tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  tests:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.14"]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - run: python -m pip install uv
      # Each runner comes with Chrome and npm, which the tests of the page need.
      # Hermes 0.19 does not run on Python 3.14.
      - run: python scripts/run.py test ${{ matrix.python == '3.14' && '-m "not hermes"' || '' }}

  checks:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: python -m pip install ".[checks]"
      - run: ruff check . && ruff format --check .
      - run: python scripts/typecheck.py

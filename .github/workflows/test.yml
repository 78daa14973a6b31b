name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.13"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - name: Fonts for the browser tests
        if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y fonts-noto-cjk fonts-liberation
      - run: python run.py test
      - name: Lint and types
        if: runner.os == 'Linux' && matrix.python == '3.11'
        run: .venv/bin/ruff check . && .venv/bin/ruff format --check . && .venv/bin/mypy && npm install --no-package-lock && npm run lint

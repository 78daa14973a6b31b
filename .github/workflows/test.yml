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
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - name: Fonts for the browser tests
        if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y fonts-noto-cjk fonts-liberation
      - name: A browser is there, so that its tests are not skipped
        run: python run.py test tests/browser/test_open.py -k jupyterlab_needs
        env:
          ATTENTION_NO_SKIPS: "1"
      - run: python run.py test --all
      - name: Lint and types
        if: runner.os == 'Linux' && matrix.python == '3.11'
        run: .venv/bin/ruff check . && .venv/bin/ruff format --check . && .venv/bin/mypy && npm install --no-package-lock && npm run lint

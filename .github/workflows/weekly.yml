name: newest versions

# When this passes, the caps can rise to the versions that it lists. See docs/architecture.md.
on:
  schedule:
    - cron: "17 3 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  without-caps:
    runs-on: ubuntu-latest
    container: python:3.11-bookworm
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
      - run: sed -i -E 's/((anywidget|ipywidgets|jupyterlab|nbval|pytest)>=[0-9.]+),<[0-9.]+/\1/g' requirements.txt pyproject.toml environment.yml
      - run: .ci/run
      - if: always()
        run: .venv/bin/python -m pip list

# The quick tier, the JavaScript's lint and the browser's tests. `.ci/run` runs both tiers.
name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ${{ matrix.system }}
    timeout-minutes: 40
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: ubuntu-latest, python: "3.11" }
          - { system: ubuntu-latest, python: "3.14" }
          - { system: macos-latest, python: "3.14" }
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: ${{ matrix.python }}
      - run: make test

  # The second of these presses every Run button on Pyodide's full distribution. It reports
  # a block that prints something else there, and does not hold back the publishing.
  browser:
    name: ${{ matrix.name }}
    runs-on: ubuntu-latest
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        include:
          - { name: browser, tests: tests/site/browser }
          - name: every block
            tests: tests/site/browser/run/test_running.py::test_every_block_prints_what_the_page_shows
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - run: make lint-js html
      - name: Install what the tests need
        run: |
          sudo apt-get update -qq
          sudo apt-get install -y -qq poppler-utils
          .venv/bin/python -m pip install -q -c requirements.txt --group checks --group browser
          ln -s "$(command -v google-chrome)" .venv/bin/chromium
          ln -s "$(command -v firefox)" .venv/bin/firefox-esr
          echo "$PWD/.venv/bin" >> "$GITHUB_PATH"
      - name: Fetch Pyodide's full distribution
        if: matrix.name == 'every block'
        run: |
          version=$(jq -r .version _build/html/_static/run/settings.json)
          curl -fsSL "https://github.com/pyodide/pyodide/releases/download/$version/pyodide-$version.tar.bz2" |
            tar -xj -C "$RUNNER_TEMP"
          echo "PYODIDE_FULL=$RUNNER_TEMP/pyodide" >> "$GITHUB_ENV"
      - run: python -m pytest -n auto --dist loadfile ${{ matrix.tests }}

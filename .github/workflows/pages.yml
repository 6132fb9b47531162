# Publishes the book. In the repository's settings, set the Pages source to "GitHub Actions".
name: Publish

on:
  push:
    branches: [main]
  workflow_dispatch:

concurrency:
  group: pages
  cancel-in-progress: false

jobs:
  build:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pages: read
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - id: pages
        uses: actions/configure-pages@v6
      - run: make html
        env:
          BOOK_URL: ${{ steps.pages.outputs.base_url }}/
          BOOK_REPOSITORY: ${{ github.server_url }}/${{ github.repository }}
      # Nothing is published unless each Run button gives what its page shows.
      - name: Run every block in a browser, on Pyodide's full distribution
        run: |
          version=$(jq -r .version _build/html/_static/run/settings.json)
          curl -fsSL "https://github.com/pyodide/pyodide/releases/download/$version/pyodide-$version.tar.bz2" |
            tar -xj -C "$RUNNER_TEMP"
          ln -s "$(command -v google-chrome)" .venv/bin/chromium
          .venv/bin/python -m pip install -q -c requirements.txt --group checks playwright axe-playwright-python
          PATH="$PWD/.venv/bin:$PATH" PYODIDE_FULL="$RUNNER_TEMP/pyodide" python -m pytest -n auto \
            tests/site/browser/run/test_running.py::test_every_block_prints_what_the_page_shows
      - uses: actions/upload-pages-artifact@v5
        with:
          path: _build/html

  # Only this job may write, and it runs none of the book's code.
  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v5

# Publishes the book. First, in the repository's settings, set the Pages source to "GitHub Actions".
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
    timeout-minutes: 40
    permissions:
      contents: read
      pages: read
    env:
      BOOK_REPOSITORY: ${{ github.server_url }}/${{ github.repository }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - id: pages
        uses: actions/configure-pages@v6
      # Without a PDF the site is still published, and links none.
      - name: Make the PDF
        continue-on-error: true
        timeout-minutes: 25
        run: |
          sudo apt-get update -qq
          sudo apt-get install -y -qq --no-install-recommends latexmk texlive-xetex \
            texlive-latex-extra texlive-fonts-recommended fonts-freefont-otf
          make pdf
          echo "BOOK_PDF=_build/from-bits-to-margins.pdf" >> "$GITHUB_ENV"
        env:
          BOOK_URL: ${{ steps.pages.outputs.base_url }}/
      - run: make html
        env:
          BOOK_URL: ${{ steps.pages.outputs.base_url }}/
      - uses: actions/upload-pages-artifact@v5
        with:
          path: _build/html

  # Only this job may write, and it runs none of the book's code.
  deploy:
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v5

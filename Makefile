PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin

# The environment grows in three steps, and requirements.txt pins each of them.
READY = $(VENV)/installed
CHECKS = $(VENV)/installed-checks
FULL = $(VENV)/installed-full
INSTALL = $(BIN)/python -m pip install -q -c requirements.txt

# -E re-executes every page, since Sphinx cannot see a change in src.
# -W makes every warning fail the build.
SPHINX = $(BIN)/python -m sphinx -c . -E -W $(SPHINXOPTS)

# A file's tests stay on one worker, so that they can share a build or an install.
PYTEST = $(BIN)/python -m pytest -n auto --maxprocesses 4 --dist loadfile

PACKAGE_TESTS = src tests/test_layout.py $(addprefix tests/,inputs information geometry logistic release)

BIOME = 2.6.12

PAGE_NAME = $(basename $(notdir $(PAGE)))
PREVIEW = _build/page/$(PAGE_NAME)/html

# One thread per process: pages run side by side, and sums repeat to the last bit.
export OMP_NUM_THREADS = 1
export OPENBLAS_NUM_THREADS = 1
export MKL_NUM_THREADS = 1
export VECLIB_MAXIMUM_THREADS = 1

.PHONY: help html page serve pdf lint lint-js test-package test test-all bench lock clean

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / {printf "make %-13s %s\n", $$1, $$2}' Makefile

html: $(READY) ## Run every page and write the site to _build/html
	rm -rf _build/html
	$(SPHINX) -j auto -d _build/doctrees book _build/html

page: $(READY) ## Run one page and write a preview of it: make page PAGE=log-loss
	$(if $(PAGE),,$(error Name the page, as in: make page PAGE=log-loss))
	$(SPHINX) -q -D preview=$(PAGE) book $(PREVIEW)
	@echo "Open file://$$(find "$(CURDIR)/$(PREVIEW)" -name $(PAGE_NAME).html -not -path '*/_modules/*')"

serve: html ## Build the site and serve it at http://localhost:8000 (or PORT=...)
	$(BIN)/python -m http.server --bind 127.0.0.1 --directory _build/html $(or $(PORT),8000)

pdf: $(READY) ## Run every page and write _build/from-bits-to-margins.pdf (needs TeX)
	@command -v latexmk >/dev/null && command -v xelatex >/dev/null || { \
		echo "make pdf needs XeLaTeX and latexmk. Install TeX Live or MacTeX. On Debian or Ubuntu:"; \
		echo "  apt-get install latexmk texlive-xetex texlive-latex-extra texlive-fonts-recommended fonts-freefont-otf"; \
		exit 1; }
	rm -rf _build/latex
	$(SPHINX) -j auto -b latex -d _build/latex/doctrees book _build/latex
	cd _build/latex && latexmk -quiet -xelatex -halt-on-error book.tex
	@! grep 'There were undefined references' _build/latex/book.log
	cp _build/latex/book.pdf _build/from-bits-to-margins.pdf

lint: $(CHECKS) ## Run ruff, on the pages' cells too, and mypy
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/python -m tests.chapters.lint
	$(BIN)/mypy

lint-js: ## Run Biome on the JavaScript (needs npm); FIX=--write also formats it
	npx --yes @biomejs/biome@$(BIOME) check --error-on-warnings $(FIX)

test-package: $(CHECKS) ## Run the package's own tests, with no build
	$(PYTEST) -m "not full" $(PACKAGE_TESTS)

test: lint html ## Run ruff, mypy, one build, and the tests that need only Python
	$(PYTEST) -m "not full" --ignore tests/site/browser --ignore tests/benchmarks

test-all: $(FULL) test lint-js ## Also check the JavaScript, the browser, the PDF, installs, pasted code and PyTorch
	$(PYTEST) -m full

bench: $(FULL) ## Measure accuracy, time and memory, and update the appendix's tables
	$(BIN)/python -m tests.benchmarks

lock: ## Pin the dependencies of pyproject.toml in requirements.txt (needs uv)
	uv pip compile pyproject.toml --extra book --group site --group checks --group full \
		--universal --python-version 3.11 --fork-strategy fewest --prerelease disallow \
		--no-annotate --custom-compile-command "make lock" -q -o requirements.txt

clean: ## Remove everything that was built, but keep the environment
	rm -rf _build

$(READY): requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit("Python 3.11 or later is needed: make PYTHON=python3.11 ..." if sys.version_info < (3, 11) else 0)'
	$(PYTHON) -m venv $(VENV)
	$(INSTALL) pip
	$(INSTALL) --group site
	$(INSTALL) --no-build-isolation -e '.[book]'
	touch $@

$(CHECKS): $(READY)
	$(INSTALL) --group checks
	touch $@

$(FULL): $(CHECKS)
	$(INSTALL) --group full
	touch $@

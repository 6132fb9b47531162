"""The core's tests and the book's code pass on the oldest versions that we declare."""

import tomllib

import pytest

from tests.checkout import PAGES, ROOT, new_environment, output
from tests.site.cells import cells
from tests.site.slow.pasting import paste

pytestmark = pytest.mark.full
SETTINGS = tomllib.loads((ROOT / "pyproject.toml").read_text())
PROJECT = SETTINGS["project"]
DECLARED = [*PROJECT["dependencies"], *PROJECT["optional-dependencies"]["book"]]
PEERS = ["firthmodels", "hypothesis", "patsy", "polars", "pyarrow", "statsmodels"]
CORE = ["geometry", "information", "inputs", "logistic", "release", "test_tables.py"]


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    assert all(">=" in requirement for requirement in DECLARED)
    oldest = [requirement.replace(">=", "==") for requirement in DECLARED]
    python = new_environment(directory := tmp_path_factory.mktemp("oldest"))
    install = "-m", "pip", "install", "-q", "--no-compile", "--only-binary", ":all:"
    output(python, *install, *oldest, *PEERS, "pytest", cwd=directory)
    output(python, "-m", "pip", "install", "-q", "--no-deps", "-e", ROOT, cwd=directory)
    return python


def test_the_core(python):
    paths = [f"tests/{part}" for part in CORE]
    options = "-q", "-m", "not full", "-p", "no:cacheprovider"
    assert " passed" in output(python, "-m", "pytest", *options, *paths, cwd=ROOT)


def test_every_cell_of_the_book(python, site, tmp_path):
    pages = {name: "\n\n".join(cells(name)) for name in PAGES if cells(name)}
    results = paste(python, tmp_path, list(pages.values()))
    errors = {name: error for name, (_, error) in zip(pages, results, strict=True)}
    assert errors == dict.fromkeys(pages)

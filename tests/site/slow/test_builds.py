"""The whole book, built again: elsewhere, on the newest Python, and as a PDF."""

import os
import re
from importlib.metadata import version

import nbformat
import pytest

from tests.checkout import (
    CHAPTERS,
    ROOT,
    copy_checkout,
    make,
    output,
    plant_error,
    program,
    run,
)
from tests.site.cells import parsed

pytestmark = pytest.mark.full
NEWEST_PYTHON = "python3.14"
URL, REPOSITORY = "https://example.org/book/", "https://example.org/ours/book"


@pytest.fixture
def copy(tmp_path):
    return copy_checkout(tmp_path / "copy")


def test_a_second_build_elsewhere_is_identical(copy, site):
    result = make(copy, "html")
    assert result.returncode == 0, result.stdout[-5000:]
    assert output("diff", "-rq", site, "_build/html", cwd=copy) == ""


def test_a_real_chapter_notices_an_error_of_one_percent(copy):
    plant_error(copy)
    result = make(copy, "page", "PAGE=which-model-fits")
    assert result.returncode != 0 and "AssertionError" in result.stdout


def test_a_published_build_on_the_newest_python(copy):
    command = "make", "html", f"PYTHON={program(NEWEST_PYTHON)}", "VENV=.venv"
    settings = {"BOOK_URL": URL, "BOOK_REPOSITORY": REPOSITORY, "BOOK_PYODIDE": "../py"}
    (copy / "whole.pdf").write_text("%PDF")
    result = run(*command, cwd=copy, BOOK_PDF="whole.pdf", **settings)
    assert result.returncode == 0, result.stdout[-5000:]

    assert not {"pytest", "mypy", "ruff"} & set(os.listdir(copy / ".venv/bin"))
    assert int(output("du", "-sm", ".venv", cwd=copy).split()[0]) < 900

    site, name = copy / "_build/html", CHAPTERS[0]
    install = f'pip install "entroplane[book] @ git+{REPOSITORY}"'
    assert install in parsed("appendix/install", site).text
    assert URL in parsed("appendix/install", site).find(id="cite-the-book").text
    assert parsed(name, site).find(rel="canonical")["href"] == f"{URL}{name}.html"
    assert parsed(name, site).find(property="og:image")["content"].startswith(URL)
    assert '"pyodide": "../py/"' in (site / "_static/run/settings.json").read_text()
    assert (site / parsed("index", site).find("a", string="one PDF")["href"]).exists()
    assert f"<loc>{URL}{name}.html</loc>" in (site / "sitemap.xml").read_text()
    assert not [*site.rglob("*.svg.js"), *site.rglob("*.ipynb.js")]
    notebook = nbformat.read(site / f"{name}.ipynb", as_version=4)
    assert install in notebook.cells[1].source
    assert any(f"]({URL}" in cell.source for cell in notebook.cells)


def test_pdf_is_whole(copy, site):
    program("xelatex")
    pdftotext = program("pdftotext")
    result = make(copy, "pdf")
    assert result.returncode == 0, result.stdout[-5000:]
    text = output(pdftotext, "_build/from-bits-to-margins.pdf", "-", cwd=copy)
    figures = len(list(site.glob("_images/*-light.svg")))
    assert len(set(re.findall(r"Fig\. ([\w.]*\d):", text))) == figures > 50
    first_page = " ".join(text.partition("\f")[0].split())
    assert f"linear separability Version {version('entroplane')}" in first_page
    assert "??" not in text and "Many features" in text
    assert "Log loss on three birds" in text and "1.1 Surprise\n" not in text
    assert len(re.findall(r"\d+\.\d+ Solutions\n", text)) == len(CHAPTERS)
    log = (copy / "_build/latex/book.log").read_text(errors="replace")
    assert "Missing character" not in log and "undefined references" not in log


def test_the_workflows_are_valid():
    workflows = sorted((ROOT / ".github/workflows").iterdir())
    assert output(program("actionlint"), *workflows, cwd=ROOT) == ""

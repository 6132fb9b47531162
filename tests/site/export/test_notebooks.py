"""The notebooks that readers download."""

import re

import matplotlib
import nbformat
import pytest

from tests.checkout import CHAPTERS, RECIPES
from tests.site.cells import cells, parsed

SHOWN = "recipes/other-libraries", "recipes/train", "recipes/from-a-model"
RUNNABLE = [page for page in RECIPES if page not in SHOWN]


@pytest.mark.parametrize(
    "name",
    [
        *CHAPTERS,
        "answers/cross-entropy",
        "tour",
        "troubleshooting",
        "recipes",
        *RUNNABLE,
    ],
)
def test_the_notebook_is_clean_and_holds_those_same_cells(site, name):
    notebook = nbformat.read(site / f"{name}.ipynb", as_version=4)
    nbformat.validate(notebook)
    assert [c.source for c in notebook.cells if c.cell_type == "code"] == cells(name)
    assert "pip install" in notebook.cells[1].source
    assert "without outputs" in notebook.cells[1].source
    assert f'href="{name.split("/")[-1]}.ipynb"' in (site / f"{name}.html").read_text()
    prose = "\n".join(c.source for c in notebook.cells if c.cell_type == "markdown")
    assert not re.search(r"\{[\w:]+\}`|```\{|:::|\]\(#|\)=\n", prose)
    if name in CHAPTERS:
        sources = [cell.source for cell in notebook.cells]
        after = notebook.cells[sources.index("## Solutions") :]
        code = [cell.source for cell in after if cell.cell_type == "code"]
        assert code == cells(name, ":is(details.solution, .tag_answer)")


@pytest.mark.parametrize("name", CHAPTERS)
def test_the_notebook_for_students_runs_and_holds_only_what_it_needs(site, name):
    matplotlib.use("agg")
    notebook = nbformat.read(site / f"{name}-exercises.ipynb", as_version=4)
    nbformat.validate(notebook)
    marked = [cell for cell in notebook.cells if "nbgrader" in cell.metadata]
    checks = [cell for cell in marked if cell.metadata.nbgrader.grade]
    answers = [cell.source for cell in marked if cell not in checks]
    assert answers == cells(name, ".tag_answer")
    in_words = [cell for cell in notebook.cells if cell.source == "*Your answer:*"]
    assert len(answers) + len(in_words) == len(parsed(name).select(".exercise"))
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    withheld = cells(name, ":is(details.solution, details.code)")
    assert not {cell.source for cell in code} & set(withheld)
    names = {}
    for cell in code:
        with (
            pytest.raises(AssertionError) if cell in checks else matplotlib.rc_context()
        ):
            exec(cell.source, names)
    assert parsed("appendix/teaching").find(href=f"../{name}-exercises.ipynb")


def prose_cells(site, name):
    notebook = nbformat.read(site / f"{name}.ipynb", as_version=4)
    return [cell.source for cell in notebook.cells if cell.cell_type == "markdown"]


def test_no_formula_holds_the_mark_of_a_quotation(site):
    formulas = [
        formula
        for name in CHAPTERS
        for cell in prose_cells(site, name)
        if cell.startswith(">")
        for _, formula in re.findall(r"(?s)(?<!\\)(\$\$?)(.+?)\1", cell)
    ]
    assert len(formulas) > 100
    assert [formula for formula in formulas if "\n>" in formula] == []


@pytest.mark.parametrize("name", CHAPTERS)
def test_the_notebook_lists_what_it_cites_before_the_solutions(site, name):
    links = parsed(name).select("article a[href*='bibliography.html#']")
    sources = prose_cells(site, name)
    heading, _, *entries = sources[sources.index("## Solutions") - 1].splitlines()
    assert heading == "## References"
    assert len(entries) == len({link["href"] for link in links}) > 0

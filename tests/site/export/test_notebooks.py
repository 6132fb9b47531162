"""The notebooks that readers download."""

import re

import nbformat
import pytest

from tests.checkout import CHAPTERS, RECIPES
from tests.site.cells import cells, parsed

RUNNABLE = [page for page in RECIPES if page != "recipes/other-libraries"]


@pytest.mark.parametrize(
    "name", [*CHAPTERS, "tour", "troubleshooting", "recipes", *RUNNABLE]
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
        assert code == cells(name, "details.solution")


@pytest.mark.parametrize("name", CHAPTERS)
def test_the_notebook_for_students_has_an_empty_cell_for_each_solution(site, name):
    student, whole = (
        [cell.source for cell in nbformat.read(site / path, as_version=4).cells]
        for path in (f"{name}-exercises.ipynb", f"{name}.ipynb")
    )
    assert student.count("# Your answer") == len(parsed(name).select(".exercise"))
    rest = [source for source in student if source != "# Your answer"]
    assert rest == whole[: whole.index("## Solutions")]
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

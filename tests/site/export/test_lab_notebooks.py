"""The labs' notebooks, and their marking with the teachers' own commands."""

import csv
import os
import shlex
import sysconfig

import nbformat
import pytest

from tests.checkout import LABS, output
from tests.labs.steps import altered, finale, run, steps
from tests.site.cells import parsed


def notebook_of(site, lab, **answers):
    """A lab's notebook, with these answers in place of their steps' starting code."""
    notebook = nbformat.read(site / f"labs/{lab}.ipynb", as_version=4)
    typed = {steps(lab)[name].start.strip(): code for name, code in answers.items()}
    for cell in notebook.cells:
        if cell.source in typed:
            cell.source = typed[cell.source]
    return notebook


def solutions(lab):
    return {name: step.solution for name, step in steps(lab).items()}


@pytest.mark.parametrize("lab", [page.removeprefix("labs/") for page in LABS])
def test_a_notebook_has_each_step_and_its_check_and_no_solution(site, lab):
    notebook = notebook_of(site, lab)
    nbformat.validate(notebook)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    pairs = [text for step in steps(lab).values() for text in (step.start, step.check)]
    assert [cell.source for cell in code] == [t.strip() for t in pairs + finale(lab)]
    points = [cell.metadata.nbgrader.get("points") for cell in code[: len(pairs)]]
    assert points == [None, 1] * len(steps(lab))
    prose = "\n".join(cell.source for cell in notebook.cells if cell not in code)
    for solution in parsed(f"labs/{lab}").select("details.solution"):
        assert solution.p.text[:30] not in prose

    names, solved = {}, notebook_of(site, lab, **solutions(lab)).cells
    printed = "".join(run(c.source, names) for c in solved if c.cell_type == "code")
    assert printed.count("Correct.") == len(steps(lab))


def test_the_contents_the_landing_page_and_the_plan_list_each_lab(site):
    for page, place in [
        ("index", ".bd-sidenav"),
        ("index", ".chapter-lines"),
        ("appendix/teaching", "#a-term table"),
    ]:
        links = parsed(page).select(f"{place} a[href*='labs/']")
        assert len(links) == len(LABS) == 4, place


@pytest.mark.full
def test_nbgrader_marks_a_right_and_a_wrong_submission(site, tmp_path):
    slip = altered("losses", "gradient", " / len(labels)", "")
    wrong = notebook_of(site, "losses", **solutions("losses") | {"gradient": slip})
    for cell in wrong.cells:  # An edited check is put back.
        cell.source = cell.source.replace('check("gradient", gradient)', "pass")
    books = {
        "source": notebook_of(site, "losses"),
        "ada": notebook_of(site, "losses", **solutions("losses")),
        "ben": wrong,
    }
    layout, commands = parsed("appendix/teaching").select("#marking-labs pre")
    for place, notebook in zip(layout.text.split(), books.values(), strict=True):
        (tmp_path / place).parent.mkdir(parents=True)
        nbformat.write(notebook, tmp_path / place)
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    for command in commands.text.strip().splitlines():
        output(*shlex.split(command), cwd=tmp_path, PATH=path)

    rows = csv.DictReader((tmp_path / "grades.csv").read_text().splitlines())
    marks = {row["student_id"]: (row["score"], row["max_score"]) for row in rows}
    assert marks == {"ada": ("6.0", "6.0"), "ben": ("5.0", "6.0")}
    feedback = (tmp_path / "feedback/ben/losses/losses.html").read_text("utf-8")
    assert "Not yet. That is the gradient of the sum." in feedback
    released = (tmp_path / "release/losses/losses.ipynb").read_text("utf-8")
    assert "def log_softmax(logits):" in released

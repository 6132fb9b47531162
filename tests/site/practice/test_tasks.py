"""Each chapter's questions and exercises, and the cells that a reader is to finish."""

import json
import re

import matplotlib
import pytest

from tests.checkout import CHAPTERS, LABS
from tests.site.cells import PYTHON, facts, own_code, parsed

pytestmark = pytest.mark.usefixtures("site")
LEVELS = ["easy", "medium", "hard"]


@pytest.mark.parametrize("name", CHAPTERS)
def test_the_main_line_has_two_or_three_questions(name):
    page = parsed(name)
    assert len(page.select(".question")) in (2, 3)
    assert not page.select(":is(.skippable, #exercises) .question")


@pytest.mark.parametrize("name", CHAPTERS)
def test_exercises_go_from_easy_to_hard(name):
    titles = [title.text for title in parsed(name).select(".exercise > :first-of-type")]
    levels = re.findall(r"(?m)^Exercise \d+ \((\w+)\)", "\n".join(titles))
    assert len(levels) == len(parsed(name).select(".exercise"))
    assert levels == sorted(levels, key=LEVELS.index)
    assert (levels[0], levels[-1]) == ("easy", "hard")


@pytest.mark.parametrize("name", [*CHAPTERS, *LABS])
def test_each_exercise_has_a_hint_and_a_check_or_the_points_of_a_proof(name):
    for exercise in parsed(name).select(".exercise"):
        solution = exercise.find_next_sibling("details", class_="solution")
        assert "hint" in solution.find_previous_sibling()["class"], exercise.p.text
        code = exercise.find_next_sibling().select_one(".cell_input pre")
        is_checked = exercise.select(".ask") or (code and "check" in facts(code))
        assert is_checked or solution.p.text.startswith("A full answer"), (
            exercise.p.text
        )


@pytest.mark.parametrize("name", CHAPTERS)
def test_a_sheet_points_at_nothing_that_it_does_not_show(name):
    assert parsed(name).select(".exercise a[href^='#']") == []


@pytest.mark.parametrize("name", [*CHAPTERS, *LABS])
def test_an_answer_cell_runs_as_it_stands_and_does_not_pass(runner, name):
    """The build has shown that each solution passes."""
    matplotlib.use("agg")
    earlier = []
    for pre in parsed(name).select(PYTHON):
        known, code = facts(pre), own_code(pre)
        block = {"kind": known["kind"], "code": code, "original": code}
        if known["kind"] == "answer":
            told = {}
            job = {"block": block, "earlier": earlier, "check": known.get("check")}
            with matplotlib.rc_context():
                runner.run(json.dumps(job), told.__setitem__, lambda module: False)
            assert "error" not in told, told["error"]
            assert "check" not in known or told["verdict"].startswith("Not yet. ")
        is_exercise = known["kind"] == "answer" or "solves" in known
        if known["kind"] in ("cell", "answer") and (name in LABS or not is_exercise):
            earlier.append(block)

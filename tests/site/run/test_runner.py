"""The Python that runs a block in the browser, tried here without one."""

import base64
import json
import zipfile

import matplotlib
import pytest

from tests.checkout import PAGES, ROOT
from tests.site.cells import PYTHON, copies, facts, own_code, parsed
from tests.site.outputs import agree


def cell(code, original=None):
    return {"kind": "cell", "code": code, "original": original or code}


def run(runner, code, *earlier):
    told = []
    job = json.dumps({"block": cell(code), "earlier": earlier})
    missing = runner.run(job, lambda *said: told.append(said), "absent".__eq__)
    assert told.pop(0)[0] == "running"
    return missing, told


@pytest.mark.parametrize("name", PAGES)
def test_a_run_takes_the_same_earlier_code_as_a_copy(runner, name):
    earlier = []
    for pre, copy in zip(parsed(name).select(PYTHON), copies(name), strict=True):
        if copy.kind == "folded":
            continue
        needed = runner.needed(cell(own_code(pre)), earlier)
        steps = [s if isinstance(s, str) else earlier[s]["code"] for s in needed]
        steps.append(own_code(pre))
        style = {runner.PLOTS, runner.STYLE}
        lines = "\n".join(steps).splitlines(), copy.code.splitlines()
        ran, copied = ([x for x in each if x and x not in style] for each in lines)
        assert ran == copied
        earlier += [cell(own_code(pre))] * (facts(pre)["kind"] != "shown")


def test_a_broken_earlier_block_matters_only_if_it_is_needed(runner):
    broken = cell("x = = 1", original="x = 1")
    assert run(runner, "2", broken)[1][0] == ("text", "2")
    (kind, text), blame = run(runner, "x", cell("y = 1"), broken)[1]
    assert kind == "error" and "earlier block" in text and "SyntaxError" in text
    assert blame == ("blame", "1")


def test_a_missing_library_is_asked_for_even_if_another_error_wraps_it(runner):
    assert run(runner, "import absent.part") == ("absent", [])
    wrapped = "try: import absent\nexcept ImportError: raise RuntimeError('no')"
    assert run(runner, wrapped) == ("absent", [])
    missing, ((kind, text),) = run(runner, "import unheard_of")
    assert (missing, kind) == (None, "error") and "unheard_of" in text


def test_only_the_blocks_own_figures_are_sent(runner):
    matplotlib.use("agg")
    earlier = cell("import matplotlib.pyplot as plt\nx = plt.figure()")
    with matplotlib.rc_context():
        _, told = run(runner, "x\nplt.plot([1, 2])\nplt.show()", earlier)
    ((kind, picture),) = told
    assert kind == "figure" and base64.b64decode(picture).startswith(b"\x89PNG")


def test_the_site_holds_this_checkouts_package(site):
    settings = json.loads((site / "_static/run/settings.json").read_text())
    assert f"/v{settings['version']}/" in settings["pyodide"]
    assert {"pandas", "scipy"} < set(settings["requires"]["formulaic"])
    with zipfile.ZipFile(
        site / "_static/run" / settings["wheels"]["entroplane"]
    ) as ours:
        for path in (ROOT / "src").rglob("*.py"):
            assert ours.read(str(path.relative_to(ROOT / "src"))) == path.read_bytes()


@pytest.mark.parametrize(
    ("said", "same"),
    [
        ("loss  0.124 in 3", True),
        ("loss 0.125 in 3", False),
        ("loss 0.123 in 4", False),
        ("gain 0.123 in 3", False),
        ("loss 0.123", False),
    ],
)
def test_outputs_may_differ_only_in_their_last_digit(said, same):
    assert agree(said, "loss 0.123 in 3\n") == same

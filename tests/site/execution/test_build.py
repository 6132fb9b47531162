"""Small books, built for the test: what must stop a build does stop it."""

import re
import shutil
import zlib
from pathlib import Path

import pytest

from tests.checkout import ROOT, copy_checkout, make, output, plant_error, run
from tests.site.cells import copies, parsed, printed

HEAD = """---
file_format: mystnb
kernelspec: {name: python3, display_name: Python 3}
---
# A page

"""
PLOT = """import matplotlib.pyplot as plt
from entroplane.teaching import plots
plots.use_style()
plt.plot([0, 1], color=%s)
plt.show()"""
ALT, FIGURE = "image: {alt: A line.}", "figure: {name: fig-line, caption: It rises.}"
SKIP = ":::{skippable} proof\n:::\n"


def cell(code):
    return f"```{{code-cell}}\n{code}\n```\n"


def folded(code):
    return cell(f":tags: [hide-input]\n{code}")


def figure(*metadata, colour="plots.BLUE"):
    head = f"tags: [hide-input]\nmystnb: {{{', '.join(metadata)}}}"
    return cell(f"---\n{head}\n---\n{PLOT % colour}")


def derivation(step):
    return folded(
        "from entroplane.teaching.algebra import Algebra\n"
        f"Algebra(real='x').derive('(x + 1)**2', ('= {step}', 'multiply out'))"
    )


def question(*items, words="Because."):
    listed = "".join(f"- {item}\n" for item in items)
    return f":::{{question}} Why\nWhy?\n\n{listed}\n{words}\n:::\n\n"


def exercise(title, start, solution, check=None, option=""):
    answer, checked = ":tags: [answer]\n", ":tags: [check]\n"
    return (
        f":::{{exercise}} {title}\nTry.\n:::\n{cell(answer + start)}"
        f":::{{solution}}\n{option}:::\n{cell(solution)}"
    ) + (cell(checked + check) if check else "")


FAULTS = {
    "cell error": (cell("1 / 0"), "ZeroDivisionError"),
    "warning": (cell("import numpy as np\nx = np.log(0)"), "divide by zero"),
    "false claim": (cell("assert 1 > 2, 'one is larger'"), "one is larger"),
    "wrong step": (derivation("x**2 + 1"), "step 1 of the derivation (multiply out)"),
    "bad formula": (r"$\frac{1}{2$", "malformed formula"),
    "unknown command": (r"$$\lgo p$$", "malformed formula"),
    "open formula": ("The $x is lost.", "never closed"),
    "broken link": ("[There](#nowhere)", "nowhere"),
    "broken citation": ("{cite:t}`nobody1999`", "nobody1999"),
    "unknown name": ("Call `ep.nothing(p)`.", "entroplane.nothing"),
    "broken number": ("{eval}`unknown:.2f`", "unknown"),
    "no alt text": (figure(FIGURE), "no alt text"),
    "no caption": (figure(ALT), "needs a name and a caption"),
    "stray colour": (
        figure(ALT, FIGURE.replace("line", "red"), colour="'red'"),
        "#ff0000",
    ),
    "no solution": (":::{exercise} Try\nThis.\n:::", "exactly one solution"),
    "typed chapter": ("See Chapter 3.", "typed in 'Chapter 3'"),
    "typed in a list": ("Chapters {chapter-number}`last` and 3.", "… and 3"),
    "typed in a link": ("See [2](#last).", "typed in '2'"),
    "unknown chapter": ("{chapter}`absent`", "holds the label 'absent'"),
    "folded name": (folded("size = 1") + cell("size"), "'size', which a folded"),
    "folded import": (folded("import math") + cell("math.pi"), "'math', which a fold"),
    "skipped name": (
        f"## Aside\n{SKIP}{cell('size = 1')}## Onward\n{cell('size')}",
        "'size', which comes from a section that is safe to skip",
    ),
    "late mark": (f"## Aside\nText.\n\n{SKIP}", "belongs under a heading"),
    "no list": (":::{question} Why\nWhy?\n:::", "then a list of answers"),
    "no answer": (question("`1 + 1`", words=""), "needs an answer in words"),
    "typed answer": (question("`0.693`"), "must be computed"),
    "same slip": (question("`1 + 1`", "`2.0001` No."), "too close to tell apart"),
    "silent slip": (question("`1 + 1`", "`3`"), "needs a reply"),
    "two right": (question("`1 + 1 > 0` A", "`1 + 1 > 1` B"), "exactly one choice"),
    "same title": (question("`1 + 1`") * 2, "already has the title"),
    "lone check": (":::{check}\nSo?\n\n- `1 + 1`\n:::", "belongs to an exercise"),
    "failed check": (exercise("A", "x = 0", "x = 1", "assert x == 2, 'no 2'"), "no 2"),
    "check of ours": (
        exercise("A", "x = 0", "y = 1", "assert y"),
        "'y', which no block",
    ),
    "overwritten": (
        cell("a = 1")
        + exercise("A", "x = 0", "a = 2")
        + exercise("B", "x = a", "pass"),
        "'a', which an earlier exercise binds",
    ),
    "short path": (
        "**You will need** {chapter}`warning`.\n\n"
        ":::{reading-path}\n[](#short-path), [](#warning)\n:::",
        "reaches short-path without warning",
    ),
    "empty path": (":::{reading-path}\nRead on.\n:::", "needs links"),
    "unbound name": ("```python\nprint(lost)\n```", "'lost', which no block"),
}


SOUND = "\n".join(
    [
        cell(
            "import entroplane as ep\nbits = ep.cross_entropy([1, 0], [.5, .5], base=2)"
        ),
        folded("assert bits == 1"),
        figure(ALT, FIGURE),
        derivation("x**2 + 2*x + 1"),
        folded("print('\"</p>')"),
        cell("print(bits)"),
        "{eval}`-bits / 4e7:.1e` {eval}`'<b>'` and $a$, $b$, $c$, end.\n",
        "{chapter}`last`, {chapter-number}`sound`, [a link](#last) and ch. 4.\n",
        f"## Aside\n{SKIP}\n## Onward\n",
        question("`bits / 2`", "`bits` That is <b>twice</b>."),
        exercise("Secret", "x = 0", "x = 'okapi'\nprint(x)", option=":private:\n"),
        "```{index} okapi\n```\nA okapi.\n",
        figure(ALT, FIGURE.replace("line", "okapi")),
    ]
)


CRASH = """
def crash(app, name, source):
    while name == "b" and not os.path.exists(%r):
        pass
    1 / (name != "b")

def setup(app, setup=setup):
    setup(app)
    app.connect("source-read", crash)
"""


def small_book(directory, pages):
    """A copy of the checkout whose chapters are these pages, and then `last`."""
    copy = copy_checkout(directory / "copy")
    for page in (copy / "book").rglob("*.md"):
        page.unlink()
    contents = "\n".join([":numbered: 1", "", *pages, "last"])
    (copy / "book/index.md").write_text(
        f"# A book\n\n```{{toctree}}\n{contents}\n```\n"
    )
    (copy / "book/last.md").write_text("(last)=\n# The end\n")
    for name, text in pages.items():
        head = HEAD.replace("# A page", f"({name})=\n# A page")
        (copy / f"book/{name}.md").write_text(head + text)
    return copy


@pytest.fixture(scope="module")
def complaints(tmp_path_factory):
    """The warnings of one build with a page for each fault. Each is fatal."""
    pages = {name.replace(" ", "-"): text for name, (text, _) in FAULTS.items()}
    result = make(small_book(tmp_path_factory.mktemp("faults"), pages), "html")
    assert result.returncode != 0 and "warnings treated as errors" in result.stdout
    start = r"(?m)^\S*/([\w-]+)\.md(?::\d*)*:? (?:WARNING|ERROR): "
    _, *parts = re.split(start, result.stdout)
    return list(zip(parts[::2], parts[1::2], strict=True))


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_stops_the_build_and_is_named(complaints, fault):
    said = [text for page, text in complaints if page == fault.replace(" ", "-")]
    assert FAULTS[fault][1] in "".join(said), complaints


def test_a_sound_page_builds_until_the_source_changes(tmp_path):
    copy = small_book(tmp_path, {"sound": SOUND})
    result = make(copy, "html")
    assert result.returncode == 0, result.stdout
    page = parsed("sound", copy / "_build/html")
    assert "−2.5\xa0×\xa010⁻⁸ <b> and \\(a\\), \\(b\\), \\(c\\), end" in page.text
    assert "fig-line-light.svg" in str(page) and "fig-line-dark.svg" in str(page)
    assert "Chapter 2, 1, a link and ch. 4." in page.text
    assert page.find("a", string="Chapter 2")["href"] == "last.html#last"
    assert [fold.text for fold in page.select("details.code summary")] == [
        "A check",
        "The figure's code",
        "The derivation's code",
        "The code for this result",
    ]
    first, *_, last, _ = copies("sound", copy / "_build/html")
    assert last.code == f"{first.code}\n\nprint(bits)"
    assert "safe to skip" in page.select_one("section.skippable > .skip-mark").text
    assert page.select_one(".skip-mark a")["href"] == "#onward"
    assert page.select_one(".question details.answer p").text == "Because."
    assert '"values": ["0.5", "1.0"]' in page.select_one(".ask")["data-facts"]
    assert "Exercise 1. Secret" in page.text
    assert run("grep", "-rlw", "okapi", "_build/html", cwd=copy).stdout == ""
    inventory = (copy / "_build/html/objects.inv").read_bytes().split(b"\n", 4)[-1]
    assert (
        b"fig-line" in (labels := zlib.decompress(inventory)) and b"okapi" not in labels
    )
    assert not list(copy.glob("_build/html/**/*okapi*"))

    plant_error(copy)
    result = make(copy, "html")
    assert result.returncode != 0 and "AssertionError" in result.stdout


def test_a_preview_checks_its_links(tmp_path):
    sound = "{chapter}`last`, [it](#last) and {py:func}`entroplane.entropy`."
    broken = "[It](#nowhere), {numref}`fig-none` and {py:func}`entroplane.nothing`."
    copy = small_book(tmp_path, {"sound": sound, "broken": broken})
    result = make(copy, "page", "PAGE=sound")
    assert result.returncode == 0, result.stdout
    (path,) = re.findall(r"(?m)^Open file://(.*)", result.stdout)
    assert "Chapter 3" in Path(path).read_text()

    result = make(copy, "page", "PAGE=broken")
    assert result.returncode != 0 and "Open file" not in result.stdout
    for target in "nowhere", "fig-none", "entroplane.nothing":
        assert re.search(f"WARNING.*{target}", result.stdout), result.stdout

    result = make(copy, "page", "PAGE=absent")
    assert result.returncode != 0 and "broken, index, last, sound" in result.stdout


def test_kernels_can_start_afresh_as_they_do_on_macos(tmp_path):
    copy = small_book(
        tmp_path, {"a": cell("import sys\nprint('sympy' in sys.modules)")}
    )
    with (copy / "conf.py").open("a") as settings:
        settings.write("from _ext.execution import kernels\n")
        settings.write("kernels.ForkedKernel.start = 'spawn'\n")
    result = make(copy, "html")
    assert result.returncode == 0, result.stdout
    assert printed(parsed("a", copy / "_build/html")) == "False\n"


def test_a_crash_leaves_no_kernel_running(tmp_path):
    # The second page crashes its worker while the first is in its kernel for good.
    waits = cell(
        f"import time\nopen({str(tmp_path / 'begun')!r}, 'w')\ntime.sleep(9999)"
    )
    copy = small_book(tmp_path, {"a": waits, "b": ""})
    with (copy / "conf.py").open("a") as settings:
        settings.write(CRASH % str(tmp_path / "begun"))
    result = make(copy, "html", "SPHINXOPTS=-j 2")  # It returns when all have ended.
    assert result.returncode != 0 and "division by zero" in result.stdout


def test_a_patch_fails_if_its_target_has_gone(tmp_path):
    copy = small_book(tmp_path, {})
    with (copy / "conf.py").open("a") as settings:
        settings.write("import sphinx.builders\ndel sphinx.builders.make_chunks\n")
    result = make(copy, "html")
    assert result.returncode != 0
    assert "replaces sphinx.builders.make_chunks, which has gone" in result.stdout


def test_help_lists_every_target():
    targets = re.search(r"\.PHONY: (.*)", (ROOT / "Makefile").read_text())[1].split()
    assert re.findall(r"(?m)^make (\S+)", output("make", "help", cwd=ROOT)) == targets


def test_pdf_says_what_to_install(tmp_path):
    command = shutil.which("make"), "-f", ROOT / "Makefile", "pdf", "READY=ready"
    result = run(*command, "-o", "ready", cwd=tmp_path, PATH=str(tmp_path))
    assert result.returncode != 0 and "texlive-xetex" in result.stdout

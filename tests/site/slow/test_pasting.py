"""What a copy button gives runs alone, and prints what the page shows."""

import sys

import pytest

from tests.checkout import CHAPTERS, PAGES, copy_checkout, new_environment, output, pip
from tests.site.cells import Copy, cells, copies, parsed, printed
from tests.site.slow.pasting import paste

pytestmark = pytest.mark.full
QUIETLY = "with __import__('contextlib').redirect_stdout(None):\n    exec({!r})"


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    """An environment with nothing but the one install that the book names."""
    directory = tmp_path_factory.mktemp("reader")
    python = new_environment(directory)
    pip(python, "install", "--no-compile", f"{copy_checkout(directory / 'copy')}[book]")
    return python


def test_no_script_sees_another(python, tmp_path):
    scripts = "x = [1]\nx.append(2)", "x = [1]\nprint(x)", "x", "np", "x = [1]"
    said, errors = zip(*paste(python, tmp_path, scripts), strict=True)
    assert said == ("", "[1]\n", "", "", "")
    assert ["NameError" in (error or "") for error in errors] == [0, 0, 1, 1, 0]


def scripts(name):
    """Each copy that the build ran, and then all of the page's cells together."""
    blocks = [copy for copy in copies(name) if copy.is_run]
    answers = cells(name, ".tag_answer")  # The page does not show what they print.
    script = [QUIETLY.format(code) if code in answers else code for code in cells(name)]
    whole = Copy("\n\n".join(script), printed(parsed(name)), "cell")
    assert whole.prints or name not in CHAPTERS
    return [*blocks, whole] if blocks else []


@pytest.fixture(scope="module")
def pasted(site, python, tmp_path_factory):
    """Each script's result. One run spares each page the slow imports."""
    codes = [copy.code for name in PAGES for copy in scripts(name)]
    results = paste(python, tmp_path_factory.mktemp("pasted"), codes)
    return dict(zip(codes, results, strict=True))


@pytest.mark.parametrize("name", PAGES)
def test_each_copy_runs_alone_and_so_do_all_the_cells(pasted, tmp_path, name):
    for copy in scripts(name):
        said, error = pasted[copy.code]
        assert error is None, f"{copy.code}\n\n{error}"
        expected = copy.prints.split()
        assert said.split()[-len(expected) :] == expected or not expected, copy.code

    # These are only shown, as they need PyTorch or a file of the reader's own.
    (tmp_path / "my-file.txt").write_text("Some text of the reader's own.\n" * 100)
    for copy in copies(name):
        if not copy.is_run:
            output(sys.executable, "-c", copy.code, cwd=tmp_path)

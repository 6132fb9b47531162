"""The Run buttons, with a real Pyodide on loopback."""

import doctest
import gzip
import re
from itertools import compress

import pytest
from playwright.sync_api import expect

from tests.checkout import LABS, PAGES
from tests.site.browser import axe, pages, pyodide
from tests.site.browser.hands import InChromium
from tests.site.browser.pages import BIRDS
from tests.site.cells import facts, parsed, runnable_blocks
from tests.site.outputs import agree, is_portable

pytestmark = pytest.mark.full
IMPORTED = re.compile(r"(?m)^(?:import|from) (\w+)")
NUMPY_ONLY = ["tour", *LABS]
PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="  # noqa: E501


def result(bar):
    return bar.evaluate(f"(bar) => {pages.RESULT % 'bar'}")


def write(cell, code):
    """Put other code over a block's, as a paste would."""
    cell.get_by_role("button", name="Edit").click()
    cell.page.keyboard.press("Control+a")
    cell.page.keyboard.insert_text(code)


def press(cell, code=None):
    if code is not None:
        write(cell, code)
    cell.get_by_role("button", name="Run").click()
    return result(cell.locator(".run-bar"))


def give(cell, path):
    with cell.page.expect_file_chooser() as chooser:
        cell.get_by_role("button", name="Use a file").click()
    chooser.value.set_files(path)
    expect(cell.get_by_role("status")).to_contain_text(path.name)


def shown(pre):
    """What the page shows as a block's output, and whether that is all plain text."""
    if facts(pre)["kind"] == "example":
        examples = doctest.DocTestParser().get_examples(pre.get_text())
        return "".join(example.want for example in examples), True
    if not (cell := pre.find_parent(class_="cell")) or facts(pre)["kind"] == "answer":
        return "", False
    text = "".join(part.get_text() for part in cell.select(".output pre"))
    return text, not cell.select(".text_html, .derivation")


@pytest.mark.parametrize("name", PAGES)
def test_every_block_prints_what_the_page_shows(site, open_page, name):
    # tests/site/slow/test_pyodide_versions.py runs the blocks that need these natively.
    libraries = [] if pyodide.FULL else pyodide.official_lock()["packages"].values()
    absent = {module for library in libraries for module in library["imports"]}
    absent.discard("numpy")
    blocks = runnable_blocks(name)
    able = [absent.isdisjoint(IMPORTED.findall(copy.code)) for _, copy in blocks]
    if not any(able):
        assert name not in NUMPY_ONLY
        return
    page = open_page(name)
    page.evaluate(pages.UNFOLD)
    page.locator("input[type=file]").first.set_input_files(
        {"name": "my-file.txt", "mimeType": "text/plain", "buffer": b"My text.\n" * 99}
    )
    bars = page.locator("div.run-bar").all()
    ran, faults = 0, []
    for (pre, copy), bar in compress(zip(blocks, bars, strict=True), able):
        bar.get_by_role("button", name="Run").click()
        got, (expected, whole) = result(bar), shown(pre)
        missing = re.findall(
            r"ModuleNotFoundError: No module named '(\w+)", got["error"]
        )
        if missing and missing[0] in absent:
            continue  # As when a call of entroplane loads SciPy.
        ran += 1
        if got["status"] != "Finished." or got["error"]:
            faults.append(f"{pre.text}\n{got}")
        elif whole and is_portable(copy.code) and not agree(got["text"], expected):
            faults.append(f"{pre.text}\nprinted\n{got['text']}\nand not\n{expected}")
    print(f"{name}: {ran} of {len(blocks)} blocks ran")
    assert not faults, "\n\n".join(faults)
    assert ran == len(blocks) or name not in NUMPY_ONLY


def test_edits_errors_limits_and_stop(open_page):
    page = open_page("tour")
    cell = page.locator(BIRDS)
    original, printed = (
        cell.locator(".cell_input pre").inner_text(),
        cell.locator(".cell_output"),
    )

    assert "log loss: 2.457" in press(cell, original.replace("0.1]", "0.001]"))["text"]
    expect(cell.locator(".your-run")).to_contain_text("Your run")
    expect(printed).to_be_hidden()

    got = press(cell, "print('<img src=x>')\n1 / 0")
    assert got["text"] == "<img src=x>\n" and not cell.locator(".your-run img").count()
    assert "line 2" in got["error"] and "ZeroDivisionError" in got["error"]
    assert "runner" not in got["error"]

    text = press(cell, "for k in range(10**5): print(k)")["text"]
    assert len(text) < 20_100 and text.endswith("[Cut at 20,000 characters.]\n")

    assert cell.locator(".your-run").bounding_box()["height"] < 500
    assert "cannot ask for input" in press(cell, "input()")["error"]

    write(cell, "print('begun')\nwhile True: pass")
    expect(cell.locator(".whose")).to_contain_text("The code has changed since")
    page.keyboard.press("Shift+Enter")
    expect(cell.locator(".parts")).to_have_text("begun")
    InChromium(page).click(f"{BIRDS} button", "Stop", count=2)
    assert result(cell.locator(".run-bar"))["status"] == "Stopped."
    expect(cell.locator(".your-run")).to_contain_text("stopped before its end")
    assert "while True" in cell.locator("textarea").input_value()
    assert press(cell, "np.set_printoptions(precision=1)\n2 + 2")["text"] == "4\n"

    cell.get_by_role("button", name="Reset").click()
    assert cell.locator(".cell_input pre").inner_text() == original
    expect(printed).to_be_visible()
    assert not cell.locator(".your-run, textarea").count()
    assert press(cell, "print(np.array([0.125]))")["text"] == "[0.125]\n"


def test_a_block_follows_earlier_edits_and_shows_only_its_own_output(open_page):
    page = open_page("tour")
    line = page.locator("#a-line-and-its-two-sides > .cell:not(.tag_hide-input)")
    later = page.locator(".cell", has_text="def loss_at")
    code = line.locator(".cell_input pre").inner_text()
    assert not page.locator(".outdated").count()
    write(line, code.replace("np.array([2, 1]), 3", "np.zeros(2), 0"))
    assert later.locator(".cell_output.outdated").count() == 1
    text = press(later)["text"]
    assert text.count("0.693147") == len(text.splitlines()) == 5

    write(line, f"1 / 0\n{code}")
    assert later.locator(".your-run.outdated").count() == 1
    got = press(later)
    assert "ZeroDivisionError" in got["error"] and not got["text"]
    later.get_by_role("link", name="an earlier block").click()
    assert line.locator(":target").count() == 1


def test_a_file_is_read_when_it_is_given_and_can_be_removed(open_page, tmp_path):
    cell, path = open_page("tour").locator(BIRDS), tmp_path / "mine.py"
    write(cell, "import mine\nmine.x")
    for x in 1, 2:
        path.write_text(f"x = {x}")
        give(cell, path)
        path.write_text("x = 'saved again'")
        assert press(cell)["text"] == f"{x}\n"
    cell.get_by_role("button", name="Remove mine.py").click()
    assert "No module named 'mine'" in press(cell)["error"]


def test_a_file_and_a_figure(open_page, runnable, tmp_path):
    page = open_page("tour")
    cell = page.locator(BIRDS)
    (path := tmp_path / "my <b>birds.csv").write_text("0.5,0.25\n")
    cell.get_by_role("button", name="Edit").click()
    give(cell, path)
    methods = []
    page.context.on("request", lambda request: methods.append(request.method))
    code = f"import entroplane as ep\np = np.loadtxt({path.name!r}, delimiter=',')\n"
    assert (
        press(cell, f"{code}ep.binary_cross_entropy([1, 1], p)")["text"][:5] == "1.039"
    )
    assert set(methods) == {"GET"}

    # There is no matplotlib here, so this stands in for the little that is used of it.
    press(
        cell,
        "import base64, sys\nfrom unittest.mock import Mock\n"
        "fake = sys.modules['matplotlib.pyplot'] = Mock(get_fignums=lambda: [1])\n"
        f"fake.figure().savefig = lambda f, **_: f.write(base64.b64decode({PIXEL!r}))",
    )
    picture = cell.locator(".your-run img")
    assert (
        picture.evaluate("image => image.decode().then(() => image.naturalWidth)") == 1
    )


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_an_answer_by_keyboard_on_a_phone(open_page, theme):
    page = open_page("cross-entropy/log-loss", viewport=pages.PHONE, color_scheme=theme)
    answer = page.locator(".tag_answer", has_text="def mean_surprise")
    address = page.url
    answer.get_by_role("button", name="Edit").press("Enter")
    for typed, verdict in [
        ("return -np.log(p).mean()", "Not yet. That treats every label as 1."),
        ("return -np.log(abs(1 - y - p)).mean()", "Correct."),
    ]:
        page.keyboard.press("Shift+Home")
        page.keyboard.type(f"    {typed}")
        page.keyboard.press("ArrowRight")
        page.keyboard.press("Shift+Enter")
        expect(answer.locator(".said")).to_contain_text(verdict)
    assert page.url == address
    assert page.evaluate("document.documentElement.scrollWidth") <= pages.PHONE["width"]
    assert axe.faults(page) == []


def test_nothing_is_fetched_before_the_first_press(open_page, runnable):
    page = open_page("tour")
    assert not [url for url in page.loaded if url.startswith(runnable[1])]
    page.locator(BIRDS).get_by_role("button", name="Run").click()
    expect(page.locator(BIRDS).get_by_role("status")).to_contain_text("Downloading")


def test_a_server_that_sends_the_wrong_type_is_reported(open_page, runnable):
    page = open_page("tour")
    headers = {"Content-Type": "text/plain", "Access-Control-Allow-Origin": "*"}
    page.route(f"{runnable[1]}*.wasm", lambda r: r.fulfill(body="", headers=headers))
    assert "application/wasm" in press(page.locator(BIRDS))["status"]


@pytest.mark.parametrize(
    "lost", ["pyodide-lock.json", "pyodide.mjs", "*.wasm", "numpy*"]
)
def test_a_failed_download_leaves_the_page_as_it_was(open_page, runnable, lost):
    page = open_page("tour")
    cell, pattern = page.locator(BIRDS), f"{runnable[1]}{lost}"
    page.route(pattern, lambda route: route.abort())
    status = press(cell)["status"]
    assert status.startswith("Python could not run here.") and ".whl" not in status
    assert lost.strip("*") in status
    expect(cell.locator(".cell_output")).to_be_visible()
    assert not cell.locator(".your-run").count()
    page.unroute(pattern)
    assert "0.922" in press(cell)["text"]
    page.faults.clear()  # The browser reports what it could not fetch.


def test_from_a_folder_it_says_why_not(visit, site):
    page = visit("tour", f"{site.as_uri()}/", formulas=False)
    assert "opened from a folder" in press(page.locator(BIRDS))["status"]


def test_a_block_that_needs_pytorch_says_so(open_page):
    name = next(p for p in PAGES if "PyTorch" in str(parsed(p).select(".block-mark")))
    note = open_page(name).locator("p.run-bar").first
    assert "PyTorch" in note.inner_text() and not note.get_by_role("button").count()


def test_a_page_that_is_only_read_gains_little(visit, site):
    loaded = {re.sub(r".*/html/|\?.*", "", url) for url in visit("tour").loaded}
    added = [path for path in loaded if "/run/" in path or "/blocks." in path]
    assert len(added) >= 5
    assert sum(len(gzip.compress((site / p).read_bytes())) for p in added) < 12_000

"""Taking a page away, on paper or as a file, and coming back to it."""

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.checkout import output, program
from tests.site.browser.pages import SETTLE
from tests.site.cells import copies, parsed

pytestmark = pytest.mark.full


def on_paper(page, directory):
    """The text of each printed sheet, without its spaces."""
    page.pdf(path=directory / "page.pdf")
    text = output(program("pdftotext"), "-raw", "page.pdf", "-", cwd=directory)
    return ["".join(sheet.split()) for sheet in text.split("\f")]


@pytest.mark.parametrize("from_a_folder", [True, False])
def test_the_notebook_downloads(visit, site, address, from_a_folder):
    name = "separability/perceptron"
    page = visit(name, f"{site.as_uri()}/" if from_a_folder else address)
    with page.expect_download() as download:
        page.locator("a.notebook").click()
    assert download.value.suggested_filename == "perceptron.ipynb"
    assert download.value.path().read_bytes() == (site / f"{name}.ipynb").read_bytes()


def test_a_printed_page_has_its_solutions(visit, tmp_path):
    page = visit("separability/perceptron")
    text = "".join(on_paper(page, tmp_path))
    assert not page.locator("details.solution[open]").count()
    # The longest stretch of each solution's prose that no formula interrupts.
    for solution in page.locator("details.solution").all():
        stretches = solution.locator("> p").evaluate_all(
            "all => all.flatMap(p => [...p.childNodes].map(node => node.data ?? ''))"
        )
        assert "".join(max(stretches, key=len).split())[:40] in text


def test_a_figure_is_saved_from_a_folder_and_is_light(visit, site):
    page = visit("tour", f"{site.as_uri()}/", color_scheme="dark")
    page.get_by_role("button", name="Enlarge or save").first.click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Save as SVG").click()
    original = site / "_images" / download.value.suggested_filename
    assert download.value.path().read_bytes() == original.read_bytes()
    assert page.url.endswith("tour.html") and original.stem.endswith("-light")


def test_the_figures_are_there_for_printing_when_the_network_has_gone(visit):
    page = visit("where-they-meet/finite-answers", color_scheme="dark", formulas=False)
    page.wait_for_load_state("networkidle")
    page.context.set_offline(True)
    widths = page.locator("img.only-light").evaluate_all(
        "all => all.map((image) => image.naturalWidth)"
    )
    assert len(widths) > 3 and all(widths)


def test_paper_is_the_same_from_either_theme(visit, tmp_path):
    sheets = []
    for theme in "light", "dark":
        page = visit("tour", color_scheme=theme)
        on_paper(page, tmp_path)
        expect(page.locator("html")).to_have_attribute("data-theme", theme)
        output(program("pdftoppm"), "-r", "30", "-png", "page.pdf", theme, cwd=tmp_path)
        paths = sorted(tmp_path.glob(f"{theme}-*.png"))
        sheets.append(np.array([Image.open(path) for path in paths], float))
    assert sheets[0].shape == sheets[1].shape
    assert np.mean(abs(sheets[0] - sheets[1]) > 40) < 1e-3


def test_paper_has_whole_lines_and_each_figure_with_its_caption(visit, tmp_path):
    name = "cross-entropy/log-loss"
    page = visit(name)
    sheets = on_paper(page, tmp_path)
    text = "".join(sheets)
    for words in "Enlargeorsave", "Thefigure'scode", "Acheck", "RunEdit", "Download":
        assert words not in text
    code = "\n".join(copy.code for copy in copies(name) if copy.kind == "cell")
    assert "".join(max(code.splitlines(), key=len).split()) in text

    # A figure's number alone would also match the prose that refers to it.
    captions = ["".join(c.text.split())[:20] for c in parsed(name).select("figcaption")]
    assert captions and all(text.count(caption) == 1 for caption in captions)

    # A plot is drawn with many curves. Text has none, and a rounded box has a few.
    for number, sheet in enumerate(sheets[:-1], 1):
        only = "-f", str(number), "-l", str(number)
        output(program("pdftocairo"), "-svg", *only, "page.pdf", "s.svg", cwd=tmp_path)
        drawn = (tmp_path / "s.svg").read_text().rpartition("</defs>")[2].count(" C ")
        assert (drawn > 600) == any(caption in sheet for caption in captions), number


def test_a_sheet_of_exercises_has_no_solutions(visit, tmp_path):
    name = "separability/perceptron"
    text = "".join(on_paper(visit(name, query="?exercises"), tmp_path))
    assert text.count("Exercise") > len(parsed(name).select(".exercise"))
    assert "Theperceptron" in text
    assert "Solution" not in text and "Summary" not in text and "print(" not in text


def test_back_finds_the_solution_open_and_the_place_kept(visit, address):
    page = visit("separability/perceptron")
    for summary in page.locator("details.solution > summary").all():
        summary.click()
    last = page.locator("details.solution").last
    last.evaluate("e => e.scrollIntoView({block: 'center', behavior: 'instant'})")
    place = last.bounding_box()["y"]
    page.goto(f"{address}appendix/data.html")
    page.go_back()
    page.evaluate(SETTLE)
    assert not page.locator("details.solution:not([open])").count()
    page.wait_for_function(
        "([e, y]) => Math.abs(e.getBoundingClientRect().y - y) < 30",
        arg=[last.element_handle(), place],
    )


def test_checks_are_out_of_sight_until_asked_for_and_then_remembered(visit, address):
    page = visit("cross-entropy/log-loss", formulas=False)
    assert page.locator("details.check").count() > 5
    assert page.locator("details.check:visible").count() == 0
    offered = page.locator(".figure-line summary:visible")
    assert offered.count() == page.locator("figure:visible").count() > 0
    page.get_by_role("switch", name="Checks").check()
    page.goto(f"{address}cross-entropy/logits.html")
    expect(page.get_by_role("switch", name="Checks")).to_be_checked()
    assert page.locator("details.check:visible").count() > 5


def test_a_click_on_the_word_checks_leaves_the_passage_in_place(visit):
    page = visit("cross-entropy/log-loss", formulas=False)
    passage = "#the-baseline-to-beat > p"
    top = page.locator(passage).first.evaluate(
        "p => (scrollBy({top: p.getBoundingClientRect().y - 20, behavior: 'instant'}),"
        " p.getBoundingClientRect().y)"
    )
    switch = page.get_by_role("switch", name="Checks")
    box = switch.bounding_box()
    page.mouse.click(box["x"] + 25, box["y"] + box["height"] / 2)
    expect(switch).to_be_checked()
    page.evaluate(SETTLE)
    assert page.locator(passage).first.bounding_box()["y"] == pytest.approx(top, abs=2)


def test_the_formulas_fill_two_sheets(visit, tmp_path):
    first, second, after = on_paper(visit("appendix/formulas"), tmp_path)
    assert "Entropy." in first and "Chapter23" in second and not after

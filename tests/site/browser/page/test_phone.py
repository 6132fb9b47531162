"""What a narrow screen, a finger or a keyboard needs from a page."""

import pytest
from playwright.sync_api import expect

from tests.site.browser import pages

pytestmark = pytest.mark.full


@pytest.fixture
def phone(visit):
    return lambda name, **options: visit(
        name, viewport=pages.PHONE, has_touch=True, is_mobile=True, **options
    )


def test_wide_code_says_which_way_there_is_more(phone):
    page = phone("cross-entropy/log-loss")
    code = page.locator("pre[data-more]:visible").first
    expect(code).to_have_attribute("data-more", "right")
    code.press("ArrowRight")
    page.wait_for_function("code => code.scrollLeft > 0", arg=code.element_handle())
    code.evaluate("code => code.scrollTo({left: 9999, behavior: 'instant'})")
    expect(code).to_have_attribute("data-more", "left")

    assert page.evaluate(pages.CLIPPED) == []
    # In one step, since a late scroll event would bring the mark back.
    unmarked = f"code => (delete code.dataset.more, {pages.CLIPPED})"
    assert len(code.evaluate(unmarked)) == 1


def test_formulas_break_on_a_phone_and_not_on_a_desk(phone):
    page = phone("beyond-one-plane/networks")
    formula = page.locator("div.math mjx-container", has_text="max(0,x1+x2−1)").first
    narrow = formula.bounding_box()["height"]
    assert formula.evaluate("box => box.scrollWidth <= box.clientWidth")
    page.set_viewport_size({"width": 1280, "height": 700})
    assert formula.bounding_box()["height"] < 0.7 * narrow


def test_a_lone_symbol_stays_on_the_line_of_its_equals_sign(phone):
    formula = phone("answers/binary-cross-entropy").locator("div.math").first
    name, equals = (
        formula.locator(tag).first.bounding_box() for tag in ["mjx-mi", "mjx-mo"]
    )
    assert name["x"] < equals["x"] and abs(name["y"] - equals["y"]) < 5
    assert formula.evaluate("box => box.scrollWidth <= box.clientWidth")


def test_sentences_and_translations_fit_and_code_can_be_copied(phone):
    page = phone("recipes/check-separability")
    sentence = page.locator(".cell_output pre", has_text="Separable:").first
    assert sentence.evaluate("box => box.scrollWidth <= box.clientWidth")
    expect(page.locator(".copybtn").first).to_have_css("opacity", "1")
    cells = phone("recipes/other-libraries").locator("article td")
    widths = cells.evaluate_all("cells => cells.map((cell) => cell.offsetWidth)")
    assert 300 < min(widths) <= max(widths) < pages.PHONE["width"]


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_still_and_live_figures_open_at_full_size(phone, theme):
    page = phone("cross-entropy/log-loss", color_scheme=theme)
    for figure in "figure:not(.live)", "figure.live":
        page.locator(f"{figure} .figure-line > button").first.tap()
        dialog = page.get_by_role("dialog", name="Figure at full size")
        assert dialog.locator("img").bounding_box()["width"] > 600
        expect(dialog.locator("div")).to_have_attribute("data-more", "right")
        assert dialog.locator("img").get_attribute("src").endswith(f"-{theme}.svg")
        with page.expect_download() as saving:
            dialog.get_by_role("link", name="Save").tap()
        assert saving.value.suggested_filename.endswith("-light.svg")
        assert "<svg" in saving.value.path().read_text("utf-8")
        dialog.get_by_role("button", name="Close").tap()
        expect(dialog).to_have_count(0)


def test_the_drawer_closes_on_the_way_to_a_section(phone):
    page = phone("cross-entropy/log-loss")
    page.locator(".secondary-toggle").tap()
    link = page.locator("dialog[open] a", has_text="Exercises")
    link.tap()
    expect(page.locator("dialog[open]")).to_have_count(0)
    expect(page.locator("#exercises > h2")).to_be_in_viewport()


def test_the_headers_buttons_show_their_focus(phone):
    page = phone("index")
    page.keyboard.press("Tab")
    buttons = page.locator(".bd-header-article button:visible").all()
    assert len(buttons) >= 3
    for button in buttons:
        button.focus()
        expect(button).to_have_css("outline-style", "solid")


@pytest.mark.parametrize(
    ("across", "down", "moves"),
    [(0, -20, False), (1, 20, False), (9, 1, True), (0, 0, True)],
)
def test_a_swipe_past_a_slider_does_not_move_it(play, across, down, moves):
    page = play("loss", viewport=pages.PHONE, has_touch=True, is_mobile=True)
    slider = page.get_by_role("slider")
    slider.evaluate("e => e.scrollIntoView({block: 'center', behavior: 'instant'})")
    box, before = slider.bounding_box(), slider.input_value()
    x, y = box["x"] + 0.3 * box["width"], box["y"] + box["height"] / 2
    screen = page.context.new_cdp_session(page)
    for k, phase in enumerate(["touchStart", *["touchMove"] * 6, "touchEnd"]):
        points = (
            [] if phase == "touchEnd" else [{"x": x + across * k, "y": y + down * k}]
        )
        screen.send("Input.dispatchTouchEvent", {"type": phase, "touchPoints": points})
    page.evaluate(pages.SETTLE)
    assert (slider.input_value() != before) == moves

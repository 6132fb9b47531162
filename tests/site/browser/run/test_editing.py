"""The editor, driven by a pointer and keys, in two browsers and at two widths."""

import pytest

from tests.site.browser.hands import InChromium, InFirefox
from tests.site.browser.pages import BIRDS, PHONE

pytestmark = pytest.mark.full
DESK = {"width": 1280, "height": 900}
CODE, BOX, BUTTON = (
    f"{BIRDS} {part}" for part in (".cell_input pre", "textarea", "button")
)


@pytest.fixture(
    params=["chromium desk", "chromium phone", "firefox desk", "firefox phone"]
)
def hands(request, runnable):
    viewport = DESK if "desk" in request.param else PHONE
    if "chromium" in request.param:
        yield InChromium(
            request.getfixturevalue("open_page")("tour", viewport=viewport)
        )
        return
    tab = request.getfixturevalue("tab")
    tab.allowed += runnable
    tab.tell("browsingContext.setViewport", viewport=viewport)
    hands = InFirefox(tab)
    hands.go(f"{runnable[0]}tour.html")
    yield hands
    hands.evaluate("localStorage.clear()")
    assert not tab.faults


def test_typing_lands_where_the_pointer_was_and_keys_do_their_work(hands):
    original = hands.read(CODE).rstrip()
    hands.click(CODE, "mean", count=2)
    hands.type("sum")
    assert hands.read(BOX, "value") == original.replace("mean", "sum", 1)
    assert hands.read(CODE, "checkVisibility()") is False
    hands.chord("Control+z")
    assert hands.read(BOX, "value") == original

    hands.chord("Control+a")
    hands.type("a  # b:\nc:\nd")
    hands.chord("Tab")
    assert hands.read(BOX, "value") == "a  # b:\nc:\n        d"
    hands.chord("Control+a")
    hands.chord("Shift+Tab")
    assert hands.read(BOX, "value") == "a  # b:\nc:\n    d"
    hands.chord("Control+z")
    assert hands.read(BOX, "value") == "a  # b:\nc:\n        d"

    hands.chord("Control+End")
    hands.type(" + 1" * 30)
    hands.evaluate("new Promise(requestAnimationFrame)")
    whole, left, seen = (
        hands.read(BOX, x) for x in ("scrollWidth", "scrollLeft", "clientWidth")
    )
    assert (
        whole > seen and whole - left - seen <= 20
    )  # Only its padding is out of view.
    size = hands.evaluate(f"getComputedStyle(document.querySelector('{BOX}')).fontSize")
    assert size == "16px" or hands.evaluate("innerWidth") > PHONE["width"]
    assert hands.read(BOX, "translate") is hands.read(CODE, "translate") is False

    hands.chord("Escape")
    hands.chord("Tab")
    assert hands.evaluate("document.activeElement.textContent") == "Run"


def test_ten_lines_are_typed_left_and_run_on_return(hands, runnable):
    hands.click(BUTTON, "Edit")
    hands.chord("Control+a")
    hands.type("total = 0\nfor k in range(4):\ntotal += k\n")
    hands.chord("Shift+Tab")
    hands.type("total *= 2\n" * 6 + "print(total)")
    hands.go(f"{runnable[0]}appendix/data.html")
    hands.go(f"{runnable[0]}tour.html")
    assert len(hands.read(BOX, "value").splitlines()) == 10
    assert "Your own version" in hands.read(f"{BIRDS} [role=status]")
    hands.click(BUTTON, "Run")
    assert hands.result(BIRDS)["text"] == f"{6 * 2**6}\n"


def test_reset_is_undone_by_a_second_press_in_the_same_place(hands):
    original = hands.read(CODE)
    hands.click(BUTTON, "Edit")
    hands.chord("Control+a")
    hands.type("mine")
    point = hands.click(BUTTON, "Reset")
    assert hands.read(CODE) == original and hands.read(BOX) is None
    hands.click_at(point)
    assert hands.read(BOX, "value") == "mine"

"""The interactive figures: their controls, and their numbers."""

import re

import numpy as np
import pytest
from scipy.optimize import linprog

import entroplane as ep
from entroplane.teaching import plots
from tests.chapters.source import run_cells
from tests.site.browser.pages import FIGURES, PHONE, data

pytestmark = pytest.mark.full
MATHS = "book['figures/interactive/maths.js']"
EVERY_FIGURE = pytest.mark.parametrize("kind", FIGURES)


def control(page):
    """One thing that can be moved, and its centre on the screen."""
    handles = page.locator(".interactive .handle")
    if page.locator(".handle.chosen").count():
        found = page.locator(".handle.chosen")
    else:
        found = handles.last if handles.count() else page.get_by_role("slider").last
    found.evaluate("e => e.scrollIntoView({block: 'center', behavior: 'instant'})")
    box = found.bounding_box()
    return found, box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def by_mouse(page, found, x, y):
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x - 60, y + 10, steps=4)
    page.mouse.up()


def by_touch(page, found, x, y):
    screen = page.context.new_cdp_session(page)
    for k, phase in enumerate(["touchStart", *["touchMove"] * 4, "touchEnd"]):
        points = [] if phase == "touchEnd" else [{"x": x - 15 * k, "y": y + k}]
        screen.send("Input.dispatchTouchEvent", {"type": phase, "touchPoints": points})


def by_keyboard(page, found, x, y):
    found.focus()
    for _ in range(12):
        page.keyboard.press("ArrowLeft")


def readout(page):
    return page.locator(".readout").inner_text()


def numbers(page):
    values = " ".join(page.locator(".readout b").all_inner_texts()).replace("−", "-")
    return [float(number) for number in re.findall(r"-?[\d.]+", values)]


def labels(page):
    return page.locator(".axes .label").all_text_contents()


def misplaced_labels(page):
    """The words on a plot that run into other words, or off the screen."""
    return page.locator(".axes text").evaluate_all(
        """(texts) => texts.filter((text) => {
          const a = text.getBoundingClientRect();
          return a.left < 0 || a.right > innerWidth || texts.some((other) => {
            const b = other.getBoundingClientRect();
            const across = Math.min(a.right, b.right) - Math.max(a.left, b.left);
            const down = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
            return other !== text && Math.min(across, down) > 2;
          });
        }).map((text) => text.textContent)"""
    )


@EVERY_FIGURE
@pytest.mark.parametrize("move", [by_mouse, by_touch, by_keyboard])
def test_moves_and_resets(play, kind, move):
    phone = {"has_touch": True, "viewport": PHONE}
    page = play(kind, **(phone if move is by_touch else {}))
    before, address = readout(page), page.url
    assert page.locator(".key span:visible").count() >= 2
    assert misplaced_labels(page) == []
    move(page, *control(page))
    assert readout(page) != before and page.url == address
    page.locator(".interactive").get_by_role("button", name="Reset").click()
    assert readout(page) == before


# Work every control, then lengthen the readout, and see where the controls have been.
PLACES = """() => {
  const all = (selector) => [...document.querySelectorAll(`.interactive ${selector}`)];
  const seen = new Set();
  function look() {
    const origin = all("")[0].getBoundingClientRect();
    seen.add(all(":is(.axes, input, .buttons button)").map((control) => {
      const { x, y, width } = control.getBoundingClientRect();
      return [x - origin.x, y - origin.y, width].map(Math.round);
    }).join(" "));
  }
  look();
  for (const end of ["max", "min"])
    for (const input of all("input")) {
      input.value = input[end];
      input.dispatchEvent(new Event("input"));
      look();
    }
  for (const button of all(".buttons button")) look(button.click());
  look(all(".readout")[0].append("more words ".repeat(30)));
  return [...seen];
}"""


@EVERY_FIGURE
def test_no_control_moves_when_the_readout_changes(play, kind):
    assert len(play(kind, viewport=PHONE).evaluate(PLACES)) == 1


@EVERY_FIGURE
def test_a_still_figure_stands_in_without_scripts(play, kind):
    page = play(kind, java_script_enabled=False)
    widget = page.locator(".interactive")
    assert not widget.is_visible()
    assert page.locator(f"#{widget.get_attribute('data-figure')} img:visible").count()


@pytest.mark.parametrize("kind", ["normals", "loss", "turning"])
def test_sliders_and_plots_agree_after_going_back(play, address, kind):
    page = play(kind)
    slider = page.get_by_role("slider").last
    readouts = {slider.input_value(): readout(page)}
    slider.press("End")
    readouts[slider.input_value()] = readout(page)
    page.goto(f"{address}appendix/data.html")
    # Look as the page appears, since a chance redraw would put the slider right.
    page.add_init_script(
        """window.shown = new Promise((resolve) => addEventListener("pageshow", () =>
          resolve([
            [...document.querySelectorAll(".sliders input")].at(-1).value,
            document.querySelector(".readout").innerText,
          ])))"""
    )
    page.go_back()
    value, words = page.evaluate("shown")
    assert len(readouts) == 2 and words == readouts[value]


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_colours_are_those_of_the_still_figures(play, theme):
    widget = play("loss", color_scheme=theme).locator(".interactive")
    for name in "blue", "orange", "green", "purple", "ink", "grey", "faint":
        light = getattr(plots, name.upper())
        used = widget.evaluate(f"e => getComputedStyle(e).getPropertyValue('--{name}')")
        assert used == (light if theme == "light" else plots.DARK_TWINS[light])


def test_formulas_agree_with_the_package(play):
    page, rng = play("loss"), np.random.default_rng(0)

    def browser(function, *args):
        args = [np.asarray(arg).tolist() for arg in args]
        return pytest.approx(
            page.evaluate(f"a => {MATHS}.{function}(...a)", args), 1e-11
        )

    for _ in range(50):
        p, q = rng.dirichlet(np.ones(4), 2)
        assert browser("crossEntropyBits", p, q) == ep.cross_entropy(p, q, base=2)
        four = rng.uniform(0.2, 8, 4)
        assert browser("gaussianCrossEntropy", *four) == ep.gaussian_cross_entropy(
            *four
        )
        y, z = rng.random(5) < 0.5, rng.normal(0, 30, 5)
        assert browser("sigmoidCrossEntropy", y, z) == ep.sigmoid_cross_entropy(y, z)
        a, x, b = *rng.normal(size=(2, 2)), rng.normal()
        assert browser("distance", a, b, x) == ep.Hyperplane(a, b).distance(x)


def in_hull(point, X):
    equations = np.vstack([X.T, np.ones(len(X))])
    return linprog(np.zeros(len(X)), A_eq=equations, b_eq=[*point, 1]).success


def test_hulls_agree_with_the_package(play):
    page, rng, verdicts = play("hulls"), np.random.default_rng(0), []
    for trial in range(300):
        y = np.repeat([False, True], rng.integers(1, 6, 2))
        # The coarse grid is full of ties, repeats and points in a row.
        X = rng.integers(0, 80 if trial % 2 else 4, (len(y), 2)) / 10
        got = page.evaluate(
            f"a => {MATHS}.separate(...a)", [X[~y].tolist(), X[y].tolist()]
        )
        verdicts.append(ep.separability(X, y).separable)
        assert ("margin" in got) == verdicts[-1]
        if verdicts[-1]:
            widest = ep.max_margin(X, y)
            distances = X @ got["normal"] - got["offset"]
            assert got["margin"] == pytest.approx(widest.margin)
            assert distances == pytest.approx(widest.hyperplane.distance(X), abs=1e-9)
        else:
            assert in_hull(got["point"], X[y]) and in_hull(got["point"], X[~y])
    assert 50 < sum(verdicts) < 250


def test_a_point_that_touches_the_band_with_no_weight_has_no_ring(play):
    page = play("hulls")
    rings = page.locator(".axes .marker.hollow")
    before = [ring.get_attribute("transform") for ring in rings.all()]
    assert len(before) == 3
    # From (2, 4) to (2, 5), which is on the band's edge but is no corner of its hull.
    handle = page.locator(".handle").nth(data(page)["X"].index([2, 4]))
    for _ in range(10):
        handle.press("ArrowUp")
    assert "(2.00, 5.00)" in handle.get_attribute("aria-label")
    assert [ring.get_attribute("transform") for ring in rings.all()] == before


def test_areas_readout(play):
    page = play("areas")
    p, q = data(page)["p"], data(page)["q"]
    entropy, cross = ep.entropy(p, base=2), ep.cross_entropy(p, q, base=2)
    assert numbers(page) == pytest.approx([entropy, cross - entropy, cross], abs=6e-4)
    page.get_by_role("button", name="Believe the truth").click()
    assert numbers(page) == pytest.approx([entropy, 0, entropy], abs=6e-4)


def test_areas_use_the_numbers_shown_and_remember_the_model(play):
    page, rng = play("areas"), np.random.default_rng(0)
    p, sliders = data(page)["p"], page.get_by_role("slider").all()

    def shown():
        return [float(s) for s in page.locator(".sliders input + *").all_inner_texts()]

    for _ in range(12):
        i, before = rng.integers(4), shown()
        for share in 0.94, 0.02, before[i]:
            sliders[i].fill(f"{share:g}")
        assert shown() == before
        sliders[i].fill(f"{rng.integers(4, 120) / 200:g}")
        assert sum(shown()) == pytest.approx(1, abs=1e-9)
        cross = ep.cross_entropy(p, shown(), base=2)
        assert numbers(page)[-1] == pytest.approx(cross, abs=5.01e-4)
        assert sum(numbers(page)[:2]) == pytest.approx(numbers(page)[2], abs=1e-9)


def test_normals_readout(play):
    page = play("normals")
    for model, score in ("A", 2.436), ("B", 6.659):
        page.get_by_role("button", name=f"Model {model}").click()
        assert numbers(page)[-1] == score
    plot = page.locator(".axes").last
    for keys in ("Home", "Home"), ("End", "Home"), ("End", "End"):
        for slider, key in zip(page.get_by_role("slider").all(), keys, strict=True):
            slider.press(key)
        frame, marker = (
            plot.bounding_box(),
            plot.locator(".marker.purple").bounding_box(),
        )
        assert 0 <= marker["y"] - frame["y"] < frame["height"]
        score = numbers(page)[-1]
        assert (f"up at {score:.1f}" in labels(page)) == (score > 9)


def test_the_normals_readout_adds_up_as_shown(play):
    page = play("normals")
    for spread in np.arange(4, 40) / 20:
        page.get_by_role("slider").last.fill(f"{spread:g}")
        entropy, excess, cross = numbers(page)
        assert entropy + excess == pytest.approx(cross, abs=1e-9)


def test_loss_readout(play):
    page = play("loss")
    page.get_by_role("slider").fill("0.999")
    assert numbers(page) == pytest.approx(-np.log([0.999, 0.001]), abs=6e-4)


def test_hyperplane_readout(play):
    page = play("hyperplane")
    by_keyboard(page, *control(page))
    a1, a2, b, positive, negative = numbers(page)
    sides = ep.Hyperplane([a1, a2], b).side(data(page)["points"])
    assert (a1, positive, negative) == (-1, np.sum(sides > 0), np.sum(sides < 0))


def test_hyperplane_handles_neither_hide_each_other_nor_stick(play):
    page = play("hyperplane", viewport=PHONE)
    anchor, tip = page.locator(".handle").all()
    assert labels(page) == ["a"]
    for key in *["Down"] * 4, *["Left"] * 8:
        tip.press(f"Arrow{key}")
    assert numbers(page)[:3] == [-0.25, 0, -0.25]  # It stepped over a normal of zero.

    # The tip now covers the anchor. Take the anchor, and pull it far past the edge.
    _, x, y = control(page)
    page.mouse.move(x + 8, y)
    page.mouse.down()
    page.mouse.move(0, y - 40)
    page.mouse.up()
    assert numbers(page)[:3] == [-0.25, 0, 0.25 * 9.75]
    assert anchor.bounding_box()["y"] < y - 40


def test_a_click_adds_a_point_but_a_drag_that_misses_does_not(play):
    page = play("hulls")
    assert sorted(labels(page)) == ["x₊", "x₋", "γ"]
    _, x, y = control(page)
    handles, count = page.locator(".handle"), len(data(page)["X"])
    by_mouse(page, None, x + 40, y + 60)
    page.mouse.click(x + 14, y + 14)
    assert handles.count() == count
    page.mouse.click(x + 40, y + 60)
    assert handles.count() == count + 1
    handles.first.click()
    assert "chosen" in handles.first.get_attribute("class")


def test_points_can_be_added_relabelled_and_removed(play):
    page = play("hulls")
    X, s, start = data(page)["X"], data(page)["s"], readout(page)
    assert numbers(page)[1] == pytest.approx(ep.max_margin(X, s).margin, abs=6e-4)
    seen = {start}
    for button in "Add", "Relabel":
        page.get_by_role("button", name=button, exact=True).click()
        assert page.locator(".handle").count() == len(X) + 1
        seen.add(readout(page))
    assert len(seen) > 1
    page.get_by_role("button", name="Remove").click()
    assert readout(page) == start


def test_turning_readout(play):
    page = play("turning")
    film, slider = data(page), page.get_by_role("slider")
    widest = ep.max_margin(film["points"], film["labels"])
    assert film["margin"] == pytest.approx(widest.margin, abs=2e-3)
    slider.press("Home")
    assert numbers(page)[0] > 0
    slider.press("End")
    mistakes, _, angle = numbers(page)[:3]
    assert mistakes == 0 and angle < 0.01

    # The times at which the chapter quotes a length or an angle, starting from zero.
    chapter = run_cells("gradient-descent", "def signed_rows(", "def flow(")
    limit = np.array(film["limit"]) / np.linalg.norm(film["limit"])
    for power, digits in (3, 1), (4, 1), (100, 3), (300, 3):
        slider.fill(str(film["log_times"].index(power)))
        (theta,) = chapter["flow"](chapter["U"], [10.0**power])
        length = np.linalg.norm(theta)
        angle = np.degrees(np.linalg.norm(theta / length - limit))
        assert numbers(page)[3:5] == pytest.approx([0, length], abs=0.051)
        assert numbers(page)[5] == pytest.approx(angle, abs=0.6 * 10**-digits)

"""The pages to visit, and the questions that both browsers are asked about them."""

import json
import re

from tests.checkout import PAGES, ROOT

SOURCE = "_modules/entroplane/teaching/plots"  # One stands for all the source pages.
ALL_PAGES = [*PAGES, SOURCE, "search", "genindex"]
FIGURES = {
    kind: page
    for page in sorted(PAGES, key=lambda page: page != "tour")  # The last one wins.
    if page != "appendix/writing"
    for kind in re.findall(
        r"\{interactive\} (\w+)", (ROOT / "book" / f"{page}.md").read_text("utf-8")
    )
}
BIRDS = "#log-loss-on-three-birds > .cell:not(.tag_hide-input)"  # In the tour.
PHONE = {"width": 375, "height": 700}

# Sizes are observed once a frame, and a live figure redraws in the frame after that.
SETTLE = """(async () => {
  await window.MathJax?.startup?.promise;
  await document.fonts.ready;
  for (const _ of [1, 2, 3]) await new Promise(requestAnimationFrame);
})()"""
UNFOLD = """(() => {
  document.documentElement.dataset.checks = "on";
  document.querySelectorAll("details").forEach((fold) => (fold.open = true));
})()"""
# The tour has several live figures, and a test looks at one.
KEEP_ONLY = """document.querySelectorAll(".interactive:not([data-kind=%s])")
  .forEach((other) => other.remove())"""
UNDRAWN_FORMULAS = """document.querySelectorAll(
  ".math:not(:has(mjx-container)), mjx-merror"
).length"""

# The text of whatever is cut off at its side, with no arrows to say so.
CLIPPED = """[...document.querySelectorAll("main *:not(svg, svg *)")]
  .filter((box) => box.checkVisibility())
  .filter((box) => box.clientWidth > 1 && box.scrollWidth > box.offsetWidth + 1)
  .filter((box) => !box.closest("mjx-assistive-mml, mjx-phantom, mjx-mphantom"))
  .filter((box) => {
    const { overflowX, backgroundImage } = getComputedStyle(box);
    const cued = overflowX === "auto" && backgroundImage.includes("svg");
    return overflowX !== "visible" && !(cued && box.tabIndex === 0);
  })
  .map((box) => `${box.localName}: ${box.textContent.trim().slice(0, 60)}`)"""


def data(page):
    """What the page's live figure was given to draw."""
    return json.loads(page.locator(".interactive").get_attribute("data-data"))


# Given the bar of a block whose Run was pressed: how that run ends.
RESULT = """(async (bar) => {
  const status = bar.querySelector("[role=status]");
  const ENDED = /^(Finished|Stopped|Correct|Not yet|Python could not)/;
  const latest = Date.now() + 3e5;
  while (!ENDED.test(status.textContent) && Date.now() < latest)
    await new Promise((resolve) => setTimeout(resolve, 20));
  const output = bar.nextElementSibling;
  const text = (kind) => [...output?.querySelectorAll(`.parts > ${kind}`) ?? []]
    .map((part) => part.textContent).join("");
  return { status: status.textContent, text: text(".text"), error: text(".error") };
})(%s)"""

"""Every question gives each answer its own verdict, and numbers are read as typed."""

import json
import math
import random
from decimal import Decimal

import pytest
from playwright.sync_api import expect

from tests.checkout import PAGES
from tests.site.browser.hands import InChromium
from tests.site.cells import parsed

pytestmark = pytest.mark.full
JUDGE = """(trials) => trials.map(([typed, values]) => {
  const { judge, readNumber } = book["practice/numbers.js"];
  try { return judge(readNumber(typed), values.map(Number)); }
  catch ({ message }) { return message; }
})"""
LOG_2 = [math.log(2), 1, -math.log(2), math.log10(2)]  # And three slips.
# What is typed, the values, and the place of the one meant or a piece of the reply.
TRIALS = [
    *((x, LOG_2, 0) for x in ("0.69", "0,69", ".693", " 0,693 ", "69.3 %", "6.93e-1")),
    *((x, [0.5], 0) for x in ("1/2", "50%", "½", "0.5", "2 / 4", "5 × 10^-1")),
    *((x, ["Infinity", 0], 0) for x in ("inf", "Infinity", "+∞")),
    *((x, [1234.5], 0) for x in ("1,234.5", "1 234,5", "1234")),
    ("−0.69", LOG_2, 2),
    ("1", LOG_2, 1),
    ("0.30", LOG_2, 3),
    ("0.7", LOG_2, "too rough"),
    ("0.69", [0.693, 0.688], "too rough"),
    ("0.688", [0.693, 0.688], 1),
    ("1.38", [1.3863], 0),
    ("0.695", LOG_2, "close"),
    ("69", LOG_2, "put % after it"),
    ("2/3", LOG_2, ""),
    ("124", [123], ""),
    ("0", [0.004], "too rough"),
    ("-inf", ["Infinity"], ""),
    ("1e999x", ["Infinity"], "to a number"),
    ("1,386", [1.386], "could mean 1.386 or 1386"),
    *((x, [5.5], "to a number") for x in ("", "1 1/2", "1/0", "1,2,3", "<b>", ".")),
]


def test_numbers_as_people_type_them(visit):
    page = visit("tour", formulas=False)
    found = page.evaluate(JUDGE, [trial[:2] for trial in TRIALS])
    for (typed, _, expected), got in zip(TRIALS, found, strict=True):
        is_words = expected and isinstance(expected, str)
        assert expected in str(got) if is_words else got == expected, (typed, got)


def test_a_rounded_answer_passes_and_no_rounding_of_a_slip_does(visit):
    rng, right, wrong = random.Random(0), [], []
    for _ in range(2000):
        value = rng.choice([-1, 1]) * 10 ** rng.uniform(-4, 2)
        slip = value * (1 + rng.choice([-1, 1]) * 10 ** rng.uniform(-2.5, 0))
        right.append([f"{Decimal(value):.{rng.randint(2, 8)}g}", [value]])
        wrong.append([f"{Decimal(slip):.{rng.randint(1, 8)}g}", [value, slip]])
    page = visit("tour", formulas=False)
    assert set(page.evaluate(JUDGE, right)) == {0}
    assert 0 not in page.evaluate(JUDGE, wrong)


@pytest.mark.parametrize("name", PAGES)
def test_each_answer_gets_its_own_reply_from_a_folder(visit, site, name):
    if not (asks := parsed(name).select(".ask")):
        return
    page = visit(name, f"{site.as_uri()}/", formulas=False)
    fetched = len(page.loaded)
    for ask, shown in zip(asks, page.locator(".ask").all(), strict=True):
        facts = json.loads(ask["data-facts"])
        for k, reply in enumerate(ask.select(".replies > div")):
            if "values" in facts:
                shown.locator("input").select_text()
                page.keyboard.type(f"{float(facts['values'][k]):.5g}\n")
            else:
                shown.locator("input").nth(k).press("Space")
                page.keyboard.press("Enter")
            verdict = "Correct." if k == facts["right"] else "Not yet."
            said = shown.get_by_role("status").text_content()
            assert said.split() == f"{verdict} {reply.text}".split()
    assert not [url for url in page.loaded[fetched:] if not url.endswith(".svg")]


def test_a_choice_by_pointer_and_a_number_with_its_unit(visit):
    page = visit("tour", formulas=False)
    hands, corners = InChromium(page), "#question-four-corners"
    hands.click(f"{corners} button")
    expect(page.locator(f"{corners} .said")).to_have_text("Pick an answer first.")
    hands.click(f"{corners} label", "No")
    hands.click(f"{corners} button")
    page.reload()
    expect(page.locator(f"{corners} .said")).to_have_text("Correct.")

    page = visit("cross-entropy/log-loss", formulas=False)
    hands = InChromium(page)
    for typed, said in ("6.91 nats", "Correct."), ("6.91 bits", "to a number"):
        hands.click("#exercise-1 input")
        hands.chord("Control+a")
        hands.type(f"{typed}\n")
        expect(page.locator("#exercise-1 .said")).to_contain_text(said)

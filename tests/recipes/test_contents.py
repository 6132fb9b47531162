"""Each recipe runs alone, prints the right answer, and can be found."""

import math

import pytest

from tests.checkout import RECIPES
from tests.site.cells import facts, parsed, printed
from tests.site.recipes import section

pytestmark = pytest.mark.usefixtures("site")


PAPER = "from-a-dataframe-to-a-table-for-a-paper"
GROUPED = "grouped-data-successes-out-of-trials"
ANSWERS = {
    "log-loss-from-probabilities": f"{-math.log(0.9 * 0.8 * 0.9 * 0.6 * 0.6) / 5:.4f}",
    "several-labels-for-each-row": "1  0.500     0.500  0.500",
    "masks-with-a-void-label": f"log loss {math.log(3):.4f}, baseline 0.5623, 4 pixels",
    "log-loss-with-named-classes": "0.1643",
    "log-loss-and-its-gradient-from-logits": "8.497e-18",
    "the-distillation-loss": f"soft {4 * 0.32015666782980645:.4f}",  # From mpmath.
    "padded-batches-of-tokens": f"{math.log(5):.4f} nats for each of 4 tokens",
    "perplexity-over-many-batches": "perplexity 4.00",
    "perplexity-from-an-api-s-log-probabilities": f"{math.exp(8.9 / 5):.2f} over 5",
    "is-one-language-model-really-better": f"{221.9 / math.log(2) / 9232:.3f} bits",
    "compare-models-with-many-classes-or-grouped-rows": "could be luck",
    "choose-a-threshold-from-the-costs": f"threshold {1 / 21:.3f}",
    "class-weights-and-how-to-undo-them": "[0.96 0.04]",
    "focal-loss": f"{0.9**2 * math.log(10):.4f}",
    "what-to-report-beside-log-loss": "baseline 0.500",
    "a-held-out-probe-for-many-classes": f"baseline: log loss {math.log(12):.3f}"[:-2],
    "compare-two-samples": "KL 0.12",  # The true divergence is 1/8.
    "is-one-model-really-better": "The new model is better.",
    "calibration-error": "The model is not calibrated.",
    "calm-an-overconfident-model": f"T = {5 / math.log(3):.2f}",
    "is-my-csv-separable": "2 rows\nSeparable",
    "which-rows-stand-in-the-way": "row 3: [1 1] is labelled b",
    "the-widest-margin": f"margin {math.hypot(3.5, 3.5) / 2:.2f}",
    "are-many-classes-separable": "classes 'versicolor', 'virginica' rightly",
    "probe-embeddings": "dead columns: [97 98 99]",
    "why-did-my-logistic-regression-blow-up": "Going to +inf: treated.",
    PAPER: "333 of 344 rows are complete",
    GROUPED: f"{(5.5 / 15.5) / (0.5 / 20.5):.2f}",
    "a-finished-table-and-a-forest-plot": "73/146",
    "a-formula-with-an-interaction": "species:center(bill_depth_mm): p =",
    "a-predicted-risk-with-its-interval": "0.491 (0.308 to 0.668)",
    "tune-the-l2-penalty": "l2 = 1,",
    "ratings-from-match-results": "Cleo\nA player or group never lost",
    "the-contrastive-loss": f"loss {math.log(1 + 2 * math.exp(-2)):.4f}",
}
SHOWN = [  # The build skips them, as they need PyTorch.
    "perplexity-and-bits-per-byte-of-a-hugging-face-model",
    "a-correct-training-loop",
    "check-a-model-before-training",
    "check-the-loop-itself",
    "a-text-classifier-s-logits",
    "sentence-embeddings",
    "each-token-s-surprise",
]


@pytest.mark.parametrize("title", ANSWERS)
def test_a_recipe_stands_alone_and_prints_the_answer(title):
    recipe = section(title).select_one(".cell")
    assert facts(recipe.pre)["steps"] == []
    assert ANSWERS[title] in printed(recipe)


def test_every_recipe_has_an_answer_here():
    found = {part["id"] for page in RECIPES for part in parts(page) if part.pre}
    assert found == {section(title)["id"] for title in [*ANSWERS, *SHOWN]}


def parts(page):
    return parsed(page).select("article > section > section")


@pytest.mark.parametrize("page", RECIPES)
def test_each_recipe_is_in_the_contents_and_the_index_and_links_to_a_chapter(page):
    for listing in "recipes", "genindex":
        links = {link["href"] for link in parsed(listing).select("article a[href]")}
        for part in parts(page):
            places = {
                f"{page}.html#{mark['id']}" for mark in [part, *part.select("[id]")]
            }
            assert links & places, (listing, part["id"])
    for part in parts(page):
        assert part.select("a.internal[href^='../']") or not part.pre, part["id"]


RELEASED = """
log-loss-from-probabilities log-loss-with-named-classes
log-loss-and-its-gradient-from-logits the-distillation-loss padded-batches-of-tokens
perplexity-over-many-batches perplexity-and-bits-per-byte-of-a-hugging-face-model
compare-two-samples is-one-model-really-better calibration-error
calm-an-overconfident-model is-my-csv-separable which-rows-stand-in-the-way
the-widest-margin are-many-classes-separable probe-embeddings
why-did-my-logistic-regression-blow-up from-a-dataframe-to-a-table-for-a-paper
grouped-data-successes-out-of-trials tune-the-l2-penalty scikit-learn scipy pytorch
compute-a-loss score-a-language-model compare-and-calibrate test-separability
fit-a-logistic-regression the-same-call-elsewhere
"""


@pytest.mark.parametrize("anchor", RELEASED.split())
def test_a_released_anchor_lands_on_the_link_to_its_recipe(anchor):
    line = parsed("recipes").find(id=anchor)
    page, _, label = line.a["href"].partition(".html#")
    assert parsed(page).find(id=label) is section(anchor)

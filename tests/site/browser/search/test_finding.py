"""Finding a passage."""

from pathlib import Path
from urllib.parse import quote, urlsplit

import pytest

from tests.site.browser import axe
from tests.site.browser.pages import PHONE

pytestmark = pytest.mark.full
RESULTS = "#search-results li > a"
QUERIES = {
    "KL divergence": "surprise-and-codes",
    "relative entropy": "surprise-and-codes",
    "logloss": "log-loss",
    "NLL": "log-loss",
    "BCE": "log-loss",
    "information gain": "mutual-information",
    "softmax overflow": "logits",
    "perplexity": "language-models",
    "calibration": "honest-probabilities",
    "knowledge distillation": "soft-targets",
    "decision boundary": "hyperplanes",
    "XOR": "is-it-separable",
    "perceptron convergence": "perceptron",
    "VC dimension": "capacity",
    "perfect separation": "no-minimum",
    "logistic regression blew up": "no-minimum",
    "regularisation": "finite-answers",
    "regularization": "finite-answers",
    "one vs rest": "many-classes",
    "kernel trick": "kernels",
    "glm.fit: algorithm did not converge": "troubleshooting",
    "PerfectSeparationError": "troubleshooting",
    "RuntimeWarning: divide by zero encountered in log": "troubleshooting",
    "validation loss increasing but accuracy increasing": "troubleshooting",
    "why is KL divergence not symmetric": "surprise-and-codes",
    "svm vs logistic regression": "widest-margin",
    "sklearn logistic regression default regularization": "troubleshooting",
    "from_logits=True": "other-libraries",
    "BCELoss": "other-libraries",
    "logprobs": "score-text",
    "perplexty": "language-models",
    "syllabus": "teaching",
    "No module named 'entroplane'": "install",
    "Input contains NaN": "troubleshooting",
    "loss goes up and down": "troubleshooting",
    "could not convert string to float": "troubleshooting",
    "pytorch training loop": "train",
    "sentence embeddings": "from-a-model",
}


@pytest.fixture
def search(visit, site):
    """From a folder, where a page may fetch nothing."""
    return lambda words, **options: visit(
        "search", f"{site.as_uri()}/", f"?q={quote(words)}", **options
    )


@pytest.mark.parametrize(("words", "chapter"), QUERIES.items())
def test_the_right_chapter_is_in_the_first_three(search, words, chapter):
    links = search(words).locator(RESULTS).evaluate_all("all => all.map(a => a.href)")
    assert chapter in [Path(urlsplit(link).path).stem for link in links[:3]]


@pytest.mark.parametrize(
    ("words", "place"),
    [
        ("cross entropy", "answers/cross-entropy.html#*"),
        ("cros entropy", "answers/cross-entropy.html#*"),
        ("binary cross entropy", "answers/binary-cross-entropy.html#*"),
        ("linear separability", "answers/linear-separability.html#*"),
        ("SVM", "widest-margin.html#about-svm"),
        ("Firth", "finite-answers.html#about-firth"),
        ("ep.softmax", "api.html#entroplane.softmax"),
    ],
)
def test_the_first_result_is_the_passage(search, words, place):
    page = search(words)
    page.locator(RESULTS).first.click()
    page.wait_for_url(f"**/{place}")
    assert page.locator(":target").count() == 1


@pytest.mark.parametrize(
    ("words", "meant"),
    [
        ("seperable", "separa"),
        ("entrpy", "entropy"),
        ("percep", "perceptron"),
        ("cros", "cross"),
    ],
)
def test_a_word_may_be_misspelt_or_unfinished(search, words, meant):
    marked = search(words).locator("#search-results mark").first.inner_text()
    assert marked.lower().startswith(meant)


def test_it_says_what_it_searched_for(search):
    said = search("perplexty").locator(".search-summary").inner_text()
    assert "does not use “perplexty”, so this searched for “perplexity”" in said


@pytest.mark.parametrize("word", ["sparse", "initial", "invite", "margarine", "petal"])
def test_a_correct_word_is_not_swapped_for_a_distant_one(search, word):
    page = search(word)
    assert "searched for" not in page.locator(".search-summary").inner_text()
    marked = page.locator("#search-results mark").all_inner_texts()
    assert all(found.lower().startswith(word[:4]) for found in marked)


def test_excerpts_are_prose(search):
    page = search("penguins flipper")
    excerpts = page.locator("#search-results .context").all_inner_texts()
    assert len(excerpts) > 10 and all(excerpts)
    for stray in "plt.", "import ", "assert ", "Skip to", "\\":
        assert stray not in " ".join(excerpts)
    assert page.locator("#search-results mark").count()


@pytest.mark.parametrize("words", ["zzyzx", "the", "???", "<img src=x>", "__proto__"])
def test_an_odd_query_is_only_text(search, words):
    page = search(words)
    assert page.locator(".search-summary a").inner_text() == "index"
    assert not page.locator("#search-results img").count()
    assert page.locator("main input[name=q]").input_value() == words


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_results_and_the_index_can_be_read_on_a_phone(search, visit, scheme):
    options = {"color_scheme": scheme, "viewport": PHONE}
    for page in search("margin", **options), visit("genindex", **options):
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
        assert axe.faults(page) == []


def test_the_magnifier_is_clear_of_the_text(search):
    form = search("margin").locator("main form.bd-search")
    icon = form.locator(".fa-magnifying-glass").bounding_box()
    assert icon["x"] + icon["width"] <= form.locator("input").bounding_box()["x"]


@pytest.mark.parametrize("viewport", [PHONE, {"width": 1300, "height": 900}])
def test_the_notation_is_one_click_from_the_end_of_a_chapter(visit, viewport):
    page = visit("separability/perceptron", query="#summary", viewport=viewport)
    link = page.locator(".look-up").get_by_text("Notation")
    box = link.bounding_box()
    assert 0 <= box["y"] < viewport["height"] and 0 <= box["x"] < viewport["width"]
    link.click()
    page.wait_for_url("**/notation.html")


def test_a_followed_citation_is_highlighted(visit):
    page = visit("separability/perceptron")
    page.locator("article a[href*='bibliography.html#']").first.click()
    page.wait_for_url("**/bibliography.html#*")
    followed, other = (
        page.locator(which).first.evaluate("e => getComputedStyle(e).backgroundColor")
        for which in (".citation:target", ".citation:not(:target)")
    )
    assert followed != other

"""The index, the glossary, and the links that the build makes."""

import re
from collections import Counter
from urllib.parse import urljoin

import pytest

from tests.checkout import CHAPTERS, PAGES
from tests.site.cells import parsed

pytestmark = pytest.mark.usefixtures("site")


def index():
    """The main links of each name."""
    return {
        entry.a.text.strip(): [a["href"] for a in entry.select("a:has(strong)")]
        for entry in parsed("genindex").select(".genindextable li:has(> a)")
    }


def test_no_name_has_two_main_entries():
    assert {name: links for name, links in index().items() if len(links) > 1} == {}


@pytest.mark.parametrize(
    ("names", "label"),
    [
        (["KL divergence", "relative entropy"], "about-kl-divergence"),
        (["regularisation", "regularization"], "about-regularisation"),
        (["SVM", "support vector machine"], "about-svm"),
        (["linear probe"], "about-probe"),
    ],
)
def test_the_names_of_an_idea_lead_to_one_passage(names, label):
    assert {index()[name][0].partition("#")[2] for name in names} == {label}


def test_each_term_links_to_a_passage_and_not_to_the_top_of_a_page():
    definitions = parsed("appendix/glossary").select("dl.glossary > dd")
    assert len(definitions) > 80
    for definition in definitions:
        link = urljoin("appendix/", definition.select("a")[-1]["href"])
        page, _, anchor = link.partition(".html#")
        passage = parsed(page).find(id=anchor)
        assert passage and passage.find_previous("h1"), link


@pytest.mark.parametrize("name", CHAPTERS)
def test_a_chapter_links_each_term_once(name):
    links = parsed(name).select("article a:has(> .term)")
    counts = Counter(link["href"].partition("glossary.html#")[2] for link in links)
    assert set(counts.values()) == {1}
    for link in links:
        term = parsed("appendix/glossary").find(id=link["href"].partition("#")[2])
        used, defined = (re.sub(r"\W", "", e.text).lower() for e in (link, term))
        assert used in (defined, f"{defined}s")
        assert not link.find_parent(["h1", "h2", "h3", "details", "figure", "code"])


def test_a_word_in_another_sense_is_not_linked():
    page = parsed("separability/is-it-separable")
    assert "a separation" in page.text
    assert not page.select("a[href$='#term-Separation']")
    page = parsed("separability/widest-margin")
    assert "edge" in page.text
    assert not page.select("a[href$='#term-Surprise'], a[href$='#term-Edge']")


def test_names_in_prose_link_to_the_reference():
    names = [
        (code, found[1])
        for page in PAGES
        for code in parsed(page).select("article code")
        if (found := re.match(r"ep\.(\w+)", code.text))
    ]
    assert len(names) > 10
    for code, name in names:
        assert f"#entroplane.{name}" in code.find_parent("a")["href"]

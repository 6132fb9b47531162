"""What a visitor from a search engine, or a reference manager, finds."""

import re
import sys

import pytest
from pybtex.database import parse_string

import entroplane as ep
from tests.checkout import CHAPTERS, PAGES, output
from tests.site.cells import copies, parsed
from tests.site.words import words

pytestmark = pytest.mark.usefixtures("site")
ANSWERS = [page for page in PAGES if page.startswith("answers/")]


def tag(page, name):
    (found,) = parsed(page).select(f"meta[name={name}]")
    return found["content"]


def test_each_page_has_a_description_of_its_own_and_can_be_cited():
    descriptions = [tag(page, "description") for page in PAGES]
    assert len(set(descriptions)) == len(PAGES)
    for page, description in zip(PAGES, descriptions, strict=True):
        assert 50 < len(description) <= 200 and not description.endswith("..."), page
        assert parsed(page).find(property="og:description")["content"] == description
        assert tag(page, "citation_book_title").startswith("From Bits to Margins: ")
        assert not parsed(page).title.text[0].isdigit()
    assert "Mutual information" in parsed("cross-entropy/mutual-information").title.text


def test_the_bibtex_can_be_read():
    text = parsed("appendix/install").select_one("#cite-the-book pre").text
    (entry,) = parse_string(text, "bibtex").entries.values()
    assert entry.fields["title"].strip("{}") == tag("index", "citation_title")
    assert len(entry.persons["author"]) == 1


@pytest.mark.parametrize("name", ANSWERS)
def test_an_answer_is_short_and_the_landing_page_leads_to_it(name):
    assert words(parsed(name).article) <= 375
    assert parsed("index").select(f"article a[href^='{name}.html']")


def first_block(name, old, new):
    code = copies(f"answers/{name}")[0].code
    exec(re.sub(old, new, code, count=1), {})


def test_the_first_blocks_are_right_on_other_data_or_refuse_them(capsys):
    p, q = [0.1, 0, 0.9], [0.3, 0, 0.7]
    first_block("cross-entropy", "p, q = .*", f"p, q = np.array([{p}, {q}])")
    y = [1, 0, 1]
    first_block("binary-cross-entropy", "y, p = .*", f"y, p = np.array([{y}, {q}])")
    expected = ep.cross_entropy(p, q), ep.binary_cross_entropy(y, q)
    assert capsys.readouterr().out == "".join(f"{x:.3f} nats\n" for x in expected)
    for data in "[1, 0], [2.0, 0.1]", "[1, -1], [0.5, 0.5]", "[1, 0], [[0.9], [0.2]]":
        with pytest.raises(AssertionError):
            line = f"y, p = map(np.array, ({data}))"
            first_block("binary-cross-entropy", "y, p = .*", line)
    with pytest.raises(AssertionError):
        first_block("cross-entropy", "p, q = .*", "p, q = np.array([[1, 0], [2, -1]])")


@pytest.mark.full
@pytest.mark.parametrize("name", ["cross-entropy", "binary-cross-entropy"])
def test_numpy_scikit_learn_and_pytorch_print_the_same(name, tmp_path):
    first, *others = (c for c in copies(f"answers/{name}") if c.kind != "folded")
    said = [
        c.prints or output(sys.executable, "-c", c.code, cwd=tmp_path) for c in others
    ]
    assert said == [first.prints] * 2


def bare(formula):
    return re.sub("[.,]", "", formula.text)


def test_the_sheet_holds_each_chapters_own_formulas():
    entries = parsed("appendix/formulas").select(".formula-sheet > div")
    pages = set()
    for entry in entries:
        page, _, anchor = entry.select("p a")[-1]["href"][3:].partition(".html#")
        pages.add(page)
        place = parsed(page).find(id=anchor)
        assert place, anchor
        if formula := entry.select_one("div.math"):
            own = [bare(main) for main in parsed(page).select("div.math.main")]
            assert bare(formula) in own
    assert sorted(pages) == CHAPTERS

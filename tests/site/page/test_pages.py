"""What the built pages hold, read without a browser."""

import re
import tomllib
from urllib.parse import urljoin

import pytest
import yaml

import entroplane as ep
from tests.checkout import CHAPTERS, ROOT
from tests.site.cells import copies, parsed
from tests.site.words import main_line, words

pytestmark = pytest.mark.usefixtures("site")


@pytest.mark.parametrize("name", CHAPTERS)
def test_a_chapter_has_its_parts(name):
    page = parsed(name)
    exercises = page.select(".exercise")
    assert len(exercises) == len(page.select("details.solution:has(.cell)")) >= 3
    assert not page.select("details[open].solution")
    for part in "figure", ".derivation", "#summary", "#further-reading li":
        assert page.select(part), part


@pytest.mark.parametrize("name", [*CHAPTERS, "index"])
def test_links_to_chapters_agree_with_sphinx_on_their_numbers(name):
    for link in parsed(name).select("article a.internal"):
        if number := re.fullmatch(r"(?:Chapter )?(\d\d?)", link.get_text()):
            target = urljoin(f"{name}.html", link["href"]).partition(".html")[0]
            heading = parsed(target).select_one("h1 .section-number")
            assert heading.text == f"{number[1]}. "


def test_the_reference_has_every_public_name():
    page = parsed("appendix/api")
    assert [name for name in ep.__all__ if not page.find(id=f"entroplane.{name}")] == []


def test_every_entry_of_the_reference_links_to_its_source():
    kinds = "dl.py:is(.function, .class, .method, .property) > dt"
    entries = parsed("appendix/api").select(kinds)
    assert len(entries) >= len(ep.__all__)
    for entry in entries:
        link = entry.select_one("a:has(.viewcode-link)")
        assert link, entry["id"]
        page, _, anchor = link["href"].removeprefix("../").partition(".html#")
        name = entry["id"].split(".")[-1]
        assert re.search(rf"(def|class) {name}\b", parsed(page).find(id=anchor).text)


def test_mathjax_comes_with_its_licence(site):
    licence = (site / "_static/mathjax/LICENSE.txt").read_text()
    assert re.search(r"(?s)MathJax.*Apache License\s+Version 2\.0.*Warranty", licence)


def test_the_citation_names_this_version():
    citation = yaml.safe_load((ROOT / "CITATION.cff").read_text())
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    assert citation["version"] == project["version"]
    advice = parsed("appendix/install").find(id="cite-the-book").text.replace("\n", " ")
    assert citation["title"] in advice and citation["version"] in advice


def linked_chapters(links):
    pages = (re.sub(r"^\.\./|\.html.*", "", link["href"]) for link in links)
    return [page for page in pages if page in CHAPTERS]


def test_the_landing_page_and_the_plan_for_a_term_follow_the_contents():
    contents = linked_chapters(parsed("index").select(".bd-sidenav a[href]"))
    assert sorted(contents) == CHAPTERS
    lines = parsed("index").select(".chapter-lines li a + a")
    term = parsed("appendix/teaching").select("#a-term table a")
    assert linked_chapters(lines) == linked_chapters(term) == contents


@pytest.mark.parametrize("name", CHAPTERS)
def test_a_main_line_is_short(name):
    assert 800 < main_line(parsed(name)) <= 2000


def test_the_tour_is_short_and_needs_only_numpy():
    page = parsed("tour")
    blocks = [copy.code for copy in copies("tour") if copy.kind == "cell"]
    assert words(page.article) <= 2500 and len(blocks) <= 8
    assert set(re.findall(r"(?m)^(?:import|from) (\w+)", "\n".join(blocks))) == {
        "numpy"
    }
    assert len(page.select(".interactive")) >= 3 and not page.select(
        "h1 .section-number"
    )
    assert parsed("index").select_one(".bd-sidenav a[href]")["href"] == "tour.html"


@pytest.mark.parametrize("name", ["index", "tour", CHAPTERS[0]])
def test_a_shared_link_has_words_and_a_picture(site, name):
    page = parsed(name)
    assert len(page.find(property="og:description")["content"]) > 100
    picture = site / page.find(property="og:image")["content"].lstrip("/")
    assert picture.read_bytes().startswith(b"\x89PNG")
    assert page.find("link", rel="icon")["href"].endswith("mark.svg")


def test_every_released_address_still_works(site):
    listed = (ROOT / "tests/release/addresses.txt").read_text().split()
    assert len(listed) > 50
    assert [address for address in listed if not (site / address).exists()] == []

"""Count the words that a reader meets on a built page. A formula is one word.

``python -m tests.site.words _build/html`` prints each page's main line, by section.
"""

import copy
import sys
from pathlib import Path

from tests.checkout import PAGES
from tests.site.cells import parsed

NOT_PROSE = """pre, .cell_input, details.code, .text_html, .headerlink, .notebook,
    .section-number, .caption-number, .verdict details, .replies"""
OFF_THE_MAIN_LINE = ".skippable, details.answer, #exercises, #further-reading"


def words(element, without=None):
    element = copy.copy(element)
    for part in element.select(", ".join(filter(None, [NOT_PROSE, without]))):
        part.extract()
    for formula in element.select(".math"):
        formula.string = "x"
    return len(element.get_text().split())


def main_line(page):
    return words(page.select_one("article"), without=OFF_THE_MAIN_LINE)


if __name__ == "__main__":
    site = Path(sys.argv[1])
    for name in PAGES:
        if (site / f"{name}.html").exists() and "bibliography" not in name:
            page = parsed(name, site)
            print(f"{name}: {main_line(page)} of {words(page.article)}")
            for section in page.select("article section section"):
                mark = "*" * ("skippable" in section.get("class", []))
                print(f"  {words(section, 'section'):5} {section['id']}{mark}")

"""The {reading-path} directive: no chapter in it may come before one that it needs.

The contents are held to the same rule.
"""

import re
from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util import logging
from sphinx.util.docutils import SphinxDirective

from .. import sources

logger = logging.getLogger(__name__)

LINK = re.compile(r"\]\(#([^)]+)\)")


def check(source: Path, path: list[str], location: nodes.Node | str) -> None:
    for k, page in enumerate(path):
        for needed in sources.prerequisites(source, page):
            if needed not in path[:k]:
                logger.warning(
                    "a reading path reaches %s without %s, which it needs",
                    page,
                    needed,
                    location=location,
                )


class ReadingPath(SphinxDirective):
    has_content = True

    def run(self) -> list[nodes.Node]:
        source = self.env.srcdir
        labels, chapters = sources.labels(source), sources.chapter_numbers(source)
        links = LINK.findall("\n".join(self.content))
        path = [labels[link] for link in links if labels.get(link) in chapters]
        if not path:
            raise self.error("a reading path needs links such as [](#log-loss)")
        check(source, path, self.get_location())
        return self.parse_content_to_nodes()


def check_contents(app: Sphinx) -> None:
    check(app.srcdir, list(sources.chapter_numbers(app.srcdir)), "index")


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_directive("reading-path", ReadingPath)
    app.connect("builder-inited", check_contents)
    return {"parallel_read_safe": True}

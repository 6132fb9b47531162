"""Cut the pages into passages, for _static/search/ranking.js to rank.

Sphinx's own search ranks whole pages, and fetches each one for its excerpt, which a
browser forbids when the site is read from a folder.
"""

import json
import re
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx

from ..blocks.folds import is_folded
from ..figures.interactive import widget
from ..markup.one_line import plain
from ..page import scripts
from ..practice.questions import ask


@dataclass
class Passage:
    """From one heading, index entry, glossary term or API entry to the next."""

    page: str
    anchor: str
    title: str
    names: list[str] = field(default_factory=list)
    prose: list[str] = field(default_factory=list)
    code: list[str] = field(default_factory=list)  # Searched, but never shown.


def visible(parent: nodes.Element) -> Iterator[nodes.Element]:
    """The elements of a page in order, without folded code."""
    children = parent.children[1:] if is_folded(parent) else parent.children
    for node in children:
        if isinstance(node, nodes.Element) and not isinstance(node, widget | ask):
            yield node
            yield from visible(node)


def cut(page: str, doctree: nodes.document) -> list[Passage]:
    found: list[Passage] = []
    for node in visible(doctree):
        if isinstance(node, nodes.section):
            found.append(Passage(page, node["ids"][0], plain(node[0])))
        elif not found:
            continue
        elif isinstance(node, addnodes.desc_signature) and node["ids"]:
            name = node["fullname"]
            found.append(Passage(page, node["ids"][0], name, [f"ep.{name}"]))
        elif isinstance(node, nodes.definition_list_item):
            term = next(node.findall(nodes.term))
            if term["ids"]:
                found.append(Passage(page, term["ids"][0], plain(term)))
        elif isinstance(node, addnodes.index) and "inline" in node:
            names = [entry[1] for entry in node["entries"]]
            if not (found[-1].prose or found[-1].names):  # Straight under a heading.
                found[-1].anchor, found[-1].names = node["entries"][0][2], names
            else:
                anchor = node["entries"][0][2]
                found.append(Passage(page, anchor, found[-1].title, names))
        elif isinstance(node, nodes.paragraph | nodes.caption) or (
            isinstance(node, nodes.title) and isinstance(node.parent, nodes.admonition)
        ):
            found[-1].prose.append(plain(node).strip())
        elif isinstance(node, nodes.literal_block):
            words = re.findall(r"[A-Za-z_]\w{2,}", node.astext())
            found[-1].code = sorted({*found[-1].code, *words})
    return [passage for passage in found if passage.prose or passage.names]


class Collector:
    def __init__(self) -> None:
        self.pages: dict[str, list[Passage]] = {}

    def read(self, app: Sphinx, doctree: nodes.document, page: str) -> None:
        if app.builder.format == "html":
            self.pages[page] = cut(page, doctree)

    def write(self, app: Sphinx, error: Exception | None) -> None:
        if error or not self.pages:
            return
        pages = sorted(self.pages)
        book = {
            "titles": {page: plain(app.env.titles[page]) for page in pages},
            "all": [asdict(each) for page in pages for each in self.pages[page]],
        }
        script = f"const PASSAGES = {json.dumps(book, ensure_ascii=False)};\n"
        (app.outdir / "_static/search/passages.js").write_text(script, "utf-8")
        (app.outdir / "searchindex.js").unlink()  # Sphinx's own, which nothing reads.


def add_scripts(app: Sphinx, name: str, *_: object) -> None:
    if name == "search":
        scripts.add(app, "search/results.js")


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_css_file("search/search.css")
    app.connect("html-page-context", add_scripts)
    collector = Collector()
    app.connect("doctree-resolved", collector.read)
    app.connect("build-finished", collector.write)
    return {"parallel_read_safe": True}

"""Write each page that has code as a clean notebook, with its solutions at the end.

A chapter gets a second one for students, with an empty cell in place of each solution.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, cast
from urllib.parse import urljoin

import nbformat
from docutils import nodes
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from sphinx.application import Sphinx
from sphinxcontrib.bibtex.domain import BibtexDomain

from ..figures.interactive import widget
from ..practice.exercises import is_exercise, solution
from .markdown import markdown

KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
YOUR_ANSWER = "# Your answer"


class Page:
    def __init__(self, app: Sphinx, name: str) -> None:
        self.address = urljoin(app.config.html_baseurl, f"{name}.html")
        self.numbers = app.env.toc_fignumbers.get(name, {}).get("figure", {})
        self.solutions: list[nbformat.NotebookNode] = []
        self.exercise: nbformat.NotebookNode  # The heading of the latest one.

    def cells(self, parent: nodes.Node, depth: int) -> Iterator[nbformat.NotebookNode]:
        for node in parent.children:
            if isinstance(node, nodes.section):
                yield from self.cells(node, depth + 1)
            elif isinstance(node, nodes.title):
                yield self.heading(node, depth)
            elif isinstance(node, solution):
                self.solutions += [self.exercise, *self.cells(node, depth)]
                yield new_code_cell(YOUR_ANSWER)
            elif isinstance(node, nodes.container) and "cell" in node["classes"]:
                yield from self.code(node)
            elif isinstance(node, widget):
                continue
            elif text := markdown(node, self.address):
                if is_exercise(node):
                    self.exercise = self.heading(node.children[0], 3)
                yield new_markdown_cell(text)

    def heading(self, title: nodes.Node, depth: int) -> nbformat.NotebookNode:
        text = "".join(markdown(part, self.address) for part in title.children)
        return new_markdown_cell(f"{'#' * depth} {text}")

    def code(self, cell: nodes.container) -> Iterator[nbformat.NotebookNode]:
        source = next(cell.findall(nodes.literal_block)).astext().strip()
        folded = {"jupyter": {"source_hidden": True}} if "hide_mode" in cell else {}
        yield new_code_cell(source, metadata=folded)
        for caption in cell.findall(nodes.caption):
            number = ".".join(map(str, self.numbers.get(caption.parent["ids"][0], ())))
            text = markdown(caption, self.address)
            yield new_markdown_cell(f"**Fig. {number}** {text}")


def references(app: Sphinx, doctree: nodes.document) -> list[str]:
    """The entries of the bibliography that a page cites, in its order."""
    links = {link.get("refuri", "") for link in doctree.findall(nodes.reference)}
    cited = {link.partition("bibliography.html#")[2] for link in links}
    domain = cast(BibtexDomain, app.env.domains["cite"])
    return [
        "- " + markdown(domain.backend.paragraph(citation.formatted_entry), "")
        for citation in domain.citations
        if citation.citation_id in cited
    ]


def write(
    app: Sphinx,
    name: str,
    template: str,
    context: dict[str, Any],
    doctree: nodes.document | None,
) -> None:
    is_notebook = "kernelspec" in app.env.metadata.get(name, {})
    if not (doctree and is_notebook) or name == "index":
        return
    page = Page(app, name)
    title, *cells = page.cells(doctree, 0)
    cells = [title, new_markdown_cell(app.config.notebook_preface), *cells]
    if cited := references(app, doctree):
        cells.append(new_markdown_cell("\n".join(["## References", "", *cited])))
    path = Path(app.outdir, f"{name}.ipynb")
    if page.solutions:
        save(cells, path.with_stem(f"{path.stem}-exercises"))
        cells = [cell for cell in cells if cell.source != YOUR_ANSWER]
        cells += [new_markdown_cell("## Solutions"), *page.solutions]
    save(cells, path)
    context["notebook"] = path.name


def save(cells: list[nbformat.NotebookNode], path: Path) -> None:
    for k, cell in enumerate(cells):
        cell["id"] = f"cell-{k}"  # In place of a random one.
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(new_notebook(cells=cells, metadata={"kernelspec": KERNEL}), path)


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_config_value("notebook_preface", "", "html")
    app.connect("html-page-context", write)
    return {"parallel_read_safe": True}

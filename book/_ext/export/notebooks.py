"""Write each page that has code as a clean notebook.

A chapter's has its solutions at the end, and a second one holds only its exercises. A
lab's has no solutions. Where there is work to do, the cells are marked for nbgrader.
"""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, cast
from urllib.parse import urljoin

import nbformat
from docutils import nodes
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from sphinx.application import Sphinx
from sphinxcontrib.bibtex.domain import BibtexDomain

from ..blocks.copying import block_mark
from ..figures.interactive import widget
from ..practice.exercises import belonging, solution
from ..practice.tasks import exercises, is_exercise, is_lab, is_task
from .markdown import markdown

KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
YOUR_ANSWER = "*Your answer:*"
Cell = nbformat.NotebookNode


def named(cell: Cell, name: str) -> Cell:
    """By this name, _static/work/notebook.js finds the place of a reader's work."""
    cell.metadata["saved_as"] = name
    return cell


def for_marking(cell: Cell, name: str, is_check: bool) -> Cell:
    marks = {"schema_version": 3, "grade_id": name, "task": False}
    marks |= {"solution": not is_check, "grade": is_check, "locked": is_check}
    cell.metadata["nbgrader"] = marks | ({"points": 1} if is_check else {})
    return cell


class Page:
    """The cells of a page. Unless it is `to_work_in`, it gathers its solutions."""

    def __init__(self, app: Sphinx, name: str, to_work_in: bool) -> None:
        self.address = urljoin(app.config.html_baseurl, f"{name}.html")
        self.numbers = app.env.toc_fignumbers.get(name, {}).get("figure", {})
        self.to_work_in = to_work_in
        self.solutions: list[Cell] = []

    def cells(self, children: Iterable[nodes.Node], depth: int) -> Iterator[Cell]:
        for node in children:
            if isinstance(node, nodes.section):
                yield from self.cells(node.children, depth + 1)
            elif isinstance(node, nodes.title):
                yield self.heading(node, depth)
            elif isinstance(node, solution):
                self.solutions += self.cells(node.children, depth)
            elif isinstance(node, nodes.container) and "exercise" in node:
                yield from self.answer(node)
            elif isinstance(node, nodes.container) and "cell" in node["classes"]:
                # A folded cell tests the book's answers, which a lab's notebook lacks.
                if not (self.to_work_in and "hide_mode" in node):
                    yield from self.code(node)
            elif isinstance(node, nodes.admonition) and is_task(node):
                yield named(
                    new_markdown_cell(markdown(node, self.address)), node["name"]
                )
                if is_exercise(node):
                    self.solutions.append(self.heading(node.children[0], 3))
            elif not isinstance(node, widget) and (
                text := markdown(node, self.address)
            ):
                yield new_markdown_cell(text)

    def heading(self, title: nodes.Node, depth: int) -> Cell:
        text = "".join(markdown(part, self.address) for part in title.children)
        return new_markdown_cell(f"{'#' * depth} {text}")

    def answer(self, cell: nodes.container) -> Iterator[Cell]:
        (start,) = self.code(cell)
        if not self.to_work_in:  # The solution may use what it binds.
            self.solutions.append(new_code_cell(start.source))
            return
        yield for_marking(start, cell["exercise"], is_check=False)
        if "check" in cell:
            name = f"{cell['exercise']}-check"
            yield for_marking(new_code_cell(cell["check"]), name, is_check=True)

    def code(self, cell: nodes.container) -> Iterator[Cell]:
        mark = next(cell.findall(block_mark))
        folded = {"jupyter": {"source_hidden": True}} if "hide_mode" in cell else {}
        code = new_code_cell(mark["source"].strip(), metadata=folded)
        yield named(code, mark["facts"]["name"])
        for caption in cell.findall(nodes.caption):
            number = ".".join(map(str, self.numbers.get(caption.parent["ids"][0], ())))
            text = markdown(caption, self.address)
            yield new_markdown_cell(f"**Fig. {number}** {text}")


def exercises_alone(page: Page, doctree: nodes.document) -> Iterator[Cell]:
    """The exercises, after just the code that their own cells need."""
    marks = list(doctree.findall(block_mark))
    answers = [mark for mark in marks if mark["facts"]["kind"] == "answer"]
    steps = [s for m in answers for s in [*m["facts"]["steps"], *m["check_steps"]]]
    imports = [line for s in steps if isinstance(s, str) for line in s.splitlines()]
    if imports:
        yield new_code_cell("\n".join(dict.fromkeys(imports)))
    for number, mark in enumerate(marks):
        if number in steps and mark not in answers:
            yield new_code_cell(mark["source"].strip())
    for exercise in exercises(doctree):
        cells = list(page.cells([exercise, *belonging(exercise)], 2))
        yield from cells
        if all(cell.cell_type == "markdown" for cell in cells):
            yield new_markdown_cell(YOUR_ANSWER)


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
    page = Page(app, name, to_work_in=is_lab(doctree))
    title, *cells = page.cells(doctree.children, 0)
    opening = [title, new_markdown_cell(app.config.notebook_preface)]
    if cited := references(app, doctree):
        cells.append(new_markdown_cell("\n".join(["## References", "", *cited])))
    path = Path(app.outdir, f"{name}.ipynb")
    if page.solutions and not page.to_work_in:
        sheet = exercises_alone(Page(app, name, to_work_in=True), doctree)
        save([*opening, *sheet], path.with_stem(f"{path.stem}-exercises"))
        cells += [new_markdown_cell("## Solutions"), *page.solutions]
    save([*opening, *cells], path)
    context["notebook"] = path.name


def save(cells: list[Cell], path: Path) -> None:
    for k, cell in enumerate(cells):
        cell["id"] = f"cell-{k}"  # In place of a random one.
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(new_notebook(cells=cells, metadata={"kernelspec": KERNEL}), path)


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_config_value("notebook_preface", "", "html")
    app.connect("html-page-context", write)
    return {"parallel_read_safe": True}

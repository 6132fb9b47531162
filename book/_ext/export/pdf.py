"""What changes in the PDF: no folded code, smaller plots, and solutions set apart."""

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx

from ..practice.exercises import belonging, solution
from ..practice.questions import aside, ask
from ..practice.tasks import exercises


def gather_solutions(page: nodes.Element) -> None:
    """Move hints and solutions to a chapter's end, under their exercises' titles."""
    gathered = nodes.section("", nodes.title("", "Solutions"))
    for exercise in exercises(page):
        for check in list(exercise.findall(ask)):  # Paper gives no verdicts.
            check.parent.remove(check)
        helps = [n for n in belonging(exercise) if isinstance(n, aside | solution)]
        if helps:
            gathered += nodes.rubric("", "", *exercise.children[0].deepcopy().children)
        for node in helps:
            node.parent.remove(node)
            if isinstance(node, solution):
                node.insert(0, nodes.rubric("", "Solution"))
            gathered += node
    if len(gathered) > 1:
        next(page.findall(nodes.section)).append(gathered)


def run_in_rubrics(doctree: nodes.document) -> None:
    """A word such as "Hint" begins its paragraph, and is no heading."""
    for fold in [*doctree.findall(aside), *doctree.findall(solution)]:
        words = nodes.strong("", f"{fold.pop(0).astext()}. ")
        if isinstance(first := fold[0], nodes.paragraph):
            first.insert(0, words)
        else:
            fold.insert(0, nodes.paragraph("", "", words))


def adapt(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    if app.builder.format != "latex":
        return
    for cell in list(doctree.findall(nodes.container)):
        if cell.get("hide_mode") == "input":
            del cell[0]
            if not cell.children:
                cell.parent.remove(cell)
    for image in doctree.findall(nodes.image):
        image["width"] = "80%"
    for page in list(doctree.findall(addnodes.start_of_file)):
        gather_solutions(page)
    run_in_rubrics(doctree)
    # Sphinx writes no label for a named box, so links to theorems would dangle.
    written = {target.get("refid") for target in doctree.findall(nodes.target)}
    for box in list(doctree.findall(nodes.admonition)):
        if box["names"]:
            labels = [label for label in box["ids"] if label not in written]
            box.parent.insert(box.parent.index(box), nodes.target(ids=labels))
            box["ids"] = []


def leave_index_to_latex(app: Sphinx, doctree: nodes.document) -> None:
    """The site's index is in the contents, but the PDF has no such page."""
    if app.builder.format == "latex":
        for contents in doctree.findall(addnodes.toctree):
            pages = contents["includefiles"]
            contents["includefiles"] = [page for page in pages if page != "genindex"]


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("doctree-read", leave_index_to_latex)
    app.connect("doctree-resolved", adapt)
    return {"parallel_read_safe": True}

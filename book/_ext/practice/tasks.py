"""The box of a question, an exercise or a lab's step.

Its `name` comes from its title, so a reader's saved work follows it when it moves. Its
`parts` name the things in it that can be checked.
"""

from docutils import nodes
from sphinx.util.docutils import SphinxDirective

LONGEST_NAME = 54  # A notebook's cell takes it too, and has room for 64 characters.


def box(directive: SphinxDirective, kind: str, lead: str) -> nodes.admonition:
    (words,) = directive.arguments
    name = nodes.make_id(f"{kind} {words}")[:LONGEST_NAME]
    if directive.env.new_serialno(name):
        raise directive.error(f"this page already has the title {words!r}")
    title, _ = directive.parse_inline(f"{lead}. {words}")
    node = nodes.admonition(classes=[kind], ids=[name], name=name, parts=[])
    node += nodes.title("", "", *title)
    directive.set_source_info(node)
    return node


def is_task(node: nodes.Node) -> bool:
    return isinstance(node, nodes.admonition) and "parts" in node


def is_exercise(node: nodes.Node) -> bool:
    return isinstance(node, nodes.admonition) and "exercise" in node["classes"]


def exercises(page: nodes.Element) -> list[nodes.admonition]:
    return [box for box in page.findall(nodes.admonition) if is_exercise(box)]


def is_lab(page: nodes.Element) -> bool:
    return any("step" in box["classes"] for box in exercises(page))

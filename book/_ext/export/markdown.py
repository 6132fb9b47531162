"""Turn a finished page back into plain Markdown, which any notebook can show."""

import re
import textwrap
from urllib.parse import urljoin

from docutils import nodes
from sphinx.util import logging

from ..practice.questions import aside, ask
from ..practice.tasks import is_exercise

logger = logging.getLogger(__name__)
SPECIAL = re.compile(r"([\\`*_<>$|\[\]])")


def one_line(formula: nodes.Element) -> str:
    """In a quotation, Jupyter would take the ">" of a second line for mathematics."""
    return " ".join(formula.astext().split())


def markdown(node: nodes.Node, address: str) -> str:
    """Convert one node. Links within the book need the page's public `address`."""

    def inside(parent: nodes.Node, between: str = "") -> str:
        parts = (markdown(child, address) for child in parent.children)
        return between.join(part for part in parts if part)

    def item(mark: str, body: nodes.Node) -> str:
        indented = textwrap.indent(inside(body, "\n\n"), " " * len(mark))
        return mark + indented.lstrip()

    match node:
        case nodes.Text():
            return SPECIAL.sub(r"\\\1", node.astext())
        case nodes.math():
            return f"${one_line(node)}$"
        case nodes.math_block():
            return f"$${one_line(node)}$$"
        case nodes.literal():
            return f"`{node.astext()}`"
        case nodes.literal_block():
            return f"```\n{node.astext().rstrip()}\n```"
        case nodes.emphasis():
            return f"*{inside(node)}*"
        case nodes.strong() | nodes.title() | nodes.term() | nodes.rubric():
            return f"**{inside(node)}**"
        case nodes.reference():
            link = urljoin(address, node.get("refuri") or f"#{node.get('refid')}")
            return f"[{inside(node)}]({link})" if "://" in link else inside(node)
        case nodes.Invisible():
            return ""
        case nodes.paragraph() | nodes.inline() | nodes.caption() | nodes.entry():
            return inside(node)
        case nodes.bullet_list():
            return "\n".join(item("- ", child) for child in node.children)
        case nodes.enumerated_list():
            numbered = enumerate(node.children, node.get("start", 1))
            return "\n".join(item(f"{k}. ", child) for k, child in numbered)
        case nodes.table():
            head, *body = (
                [markdown(entry, address) for entry in row.children]
                for row in node.findall(nodes.row)
            )
            rows = [head, ["---"] * len(head), *body]
            return "\n".join(f"| {' | '.join(row)} |" for row in rows)
        case aside(children=[words, *rest]):
            text = "\n\n".join(markdown(part, address) for part in rest)
            return (
                f"<details><summary>{words.astext()}</summary>\n\n{text}\n\n</details>"
            )
        case ask() if is_exercise(node.parent):  # It repeats what the exercise asks.
            return ""
        case nodes.container() | nodes.compound() if not node.next_node(nodes.image):
            return inside(node, "\n\n")
        case nodes.Admonition() | nodes.block_quote():
            return textwrap.indent(inside(node, "\n\n"), "> ", lambda line: True)
        case (
            nodes.definition_list() | nodes.definition_list_item() | nodes.definition()
        ):
            return inside(node, "\n\n")
    logger.warning("a notebook cannot show a %s", type(node).__name__, location=node)
    return ""

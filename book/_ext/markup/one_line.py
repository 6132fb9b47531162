"""Write a formula as plain text on one line, for an excerpt or a control's name."""

import html
import re
import unicodedata
from xml.etree import ElementTree

from docutils import nodes

from .formulas import PARSER, fault

LOWERED = dict(
    zip("0123456789+−aehijklmnoprstx", "₀₁₂₃₄₅₆₇₈₉₊₋ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜₓ", strict=True)
)
RAISED = dict(zip("0123456789+−inT⊤′", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁱⁿᵀᵀ′", strict=True))
SPACED = "=<>≤≥≈≠→"


def plain(node: nodes.Node) -> str:
    """A node's text, with each formula written on one line."""
    if isinstance(node, nodes.Text):
        return re.sub(r"\s+", " ", node.astext())
    if isinstance(node, nodes.math):
        return on_one_line(node.astext())
    return "".join(map(plain, node.children))


def on_one_line(latex: str) -> str:
    if fault(latex):  # The build reports it, and must get that far.
        return "…"
    mathml = PARSER.convert_with_local_state(latex, displaystyle=False)
    # XML knows only a few of HTML's names for characters.
    mathml = re.sub(r"&\w+;", lambda name: html.escape(html.unescape(name[0])), mathml)
    return " ".join(written(ElementTree.fromstring(mathml)).split())


def written(element: ElementTree.Element) -> str:
    parts = [written(part) for part in element]
    match element.tag, parts:
        case "mfrac", [top, bottom]:
            return f"{grouped(top)}/{grouped(bottom)}"
        case "msqrt", _:
            return "√" + grouped("".join(parts))
        case "msub" | "munder", [base, low]:
            return base + shifted(low, LOWERED, "_")
        case "msup", [base, high]:
            return base + shifted(high, RAISED, "^")
        case "msubsup" | "munderover", [base, low, high]:
            return base + shifted(low, LOWERED, "_") + shifted(high, RAISED, "^")
        case "mtable", _:
            return "; ".join(parts)
        case "mtr", _:
            return ", ".join(parts)
    text = unicodedata.normalize("NFKC", element.text or "")
    text = re.sub("[\u2061-\u2064]", "", text)  # MathML's invisible operators.
    is_word = element.tag != "mn" and len(text) > 1
    return (
        f" {text} " if is_word or (text and text in SPACED) else text + "".join(parts)
    )


def grouped(text: str) -> str:
    text = text.strip()
    return text if re.fullmatch(r"\w|[\d.]+|\([^()]*\)", text) else f"({text})"


def shifted(text: str, small: dict[str, str], mark: str) -> str:
    if set(text) <= small.keys():
        return "".join(small[character] for character in text)
    return mark + grouped(text)

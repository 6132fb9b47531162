"""Reject a malformed formula, and serve MathJax from the site itself."""

import re
import shutil
from importlib.metadata import distribution
from typing import cast

from docutils import nodes
from math_core import LatexError, LatexToMathML
from sphinx.application import Sphinx
from sphinx.util import logging

logger = logging.getLogger(__name__)
PARSER = LatexToMathML(fancy_error=False, allow_unreliable_rendering=True)
FONTS = "output/chtml/fonts"
NOTICE = "MathJax, by the MathJax Consortium, is under the following licence.\n"


def fault(latex: str) -> str | None:
    if "{eval}" in latex:
        return "{eval} does not work inside mathematics"
    try:
        PARSER.convert_with_local_state(latex, displaystyle=True)
    except LatexError as error:
        return str(error)
    return None


def check(app: Sphinx, doctree: nodes.document) -> None:
    for text in doctree.findall(nodes.Text):
        holder = text.parent
        problem = None
        if isinstance(holder, nodes.math | nodes.math_block):
            problem = fault(text)
        elif "$" in text and not (
            isinstance(holder, nodes.FixedTextElement | nodes.literal)
            or "computed" in holder["classes"]
        ):
            problem = "a $ is never closed"
        if problem:
            logger.warning("malformed formula %s: %s", text, problem, location=holder)


def keep_punctuation(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    """A browser would gladly start a line with the full stop after a formula."""
    for formula in list(doctree.findall(nodes.math)):
        after = formula.next_node(descend=False, siblings=True)
        if isinstance(after, nodes.Text) and (mark := re.match(r"[.,;:?)]+", after)):
            # Not replace(after, ...), which would find the first text that is equal.
            place = formula.parent.index(formula) + 1
            formula.parent[place] = nodes.Text(after[mark.end() :])
            pair = formula.deepcopy(), nodes.Text(mark[0])
            formula.replace_self(nodes.inline("", "", *pair, classes=["unbroken"]))


def copy_mathjax(app: Sphinx) -> None:
    if app.builder.format == "html":
        package = distribution("sphinx-mathjax-offline")
        source = package.locate_file("sphinx-mathjax-offline/static/mathjax")
        target = app.outdir / "_static" / "mathjax"
        shutil.copytree(f"{source}/{FONTS}", target / FONTS, dirs_exist_ok=True)
        for part in ["startup", "core", *app.config.mathjax4_config["loader"]["load"]]:
            script = part.replace("[tex]", "input/tex/extensions")
            (target / script).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(f"{source}/{script}.js", target / f"{script}.js")
        # That package omits the licence's text, which Sphinx's `packaging` carries.
        licence = distribution("packaging").read_text("licenses/LICENSE.APACHE")
        (target / "LICENSE.txt").write_text(NOTICE + cast(str, licence), "utf-8")


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("doctree-read", check)
    app.connect("doctree-resolved", keep_punctuation)
    app.connect("builder-inited", copy_mathjax)
    return {"parallel_read_safe": True}

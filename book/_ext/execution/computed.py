"""The {eval} role, read as an f-string field: {eval}`loss:.3f`, {eval}`share:.0%`."""

import ast
import re

from docutils import nodes
from myst_nb.core.variables import RetrievalError
from myst_nb.ext.eval import retrieve_eval_data
from sphinx.application import Sphinx
from sphinx.util import logging
from sphinx.util.docutils import SphinxRole, is_role_registered

from .. import patches

logger = logging.getLogger(__name__)
SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def kernel_text(document: nodes.document, expression: str) -> str:
    """Evaluate an expression that gives a string, in the kernel of this page."""
    outputs = retrieve_eval_data(document, expression)
    if len(outputs) > 1:
        raise RetrievalError("it printed or warned as well as giving a value")
    return ast.literal_eval(outputs[0].data["text/plain"])


def typeset(text: str) -> str:
    """Write -2.5e-07 as −2.5 × 10⁻⁷. Anything but a number is left as it is."""
    number = re.fullmatch(r"([-+]?)([\d.,]+%?)(?:e([-+]\d+))?", text)
    if not number:
        return text
    sign, digits, exponent = number.groups()
    if exponent:
        power = "10" + str(int(exponent)).translate(SUPERSCRIPTS)
        digits = power if digits == "1" else f"{digits}\u00a0×\u00a0{power}"
    return sign.replace("-", "−") + digits


class Eval(SphinxRole):
    def run(self) -> tuple[list[nodes.Node], list[nodes.system_message]]:
        try:
            text = kernel_text(self.inliner.document, f'f"""{{{self.text}}}"""')
        except RetrievalError as error:
            logger.warning(
                "cannot evaluate %r: %s", self.text, error, location=self.get_location()
            )
            return [], []
        return [nodes.inline(text, typeset(text), classes=["computed"])], []


def setup(app: Sphinx) -> dict[str, bool]:
    app.setup_extension("myst_nb")
    patches.require(is_role_registered("eval"), "myst-nb's eval role")
    app.add_role("eval", Eval(), override=True)
    return {"parallel_read_safe": True}

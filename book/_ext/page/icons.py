"""Cut the theme's font of icons down to the few that the site shows."""

import re

from fontTools.subset import Options, Subsetter
from fontTools.ttLib import TTFont
from sphinx.application import Sphinx

from .. import patches

FONT = "_static/vendor/fontawesome/webfonts/fa-solid-900.woff2"
RULE = re.compile(r'((?:\.fa-[\w-]+,?)+)\{--fa:"([^"]+)"\}')


def cut_down(app: Sphinx, error: Exception | None) -> None:
    if error or app.builder.format != "html":
        return

    def text(*patterns: str) -> str:
        paths = (path for pattern in patterns for path in app.outdir.glob(pattern))
        return "".join(path.read_text("utf-8") for path in paths)

    styles = text("_static/styles/*.css")
    users = text("**/*.html", "_static/scripts/*theme.js")
    shown = set(re.findall(r"fa-[\w-]+", users))
    patches.require(bool(RULE.search(styles)), "the theme's rules for icons")
    # An icon is shown by a class in a page, or by its character in some other rule.
    kept = RULE.sub(
        lambda rule: rule[2] if shown & set(re.findall(r"fa-[\w-]+", rule[1])) else "",
        styles,
    )
    font = TTFont(app.outdir / FONT, recalcTimestamp=False)
    subsetter = Subsetter(Options(name_IDs=["*"]))  # Its names hold its credit.
    subsetter.populate(
        unicodes={ord(letter) for letter in kept if not letter.isascii()}
    )
    subsetter.subset(font)
    font.save(app.outdir / FONT)


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("build-finished", cut_down)
    return {"parallel_read_safe": True}

"""Cut the theme's icons down to the few that the site shows, in its font and styles."""

import re

from fontTools.subset import Options, Subsetter
from fontTools.ttLib import TTFont
from sphinx.application import Sphinx

from .. import patches

FONT = "_static/vendor/fontawesome/webfonts/fa-solid-900.woff2"
STYLES = "_static/styles/*.css"
RULE = re.compile(r'((?:\.fa-[\w-]+,?)+)\{--fa:"\\([0-9a-f]+)"\}')


def cut_down(app: Sphinx, error: Exception | None) -> None:
    if error or app.builder.format != "html":
        return

    def text(*patterns: str) -> str:
        paths = (path for pattern in patterns for path in app.outdir.glob(pattern))
        return "".join(path.read_text("utf-8") for path in paths)

    styles = text(STYLES)
    users = text("**/*.html", "_static/scripts/*theme.js")
    shown = set(re.findall(r"fa-[\w-]+", users))
    patches.require(bool(RULE.search(styles)), "the theme's rules for icons")

    def if_shown(rule: re.Match[str]) -> str:
        return rule[0] if shown & set(re.findall(r"fa-[\w-]+", rule[1])) else ""

    for sheet in app.outdir.glob(STYLES):
        sheet.write_text(RULE.sub(if_shown, sheet.read_text("utf-8")), "utf-8")
    # An icon is shown by a class in a page, or by its character in some other rule.
    kept = {int(code, 16) for _, code in RULE.findall(text(STYLES))}
    kept |= {ord(letter) for letter in styles if not letter.isascii()}
    font = TTFont(app.outdir / FONT, recalcTimestamp=False)
    subsetter = Subsetter(Options(name_IDs=["*"]))  # Its names hold its credit.
    subsetter.populate(unicodes=kept)
    subsetter.subset(font)
    font.save(app.outdir / FONT)


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("build-finished", cut_down)
    return {"parallel_read_safe": True}

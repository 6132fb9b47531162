"""Cut the theme's icons down to the few that the site shows, in its font and styles."""

import re

from fontTools.subset import Options, Subsetter
from fontTools.ttLib import TTFont
from sphinx.application import Sphinx

from .. import patches

FONT = "_static/vendor/fontawesome/webfonts/fa-solid-900.woff2"
NAME = re.compile(r"fa-[\w-]+")
RULE = re.compile(r'((?:\.fa-[\w-]+,?)+)\{--fa:"\\([0-9a-f]+)"\}')


def cut_down(app: Sphinx, error: Exception | None) -> None:
    if error or app.builder.format != "html":
        return

    users = *app.outdir.glob("**/*.html"), *app.outdir.glob("_static/scripts/*theme.js")
    shown = set(NAME.findall("".join(path.read_text("utf-8") for path in users)))

    def if_shown(rule: re.Match[str]) -> str:
        return rule[0] if shown.intersection(NAME.findall(rule[1])) else ""

    styles = ""
    for sheet in app.outdir.glob("_static/styles/*.css"):
        trimmed = RULE.sub(if_shown, sheet.read_text("utf-8"))
        sheet.write_text(trimmed, "utf-8")
        styles += trimmed
    patches.require(bool(RULE.search(styles)), "the theme's rules for icons")
    # An icon is shown by a class in a page, or by its character in some other rule.
    kept = {int(code, 16) for _, code in RULE.findall(styles)}
    kept |= {ord(letter) for letter in styles if not letter.isascii()}
    font = TTFont(app.outdir / FONT, recalcTimestamp=False)
    subsetter = Subsetter(Options(name_IDs=["*"]))  # Its names hold its credit.
    subsetter.populate(unicodes=kept)
    subsetter.subset(font)
    font.save(app.outdir / FONT)


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("build-finished", cut_down)
    return {"parallel_read_safe": True}

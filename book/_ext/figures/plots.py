"""Require alt text and captions, and give each plot a dark twin and a full size."""

import re
from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.builders import Builder
from sphinx.util import logging

from ..page import scripts

logger = logging.getLogger(__name__)
COLOUR = re.compile(r"(?<=: )#[0-9a-f]{6}\b")
UNSEEN = re.compile(r'(?ms)<metadata>.*</metadata>|<!--.*?-->|(?<=<g) id="\w+_\d+"|^ +')
PLACES = re.compile(r' (?:d|x|y)="[^"]*"|translate\([^)]*\)')
PIXELS_PER_POINT = 1.44  # A little over life size, to match the text.


def is_plot(image: nodes.image) -> bool:
    return "mime_type" in image.parent.attributes


def process(app: Sphinx, doctree: nodes.document) -> None:
    for image in list(doctree.findall(nodes.image)):
        if not image.get("alt", "").strip():
            logger.warning("figure has no alt text", location=image)
        if not is_plot(image):
            continue
        figure = image.parent.parent.parent
        if not (figure["names"] and figure.next_node(nodes.caption)):
            logger.warning("figure needs a name and a caption", location=image)
        elif image["uri"].endswith(".svg"):
            image.replace_self(light_and_dark(app, image, figure["names"][0]))


def compact(svg: str) -> str:
    """Drop what is not drawn, and give places to a hundredth of a point.

    The metadata also holds the time of day, which would make every build differ.
    """

    def rounded(place: re.Match[str]) -> str:
        return re.sub(r"\d+\.\d{3,}", lambda x: f"{float(x[0]):.2f}", place[0])

    return re.sub(r" ?\n+", " ", PLACES.sub(rounded, UNSEEN.sub("", svg)))


def light_and_dark(app: Sphinx, image: nodes.image, name: str) -> nodes.container:
    source = Path(app.env.relfn2path(image["uri"])[1])
    light = compact(source.read_text("utf-8"))
    palette = app.config.dark_palette
    if strays := set(COLOUR.findall(light)) - set(palette):
        logger.warning(
            "figure uses colours that have no dark twin: %s",
            ", ".join(sorted(strays)),
            location=image,
        )
    dark = COLOUR.sub(lambda found: palette.get(found[0], found[0]), light)

    # A lazy image that is hidden is never fetched. Its size keeps the page steady.
    points = re.findall(r'(width|height)="([\d.]+)pt"', light)[:2]
    size = {side: f"{float(length) * PIXELS_PER_POINT:.0f}" for side, length in points}

    # The theme would hide a caption that directly followed a hidden image.
    pair = nodes.container(classes=["plot"])
    for theme, svg in ("light", light), ("dark", dark):
        path = source.with_name(f"{name}-{theme}.svg")
        path.write_text(svg, "utf-8")
        uri = image["uri"].replace(source.name, path.name)
        classes = [f"only-{theme}"]  # Sphinx links an image with a size to its file.
        alt = image.get("alt", "")
        pair += nodes.image(uri=uri, alt=alt, classes=classes, loading="lazy", **size)
    return pair


def count_from_one(app: Sphinx, builder: Builder) -> None:
    """Sphinx gives the pages outside the chapters one counter. LaTeX keeps its own."""
    for page in app.env.toc_fignumbers.values():
        numbers = page.get("figure", {})
        for count, (name, number) in enumerate(numbers.items(), start=1):
            numbers[name] = (*number[:-1], count)


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_config_value("dark_palette", {}, "env")
    app.add_css_file("figures/figures.css")
    scripts.add(app, "figures/enlarge.js")
    app.connect("doctree-read", process, priority=400)  # Before images are collected.
    app.connect("write-started", count_from_one)
    return {"parallel_read_safe": True}

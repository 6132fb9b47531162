"""What a page tells search engines and reference managers about itself.

Its front matter gives a `description`, and a `topic` if its title lacks the usual name.
"""

from html import escape
from typing import Any
from urllib.parse import urljoin

from docutils import nodes
from sphinx.application import Sphinx

from ..markup.one_line import plain


def describe(
    app: Sphinx,
    name: str,
    template: str,
    context: dict[str, Any],
    doctree: nodes.document | None,
) -> None:
    if doctree is None:
        return
    config, own = app.config, app.env.metadata[name]
    title, book = plain(app.env.titles[name]), config.citation
    topic = own.get("topic", title)
    is_whole = name == config.root_doc
    context["browser_title"] = topic if is_whole else f"{topic} — {config.project}"
    shared = {"og:title": topic}
    tags = {
        "citation_title": book["title"] if is_whole else title,
        "citation_book_title": book["title"],
        "citation_author": book["authors"][0]["name"],
        "citation_publication_date": f"{book['date-released']:%Y/%m/%d}",
    }
    if config.html_baseurl:
        tags["citation_public_url"] = urljoin(config.html_baseurl, f"{name}.html")
    if "description" in own:
        tags["description"] = shared["og:description"] = own["description"]
    context["meta"] = {**(context["meta"] or {}), **shared}
    for key, value in tags.items():
        context["metatags"] += f'<meta name="{key}" content="{escape(value)}" />\n'


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_config_value("citation", {}, "html")
    app.connect(
        "html-page-context", describe, priority=400
    )  # Before Open Graph's tags.
    return {"parallel_read_safe": True}

"""The {progress} directive, and the list of the book's tasks that its script reads."""

import json
from collections.abc import Iterator

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util.docutils import SphinxDirective

from ..markup.one_line import plain
from ..page import scripts
from .tasks import is_task


class Progress(SphinxDirective):
    """Its content stands where the script cannot run."""

    has_content = True

    def run(self) -> list[nodes.Node]:
        return [nodes.container("", *self.parse_content_to_nodes(), ids=["progress"])]


def note_tasks(app: Sphinx, doctree: nodes.document) -> None:
    app.env.metadata[app.env.docname]["tasks"] = [
        {"name": box["name"], "title": plain(box[0]), "parts": box["parts"]}
        for box in doctree.findall(nodes.admonition)
        if is_task(box)
    ]


def in_order(env: BuildEnvironment, page: str) -> Iterator[str]:
    yield page
    for other in env.toctree_includes.get(page, []):
        yield from in_order(env, other)


def add_script(
    app: Sphinx, name: str, template: str, context: object, page: nodes.document | None
) -> None:
    if page and "progress" in [
        i for n in page.findall(nodes.container) for i in n["ids"]
    ]:
        env = app.env
        pages = {
            page: {"title": plain(title), "tasks": env.metadata[page].get("tasks", [])}
            for page in in_order(env, app.config.root_doc)
            if (title := env.titles.get(page))
        }
        listed = json.dumps(pages).replace("<", "\\u003c")
        app.add_js_file(None, body=listed, type="application/json", id="tasks")
        scripts.add(app, "practice/progress.js")


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_directive("progress", Progress)
    app.connect("doctree-read", note_tasks)
    app.connect("html-page-context", add_script)
    return {"parallel_read_safe": True}

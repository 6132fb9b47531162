"""The {exercise-sheets} directive: a table of each chapter's exercises, unsolved."""

from pathlib import PurePosixPath

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

from .. import sources

HEAD = "| Chapter | To work in | To print |\n|---|---|---|\n"
ROW = (
    '| [](#{name}) | <a href="{root}{page}-exercises.ipynb" download>notebook</a> '
    '| <a href="{root}{page}.html?exercises">sheet</a> |\n'
)


class ExerciseSheets(SphinxDirective):
    def run(self) -> list[nodes.Node]:
        root = "../" * self.env.docname.count("/")
        rows = (
            ROW.format(name=PurePosixPath(page).name, root=root, page=page)
            for page in sources.chapter_numbers(self.env.srcdir)
        )
        return self.parse_text_to_nodes(HEAD + "".join(rows))


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_directive("exercise-sheets", ExerciseSheets)
    return {"parallel_read_safe": True}

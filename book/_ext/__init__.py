"""The book's Sphinx extension, with one folder for each feature.

A feature's scripts and styles are in the folder of the same name in _static. The
modules listed here have a `setup`, and the others are imported by them.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:  # Kernels import this package too, and have no use for Sphinx.
    from sphinx.application import Sphinx

MODULES = {
    # The kernels come first, so that they can get ahead with their imports.
    "execution": ["kernels", "computed", "preview"],
    "page": ["theme", "scripts", "icons", "metadata"],
    "markup": [
        "chapters",
        "formulas",
        "main_formulas",
        "reading_paths",
        "skippable",
        "terms",
    ],
    "figures": ["plots", "interactive"],
    "blocks": ["copying", "folds"],
    "run": ["buttons", "wheels"],
    "practice": ["questions", "exercises", "progress", "sheets"],
    "work": ["offers"],
    "search": ["passages"],
    "export": ["downloads", "notebooks", "pdf"],
}


def setup(app: "Sphinx") -> dict[str, bool]:
    for feature, modules in MODULES.items():
        for module in modules:
            app.setup_extension(f"{__name__}.{feature}.{module}")
    return {"parallel_read_safe": True}

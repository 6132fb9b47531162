"""Run ruff on each page's cells, for `make lint`, and place each fault in its page."""

import subprocess
import sys
import tempfile
from pathlib import Path

from tests.chapters.source import CELL
from tests.checkout import PAGES, ROOT

# Cells repeat their imports on purpose, so that each can be copied alone.
RULES = "--select", "E,W,F,UP,NPY", "--ignore", "E402,F811"


def code_alone(page):
    """A page's cells, each on the lines where it stands."""
    code = ""
    for cell in CELL.finditer(page):
        code += "\n" * (page.count("\n", 0, cell.start(1)) - code.count("\n"))
        # An answer cell imports what its reader will need.
        is_answer = "tags: [answer]" in cell[0]
        for line in cell[1].splitlines():
            unused = is_answer and line.startswith(("import ", "from "))
            code += f"{line}{'  # noqa: F401' * unused}\n"
    return code


def faults(pages):
    with tempfile.TemporaryDirectory() as folder:
        for name, text in pages.items():
            path = Path(folder, "book", f"{name}.py")
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(code_alone(text), "utf-8")
        command = sys.executable, "-m", "ruff", "check", "-q", "--output-format=concise"
        result = subprocess.run(
            [*command, *RULES], cwd=folder, capture_output=True, text=True
        )
    return result.stdout.replace(".py:", ".md:") + result.stderr


if __name__ == "__main__":
    texts = {page: (ROOT / f"book/{page}.md").read_text("utf-8") for page in PAGES}
    del texts["appendix/writing"]  # Its cells are only shown.
    sys.exit(faults(texts) or None)

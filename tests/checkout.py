"""The checkout, copies of it, and programs run outside it."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
SITE = ROOT / "_build" / "html"
PAGES = sorted(
    path.relative_to(ROOT / "book").with_suffix("").as_posix()
    for path in (ROOT / "book").glob("**/*.md")
)
RECIPES = [page for page in PAGES if page.startswith("recipes/")]
LABS = [page for page in PAGES if page.startswith("labs/")]
NOT_PARTS = "answers/", "appendix/", "labs/", "recipes/"
CHAPTERS = [page for page in PAGES if "/" in page and not page.startswith(NOT_PARTS)]


def program(name):
    """The path of a program. Without it a test is skipped, except in CI."""
    if path := shutil.which(name):
        return path
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not on the PATH")


def run(*command, cwd, **env):
    """Run a command, with its two output streams together in .stdout."""
    clean = {"MPLBACKEND": "agg", "PYTHONPATH": "", "MAKEFLAGS": "", "NO_COLOR": "1"}
    return subprocess.run(
        command,
        cwd=cwd,
        env=os.environ | clean | env,
        text=True,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )


def output(*command, cwd, **env):
    """What a command prints. It must succeed."""
    result = run(*command, cwd=cwd, **env)
    assert result.returncode == 0, result.stdout[-5000:]
    return result.stdout


def copy_checkout(target):
    ignore = shutil.ignore_patterns(".*", "_build", "__pycache__", "tests")
    return shutil.copytree(ROOT, target, ignore=ignore)


def make(copy, *arguments):
    """Run make in a copy, with this environment but the copy's own src."""
    return run(
        "make", *arguments, f"VENV={sys.prefix}", "READY=ready", "-o", "ready",
        cwd=copy, PYTHONPATH=str(copy / "src"),
    )  # fmt: skip


def plant_error(copy):
    """Make a copy's cross entropy wrong by one percent."""
    with (copy / "src/entroplane/__init__.py").open("a") as source:
        source.write(
            "_right = cross_entropy\n"
            "cross_entropy = lambda *args, **options: 1.01 * _right(*args, **options)\n"
        )


def new_environment(directory):
    """Make an empty environment, and return its Python."""
    output(sys.executable, "-m", "venv", "env", cwd=directory)
    return directory / "env" / "bin" / "python"


def pip(python, *arguments):
    """Run an environment's pip, with the versions in the lock."""
    pins = str(ROOT / "requirements.txt")
    output(
        python, "-m", "pip", "-q", *arguments, cwd=python.parent, PIP_CONSTRAINT=pins
    )

"""The blocks with a Run button work natively on the versions in Pyodide's lock."""

import json
import re
import sys

import pytest

from tests.checkout import PAGES, SITE, output, program
from tests.site.browser.pyodide import official_lock
from tests.site.cells import runnable_blocks
from tests.site.outputs import agree, is_portable
from tests.site.slow.pasting import paste

pytestmark = pytest.mark.full
# The libraries that blocks import, and those that the site's own wheels import.
LIBRARIES = "matplotlib narwhals pandas scikit-learn sympy typing-extensions wrapt"


def runnable():
    return [copy for name in PAGES for _, copy in runnable_blocks(name)]


def wheels():
    return json.loads((SITE / "_static/run/settings.json").read_text())["wheels"]


@pytest.fixture(scope="module")
def python(site, tmp_path_factory):
    """Only what a browser would have: no library is added to please another."""
    lock, directory = official_lock(), tmp_path_factory.mktemp("pyodide")
    series = lock["info"]["python"].rpartition(".")[0]
    output(program(f"python{series}"), "-m", "venv", "env", cwd=directory)
    names = LIBRARIES.split()
    for name in names:  # The list grows as it is read.
        names += set(lock["packages"][name]["depends"]) - set(names)
    pins = [f"{name}=={lock['packages'][name]['version']}" for name in names]
    ours = [site / "_static/run" / wheel for wheel in wheels().values()]
    python = directory / "env/bin/python"
    install = "-m", "pip", "install", "-q", "--no-compile", "--no-deps"
    output(python, *install, *pins, *ours, cwd=directory)
    return python


def test_each_import_is_in_the_lock_file_or_the_site(site):
    code = "\n".join(copy.code for copy in runnable())
    imported = set(re.findall(r"(?m)^ *(?:import|from(?= \S+ import)) (\w+)", code))
    locked = {m for p in official_lock()["packages"].values() for m in p["imports"]}
    assert "sklearn" in imported
    assert imported - locked - wheels().keys() <= sys.stdlib_module_names
    assert not imported & {"concurrent", "multiprocessing", "pydoc_data", "threading"}


def test_the_blocks_that_need_more_than_numpy(python, tmp_path):
    blocks = [
        copy
        for copy in runnable()
        if copy.is_run
        and set(re.findall(r"(?:import|from) (\w+)", copy.code)) - {"numpy"}
    ]
    faults = []
    results = paste(python, tmp_path, [copy.code for copy in blocks])
    for copy, (said, error) in zip(blocks, results, strict=True):
        own = said.splitlines()[-len(copy.prints.splitlines()) :] if copy.prints else []
        if error or (is_portable(copy.code) and not agree("\n".join(own), copy.prints)):
            faults.append(f"{copy.code[-600:]}\n{error or own}\n{copy.prints}")
    assert not faults, "\n\n".join(faults)

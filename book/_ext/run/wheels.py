"""What a Python in the browser needs from the site: wheels, and where Pyodide is.

The site gets a wheel of this checkout's package, and one of each pure-Python library
that Pyodide lacks, made again from its installed files so that nothing is downloaded.
"""

import json
import shutil
import zipfile
from importlib.metadata import distribution
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder
from packaging.requirements import Requirement
from sphinx.application import Sphinx

from ..blocks import names

OURS = "entroplane"
# These record one installation, and are no part of a wheel.
NOT_PACKED = "INSTALLER", "REQUESTED", "direct_url.json"


def repack(name: str, directory: Path) -> Path:
    library = distribution(name)
    files = [f for f in library.files or [] if f.hash and f.name not in NOT_PACKED]
    stem = f"{name}-{library.version}"
    record = [f"{f},sha256={f.hash.value},{f.size}" for f in files if f.hash]
    record.append(f"{stem}.dist-info/RECORD,,")
    contents = {str(f): f.read_binary() for f in files}
    contents[f"{stem}.dist-info/RECORD"] = "\n".join(record).encode()
    path = directory / f"{stem}-py3-none-any.whl"
    with zipfile.ZipFile(path, "w") as wheel:
        for file, data in sorted(contents.items()):  # ZipInfo has one fixed date.
            wheel.writestr(zipfile.ZipInfo(file), data, zipfile.ZIP_DEFLATED)
    return path


def requirements(name: str) -> list[str]:
    """The libraries that one needs, without those of its extras."""
    listed = map(Requirement, distribution(name).requires or [])
    return [r.name for r in listed if not r.marker or r.marker.evaluate({"extra": ""})]


def stock(app: Sphinx, error: Exception | None) -> None:
    if error or app.builder.format != "html":
        return
    directory = app.outdir / "_static" / "run"
    (ours,) = WheelBuilder(str(app.confdir)).build(
        directory=str(directory), versions=["standard"]
    )
    wheels = {name: repack(name, directory).name for name in app.config.pyodide_wheels}
    settings = {
        "pyodide": app.config.pyodide_url.rstrip("/") + "/",
        "version": app.config.pyodide_version,
        "wheels": {OURS: Path(ours).name, **wheels},
        # Our own package fetches SciPy only for the calls that need it.
        "requires": {OURS: ["numpy"], **{name: requirements(name) for name in wheels}},
    }
    (directory / "settings.json").write_text(json.dumps(settings), "utf-8")
    shutil.copy(names.__file__, directory)  # A run follows the reader's own edits.


def setup(app: Sphinx) -> dict[str, bool]:
    for name in "pyodide_url", "pyodide_version":
        app.add_config_value(name, "", "html")
    app.add_config_value("pyodide_wheels", [], "env")
    app.connect("build-finished", stock)
    return {"parallel_read_safe": True}

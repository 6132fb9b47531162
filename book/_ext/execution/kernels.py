"""Run pages side by side, each in a fresh kernel that starts quickly.

Importing the scientific libraries takes longer than most pages do. So each worker
imports them once, in a fork server, and every kernel begins as a copy of that. On
macOS a copy of a process that has used the system's frameworks may crash, and NumPy and
matplotlib use them. So there each kernel starts afresh.
"""

import os
import sys
import tempfile
from collections.abc import Sequence
from multiprocessing import forkserver, get_context, set_start_method
from pathlib import Path
from typing import Any

from docutils import nodes
from jupyter_client.manager import AsyncKernelManager
from sphinx import builders
from sphinx.application import Sphinx
from sphinx.util import logging

from .. import patches
from .kernel_process import serve

logger = logging.getLogger(__name__)
PRELOADED = "ipykernel.kernelapp matplotlib.pyplot pandas sklearn.linear_model sympy"


class ForkedKernel(AsyncKernelManager):
    image_format = "svg"
    start = "spawn" if sys.platform == "darwin" else "forkserver"

    async def start_kernel(self, *, cwd: str, **options: Any) -> None:  # type: ignore[override]
        # Two kernels can race for one TCP port, but not for a private socket.
        self.sockets = tempfile.TemporaryDirectory()
        self.transport, self.ip = "ipc", os.path.join(self.sockets.name, "kernel")
        self.write_connection_file()
        arguments = cwd, self.connection_file, self.image_format
        context: Any = get_context(self.start)
        self.process = context.Process(target=serve, args=arguments)
        self.process.start()

    async def is_alive(self) -> bool:  # type: ignore[override]
        return self.process.is_alive()

    async def shutdown_kernel(self, **options: Any) -> None:  # type: ignore[override]
        self.process.kill()
        self.process.join()


def deal(pages: Sequence[str], workers: int) -> list[Sequence[str]]:
    """Deal pages out like cards. Sphinx would give one worker a whole slow part."""
    return [pages[k::workers] for k in range(min(workers, len(pages)))]


def configure(app: Sphinx) -> None:
    from myst_nb.core.execute import inline

    client = inline.ModifiedNotebookClient
    patches.replace(client, "create_kernel_manager", lambda _: ForkedKernel())
    patches.replace(builders, "make_chunks", deal)
    patches.replace(ForkedKernel, "_async_is_alive", ForkedKernel.is_alive)
    ForkedKernel.image_format = "pdf" if app.builder.format == "latex" else "svg"


def refuse_warnings(app: Sphinx, doctree: nodes.document) -> None:
    for block in doctree.findall(nodes.literal_block):
        if "stderr" in block["classes"]:
            logger.warning("a cell warned: %s", block.astext(), location=block)


def setup(app: Sphinx) -> dict[str, bool]:
    site = str(Path(__file__).parents[2]), os.environ.get("PYTHONPATH")
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, site))
    os.environ["MPLBACKEND"] = "module://matplotlib_inline.backend_inline"
    # From Python 3.14 any extension's process would start the fork server, here. The
    # workers could then neither use that one nor start their own.
    set_start_method("spawn", force=True)
    forkserver.set_forkserver_preload([serve.__module__, *PRELOADED.split()])
    # If no workers will follow, import while Sphinx starts up.
    if app.parallel <= 1 and ForkedKernel.start == "forkserver":
        forkserver.ensure_running()
    app.connect("builder-inited", configure)
    app.connect("doctree-read", refuse_warnings)
    return {"parallel_read_safe": True}

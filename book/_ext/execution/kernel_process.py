"""What a kernel's process runs. It stands apart so that it need not import Sphinx."""

import gc
import os
from multiprocessing import parent_process
from multiprocessing.process import BaseProcess
from threading import Thread

from .. import patches

# Python would spend a third of its start-up looking for garbage among the libraries.
gc.set_threshold(100_000)


def end_with(worker: BaseProcess) -> None:
    """When a build crashes, Sphinx kills its workers. No kernel may outlive one."""
    worker.join()
    os._exit(1)


def serve(directory: str, connection_file: str, image_format: str) -> None:
    from ipykernel.iostream import OutStream
    from ipykernel.kernelapp import IPKernelApp

    gc.freeze()
    Thread(target=end_with, args=[parent_process()], daemon=True).start()
    # Send a cell's text whole. A timer would cut it in a new place on each run.
    patches.replace(OutStream, "flush_interval", 3600)
    os.chdir(directory)
    IPKernelApp.launch_instance(
        [
            f"--f={connection_file}",
            f"--InlineBackend.figure_formats={image_format}",
            "--HistoryManager.enabled=False",
            "--log-level=CRITICAL",  # Or each kernel prints how to connect to it.
        ]
    )

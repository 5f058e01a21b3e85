"""Running one notebook with papermill, and reading what it found or why it stopped."""

import logging
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from copy import deepcopy
from dataclasses import dataclass
from tempfile import TemporaryDirectory
from typing import Any
from weakref import WeakSet

import papermill
import psutil
from jupyter_client import AsyncKernelManager
from jupyter_client.kernelspec import KernelSpec
from nbclient.exceptions import DeadKernelError
from nbformat import NotebookNode, v4

from hebbnb.publish.sources import has_tag
from hebbnb.support.machine import cores, memory, open_files

_USER_ERRORS = ("InputError", "NotEnoughData")


@dataclass(frozen=True)
class Failure:
    cell: int
    kind: str
    message: str

    @property
    def lacks_data(self) -> bool:
        return self.kind == "NotEnoughData"

    def __str__(self) -> str:
        cause = self.message if self.kind in _USER_ERRORS else f"{self.kind}: {self.message}"
        return f"cell {self.cell}: {' '.join(cause.split())}"


def failure(notebook: NotebookNode) -> Failure | None:
    """The first error, with cells counted from 1 as they stand in the chapter's source."""
    cells = [cell for cell in notebook.cells if not has_tag(cell, "injected-parameters")]
    for number, cell in enumerate(cells, 1):
        for output in outputs([cell]):
            if output.output_type == "error":
                return Failure(number, output.ename, output.evalue)
    return None


def outputs(cells: Iterable[NotebookNode]) -> list[NotebookNode]:
    return [output for cell in cells for output in cell.get("outputs", [])]


def record(output: NotebookNode, kind: str) -> Any:
    """What `Chapter` attached to an output, such as a "claim" or a list of "data", or else None."""
    return output.get("metadata", {}).get("hebbnb", {}).get(kind)


def records(notebook: NotebookNode, kind: str) -> list[Any]:
    return [found for output in outputs(notebook.cells) if (found := record(output, kind)) is not None]


_THREAD_LIMITS = (
    "NUMBA_NUM_THREADS",
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
)
# A page shows no progress, and takes its preset from its parameters alone.
_ENVIRONMENT = {"HEBBNB_PROGRESS": "off", "HEBBNB_PRESET": "default", "OMP_WAIT_POLICY": "passive"}
# A kernel starts sooner without its debugger, and if the collector looks less often while the libraries load.
_START = (
    "import gc, sys; sys.modules['debugpy'] = None; gc.set_threshold(20_000); "
    "from ipykernel.kernelapp import launch_new_instance; launch_new_instance()"
)
_FILES_A_KERNEL, _FILES_SPARE = 32, 48
_running: WeakSet[AsyncKernelManager] = WeakSet()
# Errors are read from the executed notebook, so papermill's own account of them is noise.
logging.getLogger("papermill").setLevel(logging.CRITICAL)


def execute(
    notebook: NotebookNode,
    parameters: Mapping[str, Any],
    threads: int = 1,
    before_cell: Callable[[], None] = lambda: None,
    export_to: str = "",
) -> NotebookNode:
    """The executed notebook. If a cell fails, it holds the error, and later cells have no output."""
    with TemporaryDirectory(prefix="hebbnb-") as scratch:
        folders = {"IPYTHONDIR": scratch, "HEBBNB_EXPORT_SCRATCH": export_to}

        class ThisInterpreter(AsyncKernelManager):
            # Whatever kernels and IPython profile the user has, run the Python that runs us, unadorned.
            kernel_spec = KernelSpec(
                argv=[sys.executable, "-P", "-c", _START, "-f", "{connection_file}"],
                language="python",
                env=dict.fromkeys(_THREAD_LIMITS, str(threads)) | _ENVIRONMENT | folders,
            )

            def __init__(self, **options: Any) -> None:
                if os.name == "posix":
                    options.update(transport="ipc", ip=f"{scratch}/k")
                super().__init__(**options)
                _running.add(self)

        # papermill returns nothing after an error, so hold on to the notebook and the cell that it fills in.
        held: dict[str, NotebookNode] = {}

        def start_cell(cell: NotebookNode, cell_index: int) -> None:
            held["cell"] = cell
            before_cell()

        try:
            papermill.execute_notebook(
                deepcopy(notebook),
                None,
                dict(parameters),
                progress_bar=False,
                start_timeout=300,
                shutdown_kernel="immediate",
                kernel_manager_class=ThisInterpreter,
                extra_arguments=["--InteractiveShellApp.ignore_cwd=True", "--log-level=CRITICAL"],
                on_notebook_start=lambda notebook: held.update(notebook=notebook),
                on_cell_execute=start_cell,
            )
        except papermill.PapermillExecutionError:
            pass
        except DeadKernelError:
            cause = (
                f"Python was stopped, perhaps for lack of memory: the limit here is {memory() / 1e9:.1f} GB"
            )
            held["cell"].outputs.append(v4.new_output("error", ename="KernelDied", evalue=cause))
        return _tidy(held["notebook"])


def _tidy(notebook: NotebookNode) -> NotebookNode:
    """Drop papermill's banners, paths and timings."""
    notebook.cells = [cell for cell in notebook.cells if not has_tag(cell, "papermill-error-cell-tag")]
    for part in (notebook, *notebook.cells):
        part.metadata.pop("papermill", None)
        part.metadata.pop("execution", None)
    return notebook


def affordable(jobs: int | None = None) -> int:
    """How many kernels to run at once: `jobs`, or one for each core and 2 GB, within the open-file limit."""
    wanted = jobs or min(cores(), int(memory() // 2e9) - 1)
    return max(1, min(wanted, (open_files() - _FILES_SPARE) // _FILES_A_KERNEL))


@contextmanager
def pool(jobs: int) -> Iterator[ThreadPoolExecutor]:
    """Threads that each drive a kernel. Leaving the block, for any reason, stops them all at once."""
    threads = ThreadPoolExecutor(jobs)
    try:
        yield threads
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        for manager in list(_running):
            if pid := getattr(manager.provisioner, "pid", None):
                with suppress(psutil.Error):
                    if psutil.Process(pid).ppid() == os.getpid():
                        psutil.Process(pid).kill()

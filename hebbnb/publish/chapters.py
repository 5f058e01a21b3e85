"""Running chapters side by side, each only if something that it depends on has changed."""

import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import contextmanager

from nbformat import NotebookNode

from hebbnb import params
from hebbnb.cache import remember
from hebbnb.errors import ChapterFailed
from hebbnb.limits import cores, memory
from hebbnb.publish import kernel, sources
from hebbnb.publish.inputs import changed_parameters, run_key
from hebbnb.publish.results import failure

# The longest chapters start first, so that no core is left to finish one alone.
_LONGEST = ("10", "16", "11", "13", "14", "08")
_BYTES_A_CHAPTER = 2e9


def _run_chapter(name: str, key: str, settings: params.Settings, threads: int) -> NotebookNode:
    """The executed chapter. Lacking data is a result; any other error raises ChapterFailed."""

    def compute() -> NotebookNode:
        notebook = sources.read_chapter(name)
        executed = kernel.execute(notebook, changed_parameters(notebook, settings), threads)
        if (error := failure(executed)) and not error.lacks_data:
            raise ChapterFailed(f"chapter {name}, {error}")
        return executed

    return remember(f"chapter-{name}", key, compute)


def _place_in_queue(name: str) -> int:
    return [*_LONGEST, name[:2]].index(name[:2])


def default_jobs() -> int:
    return max(1, min(cores(), int(memory() // _BYTES_A_CHAPTER) - 1))


@contextmanager
def kernel_pool(jobs: int) -> Iterator[ThreadPoolExecutor]:
    """Threads that each drive a kernel. Leaving the block, for any reason, stops them all."""
    pool = ThreadPoolExecutor(jobs)
    try:
        yield pool
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        kernel.stop_all()


def run_chapters(
    names: Sequence[str], settings: params.Settings, tell: Callable[[str], None] = lambda line: None
) -> dict[str, NotebookNode]:
    """The executed chapters, in the order given. `tell` gets a line as each one ends."""
    early = sorted((name for name in names if name != sources.REPORT), key=_place_in_queue)
    jobs = max(1, min(default_jobs(), len(early)))
    keys = {name: run_key(name, settings) for name in names}
    done: dict[str, NotebookNode] = {}

    def timed(name: str) -> tuple[str, NotebookNode, float]:
        start = time.perf_counter()
        return (
            name,
            _run_chapter(name, keys[name], settings, max(1, cores() // jobs)),
            time.perf_counter() - start,
        )

    with kernel_pool(jobs) as pool:
        # The report reads the other chapters, so it waits for them.
        for batch in (early, [name for name in names if name == sources.REPORT]):
            for future in as_completed([pool.submit(timed, name) for name in batch]):
                name, done[name], seconds = future.result()
                ending = f"; stopped early: {error.message}" if (error := failure(done[name])) else ""
                tell(f"[{len(done):2}/{len(names)}] {name} ({seconds:.0f} s){ending}")
    return {name: done[name] for name in names}

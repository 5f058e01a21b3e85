"""This machine's memory and cores, and sharing work among them."""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from functools import cache
from pathlib import Path
from typing import TypeVar

import psutil
from threadpoolctl import ThreadpoolController

from hebbnb.errors import InputError

if sys.platform != "win32":
    import resource

T = TypeVar("T")
_CONTAINER_LIMITS = (Path("/sys/fs/cgroup/memory.max"), Path("/sys/fs/cgroup/memory/memory.limit_in_bytes"))
_libraries = cache(ThreadpoolController)  # finding them takes longer than a small job


def memory() -> int:
    """The bytes of memory that we may use: the machine's, or fewer under a container or `ulimit -v`."""
    limits = [psutil.virtual_memory().total]
    for path in _CONTAINER_LIMITS:
        if path.exists() and (limit := path.read_text().strip()).isdigit():
            limits.append(int(limit))
    if sys.platform == "linux":  # macOS does not enforce this limit, and Windows lacks it
        addresses = resource.getrlimit(resource.RLIMIT_AS)[0]
        if addresses != resource.RLIM_INFINITY:
            limits.append(max(addresses - psutil.Process().memory_info().vms, 0))
    return min(limits)


def open_files() -> int:
    """How many files this process may have open at once."""
    if sys.platform != "win32" and (limit := resource.getrlimit(resource.RLIMIT_NOFILE)[0]) > 0:
        return limit
    return sys.maxsize


def require_memory(n_bytes: float, job: str) -> None:
    """Refuse a job whose estimated size exceeds the memory that we may use."""
    if n_bytes > (total := memory()):
        raise InputError(
            f"{job} needs about {n_bytes / 1e9:,.1f} GB of memory, and the limit here is {total / 1e9:.1f} GB"
        )


def cores() -> int:
    """The number of threads to use: NUMBA_NUM_THREADS if it is set, else every core we may run on."""
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return int(os.environ.get("NUMBA_NUM_THREADS", usable))


def serial_blas() -> AbstractContextManager:
    """Keep each of NumPy's matrix products on one thread, so that its rounding is always the same."""
    return _libraries().limit(limits=1, user_api="blas")


def thread_map(work: Callable[..., T], *arguments: Iterable) -> list[T]:
    """Like `map`, on one thread a core. Cut a job into fixed pieces, and any number of cores agree."""
    jobs = list(zip(*arguments, strict=False))
    with serial_blas():
        if cores() == 1 or len(jobs) == 1:
            return [work(*job) for job in jobs]
        with ThreadPoolExecutor(cores()) as pool:
            return list(pool.map(lambda job: work(*job), jobs))


def map_ahead(work: Callable[..., T], items: Iterable, threads: int) -> Iterator[T]:
    """Like `map`, but other threads work on the next two items while the caller uses this one."""
    if cores() == 1:
        yield from map(work, items)
        return
    with ThreadPoolExecutor(threads) as pool:
        jobs: deque = deque()
        for item in items:
            jobs.append(pool.submit(work, item))
            if len(jobs) > 2:
                yield jobs.popleft().result()
        yield from (job.result() for job in jobs)

"""The values that a setting may take, shared by the learners and the book's settings."""

import os
from pathlib import Path
from typing import Annotated, Literal

import psutil
from pydantic import Field

from hebbnb.errors import InputError

Count = Annotated[int, Field(ge=1)]
Natural = Annotated[int, Field(ge=0)]
Seed = Annotated[int, Field(ge=0, lt=2**31)]
Rate = Annotated[float, Field(gt=0, le=1)]
Positive = Annotated[float, Field(gt=0, allow_inf_nan=False)]
Profile = Literal["uniform", "unimodal", "bimodal"]
Boundary = Literal["none", "sentence", "paragraph"]

_CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")


def memory() -> int:
    """The bytes of memory that this machine has, or its container if that has fewer."""
    total = psutil.virtual_memory().total
    if _CONTAINER_LIMIT.exists() and (limit := _CONTAINER_LIMIT.read_text().strip()).isdigit():
        return min(total, int(limit))
    return total


def require_memory(n_bytes: float, job: str) -> None:
    """Refuse a job whose estimated size exceeds this machine's memory."""
    if n_bytes > (total := memory()):
        raise InputError(
            f"{job} needs about {n_bytes / 1e9:,.1f} GB of memory, and this machine has {total / 1e9:.1f} GB"
        )


def cores() -> int:
    """The number of threads to use: NUMBA_NUM_THREADS if it is set, else every core we may run on."""
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return int(os.environ.get("NUMBA_NUM_THREADS", usable))

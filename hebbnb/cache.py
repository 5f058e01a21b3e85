"""Remembering slow steps on disk, keyed by everything that could change their result."""

import hashlib
import inspect
import os
import pickle
import shutil
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import fields, is_dataclass
from functools import cache, wraps
from importlib.metadata import version
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

import numpy as np
from filelock import FileLock
from platformdirs import user_cache_path

from hebbnb.arrays import digest
from hebbnb.atomic import replacing

P = ParamSpec("P")
R = TypeVar("R")
LIBRARIES = (
    "numpy",
    "scipy",
    "numba",
    "scikit-learn",
    "pandas",
    "matplotlib",
    "gensim",
    "simplemma",
    "chardet",
    "regex",
    "spylls",
)


def cache_folder() -> Path:
    """The user's own cache: never the working folder, where someone else's pickles could lie."""
    return Path(os.environ.get("HEBBNB_CACHE") or user_cache_path("hebbnb")).absolute()


@cache
def code_digest() -> str:
    """A checksum of the package's source and of the versions that it computes with."""
    sources = [path.read_text("utf-8") for path in sorted(Path(__file__).parent.rglob("*.py"))]
    return digest(*sources, *map(version, LIBRARIES))


def file_digest(path: Path) -> str:
    """The SHA-256 of a file, or a checksum of all the names and files in a folder."""
    if path.is_dir():
        return digest(*(child.name + file_digest(child) for child in sorted(path.iterdir())))
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def fingerprint(value: Any) -> str:
    """Describe a step's argument by its content. A Path stands for its name and what it holds."""
    if value is None or isinstance(value, str | int | float | range | np.generic):
        return repr(value)
    if isinstance(value, np.ndarray) and value.dtype != object:
        return digest(value)
    if isinstance(value, Path):
        return f"{value.name!r}:{file_digest(value) if value.exists() else 'missing'}"
    if isinstance(value, list | tuple):
        return f"[{','.join(map(fingerprint, value))}]"
    if isinstance(value, Mapping):
        return fingerprint(list(value.items()))
    # Only the package's own classes are covered by code_digest.
    if type(value).__module__.startswith("hebbnb."):
        if hasattr(value, "digest"):
            return fingerprint([value.digest, getattr(value, "name", ""), getattr(value, "generated", False)])
        if is_dataclass(value):
            return type(value).__name__ + fingerprint([getattr(value, f.name) for f in fields(value)])
    raise TypeError(f"a cached step cannot take a {type(value).__name__}")


def remember(step: str, inputs: Any, compute: Callable[[], R]) -> R:
    """The stored result of `step` on `inputs`, computed once even if several runs ask together."""
    folder = cache_folder() / "steps" / code_digest()[:16]
    path = folder / f"{step}-{digest(fingerprint(inputs))[:32]}.pickle"
    folder.mkdir(parents=True, exist_ok=True)
    folder.touch()
    with FileLock(path.with_suffix(".lock")):
        with suppress(FileNotFoundError, EOFError, pickle.UnpicklingError), path.open("rb") as stored:
            return pickle.load(stored)
        result = compute()
        with replacing(path) as scratch, scratch.open("wb") as file:
            pickle.dump(result, file, pickle.HIGHEST_PROTOCOL)
        return result


def cached(step: Callable[P, R]) -> Callable[P, R]:
    """Decorate a function whose result depends on its arguments alone."""
    signature = inspect.signature(step)

    @wraps(step)
    def lookup(*args: P.args, **kwargs: P.kwargs) -> R:
        call = signature.bind(*args, **kwargs)
        call.apply_defaults()
        return remember(step.__name__, [step.__module__, call.arguments], lambda: step(*args, **kwargs))

    return lookup


def prune() -> None:
    """Remove the results of other versions of the package, once they have lain unused for a week."""
    for folder in (cache_folder() / "steps").glob("*"):
        with suppress(OSError):
            if folder.name != code_digest()[:16] and time.time() - folder.stat().st_mtime > 7 * 86_400:
                shutil.rmtree(folder)

"""Writing a file whole or not at all, and telling whether one has changed."""

import hashlib
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from stat import S_ISDIR, S_ISLNK
from tempfile import TemporaryFile
from uuid import uuid4

from hebbnb.errors import InputError
from hebbnb.support.arrays import digest


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Name `path` in an error that names a scratch file, or no file at all, as a full disk does."""
    try:
        yield
    except OSError as error:
        if error.filename and ".partial-" not in str(error.filename):
            raise
        raise OSError(error.errno, error.strerror or str(error), str(path)) from None


@contextmanager
def replacing(path: str | Path) -> Iterator[Path]:
    """Yield a scratch path beside `path`, and move it into place if the block ends well."""
    path = Path(path)
    scratch = path.with_name(f".partial-{uuid4().hex[:8]}-{path.name}")
    try:
        with writing(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            yield scratch
            os.replace(scratch, path)
    finally:
        with suppress(OSError):
            scratch.unlink()


def require_writable(path: Path) -> None:
    """Find out now, and not after the work, whether something can be written at `path`."""
    places = [path] if path.is_dir() else path.absolute().parents
    folder = next(place for place in places if place.exists())
    try:
        with TemporaryFile(dir=folder) as file:
            file.write(b"0")
            file.flush()
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}") from None


def write_text(path: str | Path, text: str) -> None:
    with replacing(path) as scratch:
        scratch.write_text(text, encoding="utf-8", newline="")


def file_digest(path: Path) -> str:
    """The SHA-256 of a file, or a checksum of all the names and files in a folder."""
    if path.is_dir():
        return digest(*(name + file_digest(path / name) for name in _visible(path)))
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _visible(folder: str | Path) -> list[str]:
    """Finder, git and editors keep hidden files in a folder, and no reader looks at those."""
    found = [entry for entry in os.scandir(folder) if not entry.is_symlink() or os.path.exists(entry)]
    return sorted(entry.name for entry in found if not entry.name.startswith("."))


def watch(paths: Iterable[Path]) -> Callable[[], None]:
    """A check that raises InputError once a file or folder has been touched, even if it was put back."""
    stamps = {path: stamp(path) for path in paths}

    def require_unchanged() -> None:
        for path, before in stamps.items():
            if stamp(path) != before:
                raise InputError(f"{path} changed while it was in use, so the result was not kept: run again")

    return require_unchanged


def stamp(path: str | Path) -> object:
    """What the system records of a file or a folder. Unlike the content, the time of a change cannot be restored."""
    try:
        link = os.lstat(path)
        file = os.stat(path) if S_ISLNK(link.st_mode) else link
    except (FileNotFoundError, NotADirectoryError):
        return None
    if S_ISDIR(file.st_mode):
        return {name: stamp(os.path.join(path, name)) for name in _visible(path)}
    return file.st_ino, file.st_size, file.st_mtime_ns, file.st_ctime_ns, link.st_ctime_ns

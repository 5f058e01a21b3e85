"""One run of a notebook, named after everything that decides its result."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode

from hebbnb.course import inputs, params, versions
from hebbnb.course.cache import fingerprint, remember
from hebbnb.errors import InputError
from hebbnb.publish import kernel, sources
from hebbnb.support.arrays import digest
from hebbnb.support.files import stamp, watch
from hebbnb.support.progress import working


@dataclass(frozen=True)
class Run:
    """`parameters` are what papermill injects: the preset, and the settings that depart from it."""

    notebook: NotebookNode
    parameters: dict[str, Any]
    key: str
    data: str  # the checksum of the default data
    require_unchanged: Callable[[], None]  # of the user's own files

    def execute(
        self, threads: int = 1, before_cell: Callable[[], None] = lambda: None, export_to: str = ""
    ) -> NotebookNode:
        """The executed notebook. If an input changes meanwhile, the result would belie the key, so it raises."""

        def start_cell() -> None:
            self.require_unchanged()
            before_cell()

        before = _data_stamp()
        executed = kernel.execute(self.notebook, self.parameters, threads, start_cell, export_to)
        self.require_unchanged()
        versions.require_unchanged()
        if before != _data_stamp() or self.data != data_checksum(before):
            raise InputError(
                "the default data changed while it was in use, so the result was not kept: run again"
            )
        return executed


class Planner:
    """Makes runs, and reads each input file once however many of them use it."""

    def __init__(self) -> None:
        self._data, self._read = data_checksum(), cache(_read)

    def plan(
        self, notebook: NotebookNode, settings: params.Settings, extra: Mapping[str, Any] | None = None
    ) -> Run:
        """`extra` are further parameters of the notebook, which win over the settings."""
        used = sources.parameter_names(notebook)
        changed = inputs.changed(settings, [name for name in used if name in params.FIELDS])
        parameters = {"preset": settings.preset, **changed, **(extra or {})}
        files = [self._read(path) for path in inputs.own_files(settings, used)]

        def require_unchanged() -> None:
            for check, _ in files:
                check()

        # A file counts by its name and content, wherever it lies.
        values = {name: "a file" if name in params.PATHS else value for name, value in parameters.items()}
        contents = [content for _, content in files], self._data, inputs.spellers(settings, used)
        key = digest(fingerprint([values, contents, nbformat.writes(notebook), notebook_code()]))
        return Run(notebook, parameters, key, self._data, require_unchanged)


def _read(path: Path) -> tuple[Callable[[], None], str]:
    """A check that a file has not been touched since now, and its checksum."""
    with working(f"Taking a checksum of {path.name}"):
        return watch([path]), fingerprint(path)


def _data_stamp() -> str:
    """What the system records of each file of the default data, which is far quicker to get than its content."""
    return digest(repr({folder: stamp(folder) for folder in inputs.default_data()}))


def data_checksum(known_stamp: str = "") -> str:
    """A checksum of the default data, which is read again only if one of its files has been touched."""
    with working("Taking checksums of the data"):
        return remember(
            "data", known_stamp or _data_stamp(), lambda: digest(fingerprint(inputs.default_data()))
        )


def notebook_code() -> str:
    """A checksum of the code that a notebook can reach, and of the code that runs it."""
    apart = ("hebbnb.cli", "hebbnb.__main__", "hebbnb.publish")
    return versions.code_digest(
        kernel.__name__, *(name for name in versions.SOURCES if not name.startswith(apart))
    )

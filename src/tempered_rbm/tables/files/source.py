"""The file that is being read, and the limits on every format."""

import importlib
import math
from collections.abc import Collection, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from types import ModuleType
from typing import Any

from ...columns import Columns
from ..wording import as_flag

MAX_ROWS = 1_000_000_000
MAX_COLUMNS = 1_000_000
MAX_CELLS = 20_000_000_000
START_BYTES = 16_384  # which tell the format

Shape = tuple[int, ...]


@dataclass
class Request:
    """A file that is unpacked, and what the user said of its layout."""

    path: Path
    stack: ExitStack  # keeps files open until the values are loaded
    key: str | None = None
    delimiter: str | None = None
    header: bool | None = None
    skip_lines: int | None = None
    encoding: str | None = None
    transpose: bool | None = None
    gaps: tuple[str, ...] | None = None
    known: Columns | None = None  # of the training table
    remembered: Mapping[str, Any] = field(default_factory=dict)  # its `format`, and its options
    notes: list[str] = field(default_factory=list)

    def as_in_training(self, option: str, format: str) -> Any:
        """The option as given, or else as it was for a training file of this format."""
        given, formats = getattr(self, option), {format, self.remembered.get("format")}
        are_alike = len(formats) == 1 or formats in ({"text", "genotypes"}, {"array", "parquet"})
        if given is not None or not are_alike:
            return given
        if (value := self.remembered.get(option)) is not None:
            self.notes.append(f"{as_flag(option, value)}, as in training")
        return value

    def key_among(self, names: Collection[str]) -> str | None:
        """The key as given, or else the training file's if this file has that too."""
        if self.key is None and str(self.remembered.get("key")).lstrip("/") in names:
            return self.as_in_training("key", self.remembered["format"])
        return self.key

    def start(self) -> bytes:
        with self.path.open("rb") as file:
            return file.read(START_BYTES)

    def temporary_path(self) -> Path:
        return Path(self.stack.enter_context(TemporaryDirectory())) / "data"

    def check_shape(self, shape: Shape) -> None:
        if min(shape) <= 0:
            raise ValueError(f"the array of shape {shape} holds no data")
        rows, columns = shape[0], math.prod(shape[1:])
        if self.transpose:
            rows, columns = columns, rows
        for size, limit, unit in (
            (rows, MAX_ROWS, "rows"),
            (columns, MAX_COLUMNS, "columns"),
            (rows * columns, MAX_CELLS, "cells"),
        ):
            if size > limit:
                raise ValueError(f"{size:,} {unit} are past the limit of {limit:,}")


def optional_library(module: str, extra: str) -> ModuleType:
    try:
        return importlib.import_module(module)
    except ImportError:
        raise ValueError(
            f"this format needs {module.partition('.')[0]}; install it with "
            f'pip install ".[{extra}]" in your checkout of tempered-rbm'
        ) from None


@contextmanager
def damage_reported(kind: str) -> Iterator[None]:
    """Turn any of a library's many exceptions for a broken file into one ValueError."""
    try:
        yield
    except MemoryError:
        raise
    except Exception as error:
        cause = " ".join(str(error).split())[:200]
        raise ValueError(f"the {kind} is cut short or damaged ({cause})") from None

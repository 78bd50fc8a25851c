"""The file that is being read, the limits on every format, and arrays as tables."""

import importlib
import math
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from types import ModuleType
from typing import Any

import numpy as np

from ...columns import Columns
from ..table import Table, row_blocks
from ..wording import as_flag, listed, quote

MAX_ROWS = 1_000_000_000
MAX_COLUMNS = 1_000_000
MAX_CELLS = 20_000_000_000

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
        given = getattr(self, option)
        if given is not None or not _are_alike(format, self.remembered.get("format")):
            return given
        if (value := self.remembered.get(option)) is not None:
            self.notes.append(f"{as_flag(option, value)}, as in training")
        return value

    def key_among(self, names: Collection[str]) -> str | None:
        """The key as given, or else the training file's if this file has that too."""
        if self.key is None and str(self.remembered.get("key")).lstrip("/") in names:
            return self.as_in_training("key", self.remembered["format"])
        return self.key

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


def _are_alike(format: str, other: str | None) -> bool:
    """Whether the layout options for one of these formats also hold for the other."""
    return format == other or {format, other} in ({"text", "genotypes"}, {"array", "parquet"})


def array_table(
    shape: Shape, dtype: np.dtype, read_rows: Callable[[slice], np.ndarray], request: Request
) -> Table:
    """The table of an array that is read block by block, in the smallest type that holds it."""
    if dtype.kind not in "biuf":
        raise ValueError(f"the array's type is {quote(dtype)}; save it as plain real numbers")
    if len(shape) < 2:
        raise ValueError(
            f"the array has shape {shape}, like a list of labels; the data needs two or more "
            "dimensions, with one example a row"
        )
    request.check_shape(shape)
    width = math.prod(shape[1:])
    matrix = np.zeros((shape[0], width), np.uint8)  # which widens only if a value needs it
    for rows in row_blocks(shape[0], width):
        block = _narrowed(read_rows(rows).reshape(-1, width))
        matrix = matrix.astype(np.result_type(matrix, block), copy=False)
        matrix[rows] = block
    return Table.of_matrix(matrix, row_shape=shape[1:])


def _narrowed(block: np.ndarray) -> np.ndarray:
    """The values in the smallest type that changes none of them."""
    with np.errstate(all="ignore"):
        for dtype in ["u1", "i1", "f4"] if block.dtype.kind == "f" else ["u1", "i1"]:
            if np.array_equal(narrow := block.astype(dtype), block, equal_nan=dtype == "f4"):
                return narrow
    return block


def choose_array(shapes: dict[str, Shape], request: Request, sparse: bool = False) -> str:
    """The array that the key names or, without one, the only array that could be the data.

    `sparse` says that the file also holds a sparse matrix in a form that cannot be read.
    """
    listing = listed([f"{quote(name)} {shape}" for name, shape in shapes.items()])
    if not shapes:
        raise ValueError("the file holds no array (links to other files are not followed)")
    if (key := request.key_among(shapes)) is not None:
        if key.lstrip("/") not in shapes:
            raise ValueError(f"--key {quote(key)} is not among the file's {listing}")
        return key.lstrip("/")
    if sparse or any(name.endswith("indptr") for name in shapes):
        raise ValueError(
            "the file holds a sparse matrix that is pickled or in parts; save it with "
            f"scipy.sparse.save_npz or, if it is not the data, choose with --key among {listing}"
        )
    if len(shapes) == 1:
        return next(iter(shapes))
    matrices = [name for name, shape in shapes.items() if sum(size > 1 for size in shape) >= 2]
    if len(matrices) != 1:
        listing = listed([f"{quote(name)} {shapes[name]}" for name in matrices or shapes])
        raise ValueError(f"the file holds several arrays, {listing}; choose one with --key")
    request.notes.append(f"took {quote(matrices[0])}, the only matrix among {len(shapes)} arrays")
    return matrices[0]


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

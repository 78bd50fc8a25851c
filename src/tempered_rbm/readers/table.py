"""What every file format is turned into, and the limits that hold for all of them."""

import importlib
import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from types import ModuleType

import numpy as np

MAX_ROWS = 1_000_000_000
MAX_COLUMNS = 1_000_000
MAX_CELLS = 20_000_000_000
BLOCK_CELLS = 1 << 20

Shape = tuple[int, ...]
Block = tuple[np.ndarray, np.ndarray | None]  # consecutive rows and, in text, their line numbers


@dataclass
class Request:
    """A file that is unpacked, and what the user said of its layout."""

    path: Path
    stack: ExitStack  # keeps files open until the values are loaded
    key: str | None = None
    delimiter: str | None = None
    header: bool | None = None
    skip_lines: int = 0
    gaps: bool = False
    notes: list[str] = field(default_factory=list)

    def temporary_path(self) -> Path:
        return Path(self.stack.enter_context(TemporaryDirectory())) / "data"


@dataclass
class Table:
    """Rows that can be read block by block, and more than once.

    ``blocks(columns)`` yields just those columns, so that a dropped one may hold anything.
    """

    row_shape: Shape
    blocks: Callable[[list[int]], Iterator[Block]]
    names: list[str] | None = None
    not_data: list[int] = field(default_factory=list)  # row names, empty margins and remarks
    text_columns: dict[int, str] = field(default_factory=dict)  # each with one of its cells
    first_row_may_be_header: bool = False
    kind: str = "array"  # or "text" or "workbook": what is said of one file may hold for its kind

    @property
    def width(self) -> int:
        return math.prod(self.row_shape)

    def column_label(self, column: int) -> str:
        name = self.names[column] if self.names else ""
        return f"column {column + 1}" + (f" ({quote(name)})" if name else "")


def array_table(shape: Shape, dtype: np.dtype, read_rows: Callable[[slice], np.ndarray]) -> Table:
    if dtype.kind not in "biuf":
        raise ValueError(f"the array's type is {quote(str(dtype))}; save it as plain real numbers")
    if len(shape) < 2:
        raise ValueError(
            f"the array has shape {shape}, like a list of labels; the data needs two or more "
            "dimensions, with one example a row"
        )
    check_shape(shape)
    width = math.prod(shape[1:])

    def blocks(columns: list[int]) -> Iterator[Block]:
        step = rows_per_block(width)
        for start in range(0, shape[0], step):
            values = read_rows(slice(start, min(start + step, shape[0]))).reshape(-1, width)
            yield values if len(columns) == width else values[:, columns], None

    return Table(shape[1:], blocks)


def choose_array(shapes: dict[str, Shape], request: Request, sparse: bool = False) -> str:
    """The array that the key names or, without one, the only array that could be the data.

    `sparse` says that the file also holds a sparse matrix in a form that cannot be read.
    """
    listing = listed([f"{quote(name)} {shape}" for name, shape in shapes.items()])
    if not shapes:
        raise ValueError("the file holds no array (links to other files are not followed)")
    if request.key is not None:
        if request.key.lstrip("/") not in shapes:
            raise ValueError(f"--key {quote(request.key)} is not among the file's {listing}")
        return request.key.lstrip("/")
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


def check_shape(shape: Shape) -> None:
    if min(shape) <= 0:
        raise ValueError(f"the array of shape {shape} holds no data")
    for size, limit, unit in (
        (shape[0], MAX_ROWS, "rows"),
        (math.prod(shape[1:]), MAX_COLUMNS, "columns"),
        (math.prod(shape), MAX_CELLS, "cells"),
    ):
        if size > limit:
            raise ValueError(f"{size:,} {unit} are past the limit of {limit:,}")


def rows_per_block(width: int) -> int:
    return max(1, BLOCK_CELLS // max(1, width))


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
    """Around a library's call: each has its own many exceptions for a broken file."""
    try:
        yield
    except MemoryError:
        raise
    except Exception as error:
        cause = " ".join(str(error).split())[:200]
        raise ValueError(f"the {kind} is cut short or damaged ({cause})") from None


def row_label(row: int, line: int | None) -> str:
    return f"row {row + 1}" + ("" if line in (None, row + 1) else f" (line {line})")


def quote(text: str) -> str:
    """Text from a file, made short and free of control characters for a message."""
    return repr(text if len(text) <= 40 else text[:37] + "...")


def listed(items: Sequence[str]) -> str:
    return ", ".join(items[:8]) + (f" and {len(items) - 8:,} more" if len(items) > 8 else "")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + ("" if number == 1 else "s")

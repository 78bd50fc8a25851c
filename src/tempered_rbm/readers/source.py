"""The file that is being read, the limits on every format, and arrays as DataFrames."""

import importlib
import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from types import ModuleType

import numpy as np
import pandas as pd

from ..tables.columns import Columns
from ..tables.table import row_blocks
from ..tables.wording import listed, quote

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
    skip_lines: int = 0
    encoding: str | None = None
    transpose: bool = False
    empty_rows: bool = False  # whether a row with no cell filled is kept
    known: Columns | None = None  # of the training table
    notes: list[str] = field(default_factory=list)

    def temporary_path(self) -> Path:
        return Path(self.stack.enter_context(TemporaryDirectory())) / "data"

    def check_shape(self, shape: Shape) -> None:
        if min(shape) <= 0:
            raise ValueError(f"the array of shape {shape} holds no data")
        rows, columns = (shape[0], math.prod(shape[1:]))[:: -1 if self.transpose else 1]
        for size, limit, unit in (
            (rows, MAX_ROWS, "rows"),
            (columns, MAX_COLUMNS, "columns"),
            (rows * columns, MAX_CELLS, "cells"),
        ):
            if size > limit:
                raise ValueError(f"{size:,} {unit} are past the limit of {limit:,}")


def array_frame(
    shape: Shape, dtype: np.dtype, read_rows: Callable[[slice], np.ndarray], request: Request
) -> pd.DataFrame:
    if dtype.kind not in "biuf":
        raise ValueError(f"the array's type is {quote(dtype)}; save it as plain real numbers")
    if len(shape) < 2:
        raise ValueError(
            f"the array has shape {shape}, like a list of labels; the data needs two or more "
            "dimensions, with one example a row"
        )
    request.check_shape(shape)
    width = math.prod(shape[1:])
    blocks = map(read_rows, row_blocks(shape[0], width))
    frame = pd.DataFrame(stacked(blocks).reshape(-1, width), copy=False)
    frame.attrs["row_shape"] = shape[1:]
    return frame


def stacked(blocks: Iterable[np.ndarray]) -> np.ndarray:
    """All their values in a row: a byte each if that holds them, and else rounded to float32."""
    store, dtype, fitting = bytearray(), "u1", ["u1", "i1"]
    for block in blocks:
        with np.errstate(all="ignore"):
            fitting = [small for small in fitting if (block.astype(small) == block).all()]
            if not fitting and dtype != "f4":
                store = bytearray(np.frombuffer(store, dtype).astype("f4"))
            dtype = [*fitting, "f4"][0]
            store += block.astype(dtype).tobytes()
    return np.frombuffer(store, dtype)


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

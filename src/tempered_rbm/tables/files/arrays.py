"""Arrays as tables, and two formats of a header and the bare values: .npy and MNIST's IDX."""

import math
import re
import warnings
from collections.abc import Callable
from typing import IO

import numpy as np
from numpy.lib import format as npy_format

from ..table import Table, rows_per_block
from ..wording import listed, quote
from .source import Request, Shape, damage_reported

# IDX has two zeros, the type and the number of dimensions, and then their sizes.
START = re.compile(rb"\x93NUMPY|\0\0[\x08\x09\x0b-\x0e][\x01-\x20]")
_IDX_TYPES = {0x08: "u1", 0x09: "i1", 0x0B: ">i2", 0x0C: ">i4", 0x0D: ">f4", 0x0E: ">f8"}


def raw_table(file: IO[bytes], request: Request) -> Table:
    """The table in a .npy or an IDX file, of which no more is unpacked than the header says."""
    shape, is_by_column, dtype = read_header(file)
    check_array(shape, dtype, request)
    stored = shape[::-1] if is_by_column else shape

    def read_rows(rows: slice) -> np.ndarray:
        size = (rows.stop - rows.start) * math.prod(stored[1:]) * dtype.itemsize
        with damage_reported("array"):
            if len(data := file.read(size)) < size:
                raise ValueError("its header claims more than the file holds")
            if rows.stop == stored[0] and file.read(1):
                raise ValueError("the file holds more data than its header describes")
        return np.frombuffer(data, dtype)

    values = read_blocks(stored, read_rows)
    return array_table(values.T if is_by_column else values)


def read_header(file: IO[bytes]) -> tuple[Shape, bool, np.dtype]:
    """The array's shape, whether it is stored column by column, and its type."""
    with damage_reported("array's header"), warnings.catch_warnings(action="ignore"):
        if (start := file.read(4)).startswith(b"\0\0"):
            sizes = np.frombuffer(file.read(4 * start[3]), ">u4", start[3])
            return tuple(sizes.tolist()), False, np.dtype(_IDX_TYPES[start[2]])
        file.seek(0)
        if npy_format.read_magic(file) == (1, 0):
            return npy_format.read_array_header_1_0(file)
        return npy_format.read_array_header_2_0(file)


def check_array(shape: Shape, dtype: np.dtype, request: Request) -> None:
    if dtype.kind not in "biuf":
        held = "pickled Python objects, which are never loaded" if dtype.hasobject else quote(dtype)
        raise ValueError(f"the array holds {held}; save it as plain real numbers")
    request.check_shape(shape or (1,))
    if len(shape) < 2:
        raise ValueError(
            f"the array has shape {shape}, like a list of labels; the data needs two or more "
            "dimensions, with one example a row"
        )


def read_blocks(
    shape: Shape, read_rows: Callable[[slice], np.ndarray], least: int = 1
) -> np.ndarray:
    """An array in the smallest type that holds it, read in multiples of `least` rows."""
    step = least * math.ceil(rows_per_block(math.prod(shape[1:])) / least)
    for start in range(0, shape[0], step):
        block = _narrowed(read_rows(slice(start, min(start + step, shape[0]))))
        if not start:  # only now, since a header may claim far more than there is
            values = np.zeros(shape, np.uint8)
        values = values.astype(np.result_type(values, block), copy=False)
        values[start : start + step] = block.reshape(-1, *shape[1:])
    return values


def array_table(values: np.ndarray) -> Table:
    matrix = np.ascontiguousarray(values).reshape(len(values), -1)
    return Table.of_matrix(matrix, row_shape=values.shape[1:])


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

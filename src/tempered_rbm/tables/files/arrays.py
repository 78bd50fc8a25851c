"""NumPy's .npy and MNIST's IDX: a header, and then the bare values."""

import math
import warnings
from typing import IO, Literal, NamedTuple

import numpy as np
from numpy.lib import format as npy_format

from ..table import Table
from ..wording import counted
from .source import Request, Shape, array_table, damage_reported

IDX_TYPES = {0x08: "u1", 0x09: "i1", 0x0B: ">i2", 0x0C: ">i4", 0x0D: ">f4", 0x0E: ">f8"}


class Header(NamedTuple):
    dtype: np.dtype
    offset: int
    shape: Shape
    order: Literal["C", "F"]

    @property
    def file_size(self) -> int:
        return self.offset + math.prod(self.shape) * self.dtype.itemsize

    def check(self, request: Request) -> None:
        if self.dtype.hasobject:
            raise ValueError(
                "the array holds pickled Python objects, which are never loaded; "
                "save it as numbers, with array.astype('float32')"
            )
        request.check_shape(self.shape or (1,))

    def check_file_size(self, size: int) -> None:
        if size > self.file_size:
            raise ValueError("the file holds more data than its header describes")
        if size < self.file_size:
            raise ValueError(
                f"the header claims {counted(self.file_size, 'byte')}, more than the file holds; "
                "it is cut short or damaged"
            )


def is_npy(start: bytes) -> bool:
    return start.startswith(npy_format.MAGIC_PREFIX)


def is_idx(start: bytes) -> bool:
    return len(start) > 3 and start[:2] == b"\0\0" and start[2] in IDX_TYPES and 0 < start[3] <= 32


def raw_table(request: Request) -> Table:
    """The table in a .npy or an IDX file."""
    with request.path.open("rb") as file:
        header = read_header(file)
    header.check(request)
    header.check_file_size(request.path.stat().st_size)

    def read_rows(rows: slice) -> np.ndarray:
        # A mapping for each block, or the whole file would end up counted as our memory.
        dtype, offset, shape, order = header
        return np.array(np.memmap(request.path, dtype, "r", offset, shape, order)[rows])

    return array_table(header.shape, header.dtype, read_rows, request)


def read_header(file: IO[bytes]) -> Header:
    start = file.read(4)
    with damage_reported("array's header"), warnings.catch_warnings(action="ignore"):
        if is_idx(start):  # two zeros, the type and the number of dimensions; then their sizes
            sizes = np.frombuffer(file.read(4 * start[3]), ">u4", start[3])
            return Header(np.dtype(IDX_TYPES[start[2]]), file.tell(), tuple(sizes.tolist()), "C")
        file.seek(0)
        if npy_format.read_magic(file) == (1, 0):
            shape, fortran_order, dtype = npy_format.read_array_header_1_0(file)
        else:
            shape, fortran_order, dtype = npy_format.read_array_header_2_0(file)
    return Header(dtype, file.tell(), shape, "F" if fortran_order else "C")

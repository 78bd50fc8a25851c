"""IDX, the format of MNIST: two zero bytes, a type, a dimension count, the sizes, the values."""

import math
import os
import struct

import numpy as np

from .streams import Source, open_source
from .table import Table, array_table, check_size

TYPES = {0x08: "u1", 0x09: "i1", 0x0B: ">i2", 0x0C: ">i4", 0x0D: ">f4", 0x0E: ">f8"}
MAX_DIMENSIONS = 32


def read_idx(path: str | os.PathLike[str]) -> np.ndarray:
    """The array of an IDX file, gzipped or not, in the shape and type that its header gives."""
    with open_source(path) as source:
        shape, dtype = _read_header(source)
        values = source.read_array(source.stream.tell(), math.prod(shape), dtype)
        source.check_ended()
    return values.reshape(shape).astype(dtype.newbyteorder("="), copy=False)


def idx_table(source: Source) -> Table:
    shape, dtype = _read_header(source)
    return row_major_table(source, shape, dtype)


def row_major_table(source: Source, shape: tuple[int, ...], dtype: np.dtype) -> Table:
    """A table over the values that fill the rest of the stream, one row after another."""
    offset, width = source.stream.tell(), math.prod(shape[1:])

    def read_rows(start: int, stop: int) -> np.ndarray:
        position = offset + start * width * dtype.itemsize
        values = source.read_array(position, (stop - start) * width, dtype)
        if stop == shape[0]:
            source.check_ended()
        return values

    return array_table(shape, dtype, read_rows)


def _read_header(source: Source) -> tuple[tuple[int, ...], np.dtype]:
    magic = source.stream.read(4)
    if len(magic) < 4 or magic[:2] != b"\0\0" or magic[2] not in TYPES:
        raise ValueError(f"not an IDX file: it starts with the bytes [{magic.hex(' ')}]")
    dimensions = magic[3]
    if not 1 <= dimensions <= MAX_DIMENSIONS:
        raise ValueError(f"the IDX header has {dimensions} dimensions, not 1 to {MAX_DIMENSIONS}")
    sizes = source.stream.read(4 * dimensions)
    if len(sizes) < 4 * dimensions:
        raise ValueError("the IDX header is cut short")
    shape = struct.unpack(f">{dimensions}I", sizes)
    if 0 in shape:
        raise ValueError(f"the array of shape {shape} holds no data")
    dtype = np.dtype(TYPES[magic[2]])
    source.check_holds(math.prod(shape) * dtype.itemsize)
    check_size(shape[0], math.prod(shape[1:]))
    return shape, dtype

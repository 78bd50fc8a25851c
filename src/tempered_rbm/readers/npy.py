"""NumPy's .npy and .npz, read without ``numpy.load``: it allocates whatever a header claims."""

import io
import math
import tokenize
import warnings
import zipfile
from contextlib import ExitStack
from typing import IO

import numpy as np
from numpy.lib import format as npy_format

from .idx import row_major_table
from .streams import Source, spooled
from .table import Table, array_table, choose_array

MAX_HEADER_BYTES = 16_384


def npy_table(source: Source, stack: ExitStack) -> Table:
    shape, fortran_order, dtype = _read_header(source.stream)
    if dtype.hasobject:
        raise ValueError(
            "the array holds pickled Python objects, which are never loaded; "
            "save it as numbers, with array.astype('float32')"
        )
    source.check_holds(math.prod(shape) * dtype.itemsize)
    table = row_major_table(source, shape, dtype)  # checks the shape and type in either order
    return _column_major_table(source, shape, dtype, stack) if fortran_order else table


def npz_table(source: Source, key: str | None, notes: list[str], stack: ExitStack) -> Table:
    try:
        archive = stack.enter_context(zipfile.ZipFile(source.stream))
        members = {
            member.filename.removesuffix(".npy"): member
            for member in archive.infolist()
            if member.filename.endswith(".npy")
        }
        if not members:
            kind = "a spreadsheet; save it as CSV" if _is_workbook(archive) else "a zip; unpack it"
            raise ValueError(f"the file is {kind}")
        if {"format", "shape", "data"} <= members.keys():
            raise ValueError("the file is a SciPy sparse matrix; save matrix.toarray() instead")
        shapes = {}
        for name, member in members.items():
            with archive.open(member) as stream:
                shapes[name] = _read_header(stream)[0]
        member = members[choose_array(shapes, key, notes)]
        stream = stack.enter_context(archive.open(member))
    except (RuntimeError, OSError) as error:  # encryption, unknown packing, offsets out of range
        raise ValueError(f"the archive cannot be read ({error})") from None
    return npy_table(Source(stream, member.file_size), stack)


def _is_workbook(archive: zipfile.ZipFile) -> bool:
    return not {"xl/workbook.xml", "content.xml"}.isdisjoint(archive.namelist())


def _read_header(stream: IO[bytes]) -> tuple[tuple[int, ...], bool, np.dtype]:
    start = io.BytesIO(stream.read(MAX_HEADER_BYTES))
    try:
        with warnings.catch_warnings(action="ignore"):  # about headers from Python 2
            if npy_format.read_magic(start) == (1, 0):
                header = npy_format.read_array_header_1_0(start)
            else:
                header = npy_format.read_array_header_2_0(start)
    except (ValueError, TypeError, SyntaxError, RecursionError, tokenize.TokenError):
        raise ValueError("the NumPy header is cut short or damaged") from None
    stream.seek(start.tell())
    return header


def _column_major_table(
    source: Source, shape: tuple[int, ...], dtype: np.dtype, stack: ExitStack
) -> Table:
    """Each row is spread over the whole file, so a packed file is first unpacked to disk."""
    if not isinstance(source.stream, io.BufferedReader):
        copy = stack.enter_context(spooled(source.stream))
        source = Source(copy, copy.seek(0, io.SEEK_END))
        copy.seek(0)
    size = math.prod(shape) * dtype.itemsize
    source.check_holds(size)
    offset = source.stream.tell()
    source.stream.seek(offset + size)
    source.check_ended()

    def read_rows(start: int, stop: int) -> np.ndarray:
        # A mapping for each block, or the whole file would end up counted as our memory.
        mapped = np.memmap(source.stream, dtype, "r", offset, shape, "F")  # type: ignore[call-overload]
        return np.array(mapped[start:stop], order="C")

    return array_table(shape, dtype, read_rows)

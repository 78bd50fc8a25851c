"""Formats that SciPy or scikit-learn load whole: MATLAB, Matrix Market, sparse .npz, libsvm."""

import re
import warnings
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from ..table import Table
from ..wording import quote
from .arrays import array_table, check_array, choose_array, read_blocks
from .source import Request, Shape, damage_reported, optional_library

# Version 4 has no signature. It starts with a type, a shape, a flag and the length of a name.
MATLAB_START = re.compile(rb"(?s)MATLAB 5\.0|.\0{3}.{8}[\0\1]\0{3}[\2-\x40]\0{3}")
_LIBSVM_LINE = re.compile(rb"\s*([-+.\de]+(,\d+)*(\s+|$))?((qid|\d+):[-+.\deE]+(\s+|$))*+")


def matrix_table(matrix: Any, request: Request) -> Table:
    """The table of an array or a sparse matrix."""
    check_array(matrix.shape, matrix.dtype, request)
    if isinstance(matrix, np.ndarray):
        return array_table(read_blocks(matrix.shape, matrix.__getitem__))
    with damage_reported("sparse matrix"):
        if hasattr(matrix, "check_format"):  # SciPy's compiled code trusts the indices
            matrix.check_format()
        by_rows = matrix.tocsr()
    return array_table(read_blocks(matrix.shape, lambda rows: by_rows[rows].toarray()))


def matlab_table(request: Request) -> Table:
    io = optional_library("scipy.io", "scipy")
    # It warns of objects, such as strings, tables and dates, which are passed over here.
    with damage_reported("MATLAB file"), warnings.catch_warnings(action="ignore"):
        variables = io.loadmat(request.path, appendmat=False, spmatrix=False)
    named = (_matrices(name, value) for name, value in variables.items() if name[:2] != "__")
    matrices = dict(pair for pairs in named for pair in pairs)
    name = choose_array({name: value.shape for name, value in matrices.items()}, request)
    check_matlab_shape(name, matrices[name].shape, request)
    return matrix_table(matrices[name], request)


def _matrices(name: str, value: Any) -> Iterator[tuple[str, Any]]:
    """The numeric arrays in a variable, each with its name. A struct's are named "struct/field"."""
    if value.dtype.kind in "biufc":
        yield name, value
    elif type(value) is np.ndarray and value.dtype.names and value.size == 1:
        for field, item in zip(value.dtype.names, value.item(), strict=True):
            yield from _matrices(f"{name}/{field}", item)


def check_matlab_shape(name: str, shape: Shape, request: Request) -> None:
    if len(shape) > 2:
        raise ValueError(
            f"the examples of the MATLAB array {quote(name)} {shape} could lie along its first "
            "or last axis; reshape it to a matrix with one example a row"
        )
    request.notes.append("read the matrix as MATLAB shows it, one example a row")


def matrix_market_table(request: Request) -> Table:
    io = optional_library("scipy.io", "scipy")
    with damage_reported("Matrix Market file"):
        rows, columns, entries, *_ = io.mminfo(str(request.path))  # an open file can abort SciPy
    request.check_shape((rows, columns))
    with damage_reported("Matrix Market file"):
        if entries > 2 * request.path.stat().st_size:
            raise ValueError(f"it claims {entries:,} values, more than the file holds")
        matrix = io.mmread(str(request.path), spmatrix=False)
    return matrix_table(matrix, request)


def sparse_npz_table(request: Request) -> Table:
    sparse = optional_library("scipy.sparse", "scipy")
    with damage_reported("sparse matrix"), np.load(request.path) as parts:
        shape = tuple(parts["shape"].tolist())
    request.check_shape(shape)
    with damage_reported("sparse matrix"):
        matrix = sparse.load_npz(request.path)  # unpickles nothing
    return matrix_table(matrix, request)


def is_libsvm(start: bytes) -> bool:
    """Whether each line is a label and pairs such as 5:1. The last word may have been cut."""
    lines = [line.partition(b"#")[0] for line in re.sub(rb"\s\S{,40}\Z", b"", start).splitlines()]
    spaced = any(b":" in line and len(line.split()) > 1 for line in lines)
    return spaced and all(map(_LIBSVM_LINE.fullmatch, lines))


def libsvm_table(request: Request) -> Table:
    datasets = optional_library("sklearn.datasets", "sklearn")
    with damage_reported("libsvm file"), request.path.open("rb") as file:
        matrix, _ = datasets.load_svmlight_file(file, zero_based=True, multilabel=True)
    # Zeros are left out, so a later file may never mention the first or the last features.
    trained = request.known.labels if request.known else ()
    known = [name for name in trained if re.fullmatch(r"\d+:", name)]
    first = 0 if 0 in matrix.indices or "0:" in known else 1
    stop = max(matrix.shape[1], int(known[-1][:-1]) + 1 if known else 0)
    matrix.resize(matrix.shape[0], stop)
    request.notes.append(f"read libsvm's features {first} to {stop - 1}, not its labels")
    names = [f"{feature}:" for feature in range(first, stop)]
    return replace(matrix_table(matrix[:, first:], request), names=names, header=[names])

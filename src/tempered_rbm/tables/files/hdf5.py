"""HDF5, including MATLAB's version 7.3. Nothing outside the file itself is ever read."""

import math
import re

import h5py
import numpy as np

from ..table import Table
from ..wording import quote
from .arrays import array_table, check_array, choose_array, read_blocks
from .matrices import check_matlab_shape, matrix_table
from .source import Request, Shape, damage_reported, optional_library

MAX_BUFFER_BYTES = 1 << 28
MAX_CHUNK_BYTES = 1 << 30
START = re.compile(rb"(?s)(.{512}){0,8}\x89HDF\r\n\x1a\n")  # maybe after a block such as MATLAB's


def hdf5_table(request: Request) -> Table:
    items: dict[str, h5py.HLObject] = {}
    with damage_reported("HDF5 file"):
        try:
            file = request.stack.enter_context(h5py.File(request.path, "r", locking=False))
        except OSError:  # HDF5 wants the same locking as where this process has it open already
            file = request.stack.enter_context(h5py.File(request.path, "r"))
        file.visititems(items.__setitem__)  # follows neither soft nor external links
        is_run = "format_version" in file.attrs and "model" in items
        is_pandas = any("pandas_type" in item.attrs for item in items.values())
        shapes = {str(name): _shape(item) for name, item in items.items() if _is_array(item)}
    if request.key is None and is_run:
        raise ValueError("the file is a training run, not data")
    if is_pandas and not (request.key or request.remembered.get("key")):
        raise ValueError(
            "the file is a pandas store, which splits its columns by type; "
            "save the frame with to_csv, or choose one block of it with --key"
        )
    name = choose_array(shapes, request)
    item, shape = items[name], shapes[name]
    if "MATLAB_class" in item.attrs:
        check_matlab_shape(name, shape, request)
    if isinstance(item, h5py.Dataset):
        return _dense_table(item, shape, request)
    sparse = optional_library("scipy.sparse", "scipy")
    parts = [items.get(f"{name}/{part}") for part in ("data", "ir", "jc")]  # zeros have only jc
    for part in filter(None, parts):
        _check_storage(part)
    values: tuple = tuple(_read(part, ()) if part else [] for part in parts)
    with damage_reported("sparse matrix"):
        matrix = sparse.csc_array(values, shape)
    return matrix_table(matrix, request)


def _is_array(item: h5py.HLObject) -> bool:
    is_object = "MATLAB_object_decode" in item.attrs  # such as a string, a table or a date
    if is_object or item.name.startswith("/#") or "MATLAB_sparse" in item.parent.attrs:
        return False
    return isinstance(item, h5py.Dataset) or "MATLAB_sparse" in item.attrs


def _shape(item: h5py.HLObject) -> Shape:
    if "MATLAB_sparse" in item.attrs:
        return int(item.attrs["MATLAB_sparse"]), len(item["jc"]) - 1
    shape = item.shape or ()
    return shape[::-1] if "MATLAB_class" in item.attrs else shape


def _dense_table(dataset: h5py.Dataset, shape: Shape, request: Request) -> Table:
    check_array(shape, dataset.dtype, request)
    _check_storage(dataset)
    # Whole chunks are read at once, so that a tall one is not unpacked for every block.
    affordable = max(1, MAX_BUFFER_BYTES * len(dataset) // dataset.nbytes)
    height = min(dataset.chunks[0], affordable) if dataset.chunks else 1
    values = read_blocks(dataset.shape, lambda rows: _read(dataset, rows), height)
    return array_table(values.T if "MATLAB_class" in dataset.attrs else values)


def _check_storage(dataset: h5py.Dataset) -> None:
    name = quote(dataset.name.lstrip("/"))
    if dataset.is_virtual or dataset.external:
        raise ValueError(f"{name} keeps its values in other files, which are not followed")
    if dataset.size and not dataset.id.get_storage_size():
        raise ValueError(f"{name} of shape {dataset.shape} was never written")
    if math.prod(dataset.chunks or ()) * dataset.dtype.itemsize > MAX_CHUNK_BYTES:
        raise ValueError(f"{name} has chunks past the limit of 1 GiB")
    filters = dataset.id.get_create_plist()
    for code, *_ in map(filters.get_filter, range(filters.get_nfilters())):
        if not h5py.h5z.filter_avail(code):
            raise ValueError(f"{name} needs HDF5 filter {code}, which is not installed")


def _read(dataset: h5py.Dataset, where: tuple | slice) -> np.ndarray:
    with damage_reported("HDF5 file"):
        return dataset[where]

"""HDF5, including MATLAB's version 7.3. Nothing outside the file itself is ever read."""

import math
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import h5py
import numpy as np

from .streams import Source
from .table import Table, array_table, choose_array, quote, rows_per_block

SIGNATURE = b"\x89HDF\r\n\x1a\n"
SIGNATURE_OFFSETS = (0, 512, 1024, 2048, 4096)  # after a user block, such as MATLAB's
MAX_BUFFER_BYTES = 1 << 28


def is_hdf5(start: bytes) -> bool:
    return any(start.startswith(SIGNATURE, offset) for offset in SIGNATURE_OFFSETS)


def hdf5_table(source: Source, key: str | None, notes: list[str], stack: ExitStack) -> Table:
    if source.gzipped:
        raise ValueError("the file is gzipped HDF5; unpack it with gunzip")
    with _damage_reported():
        file = stack.enter_context(h5py.File(source.stream, "r"))
        datasets = _datasets(file, key)
        shapes = {name: _shape(dataset) for name, dataset in datasets.items()}
        name = choose_array(shapes, key, notes)
        dataset = datasets[name]
        table = array_table(shapes[name], dataset.dtype, _RowReader(dataset))
        _check_stored_here(name, dataset)
        if _is_matlab(dataset):
            if dataset.ndim > 2:
                raise ValueError(
                    f"the examples of the MATLAB array {quote(name)} {shapes[name]} could lie "
                    "along its first or last axis; reshape it to a matrix with one example a row"
                )
            notes.append("read the matrix as MATLAB shows it, one example a row")
    return table


@contextmanager
def _damage_reported() -> Iterator[None]:
    try:
        yield
    except (OSError, KeyError, RuntimeError, TypeError, OverflowError) as error:
        raise ValueError(f"the HDF5 file is cut short or damaged ({error})") from None


def _datasets(file: h5py.File, key: str | None) -> dict[str, h5py.Dataset]:
    if key is None and "format_version" in file.attrs and "model" in list(file):
        raise ValueError("the file is a training run, not data")
    found = {}

    def visit(name: str, item: h5py.HLObject) -> None:
        if key is None and "pandas_type" in item.attrs:
            raise ValueError(
                "the file is a pandas store, which splits its columns by type; "
                "save the frame with to_csv, or choose one block of it with --key"
            )
        if isinstance(item, h5py.Dataset) and not str(name).startswith("#refs#"):
            found[str(name)] = item

    file.visititems(visit)  # follows neither soft nor external links
    if not found:
        raise ValueError("the file holds no array (links to other files are not followed)")
    return found


def _is_matlab(dataset: h5py.Dataset) -> bool:
    return "MATLAB_class" in dataset.attrs


def _shape(dataset: h5py.Dataset) -> tuple[int, ...]:
    shape = dataset.shape or ()
    return shape[::-1] if _is_matlab(dataset) else shape


def _check_stored_here(name: str, dataset: h5py.Dataset) -> None:
    if dataset.is_virtual or dataset.external:
        raise ValueError(f"{quote(name)} keeps its values in other files, which are not followed")
    if dataset.chunks:
        grid = zip(dataset.shape, dataset.chunks, strict=True)
        complete = dataset.id.get_num_chunks() >= math.prod(-(-size // by) for size, by in grid)
        if math.prod(dataset.chunks) * dataset.dtype.itemsize > 4 * MAX_BUFFER_BYTES:
            raise ValueError(f"{quote(name)} has chunks past the limit of 1 GiB")
    else:
        complete = dataset.id.get_storage_size() >= dataset.nbytes
    if not complete:
        raise ValueError(
            f"{quote(name)} claims shape {dataset.shape}, more than the file holds; "
            "part of it was never written"
        )


class _RowReader:
    """Reads ahead to the end of a chunk, so that a tall one is not unpacked for every block."""

    def __init__(self, dataset: h5py.Dataset) -> None:
        self.dataset = dataset
        self.start = 0
        self.buffer = np.empty(0)

    def __call__(self, start: int, stop: int) -> np.ndarray:
        if start < self.start or stop > self.start + len(self.buffer):
            with _damage_reported():
                self.start, self.buffer = start, self._read_ahead(start)
        return self.buffer[start - self.start : stop - self.start]

    def _read_ahead(self, start: int) -> np.ndarray:
        dataset, transposed = self.dataset, _is_matlab(self.dataset)
        width = math.prod(_shape(dataset)[1:])
        chunk_rows = dataset.chunks[-1 if transposed else 0] if dataset.chunks else 1
        affordable = MAX_BUFFER_BYTES // (width * dataset.dtype.itemsize)
        step = rows_per_block(width)
        rows = slice(start, start + step * max(1, -(-min(chunk_rows, affordable) // step)))
        return dataset[:, rows].T if transposed else dataset[rows]

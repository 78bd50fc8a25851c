"""NumPy, HDF5 and IDX files: the right values, and no trust in what a header claims."""

import gzip
import io
import math
import pickle
import struct
import tracemalloc
import zipfile
from pathlib import Path

import h5py
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tables.reading import read_data

from tempered_rbm.tables import table
from tempered_rbm.tables.reading import read_dataset

IMAGES = np.random.default_rng(0).integers(0, 2, (7, 3, 4), dtype=np.uint8)
ROWS = IMAGES.reshape(7, 12)
IDX_CODES = {"u1": 0x08, "i1": 0x09, ">i2": 0x0B, ">i4": 0x0C, ">f4": 0x0D, ">f8": 0x0E}
fuzz = settings(derandomize=True, deadline=None, max_examples=200, database=None)


@pytest.fixture
def path(tmp_path, monkeypatch):
    monkeypatch.setattr(table, "BLOCK_CELLS", 36)  # several blocks, the last one short
    return tmp_path / "no extension"


def idx(array, dtype="u1", shape=None):
    shape = shape or array.shape
    header = struct.pack(f">HBB{len(shape)}I", 0, IDX_CODES[dtype], len(shape), *shape)
    return header + array.astype(dtype).tobytes()


def written(write, *arguments, **options):
    buffer = io.BytesIO()
    write(buffer, *arguments, **options)
    return buffer.getvalue()


def npy_claiming(shape):
    header = {"descr": "|u1", "fortran_order": False, "shape": shape}
    return written(np.lib.format.write_array_header_1_0, header) + bytes(100)


def zipped(name, content):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr(name, content)
    return buffer.getvalue()


def hdf5(buffer, arrays, **options):
    with h5py.File(buffer, "w") as file:
        for name, array in arrays.items():
            file.create_dataset(name, data=array, **options)


CONTAINERS = {
    "npy": lambda array: written(np.save, array),
    "npy.gz": lambda array: gzip.compress(written(np.save, array), mtime=0),
    "npz": lambda array: written(np.savez, array),
    "packed npz": lambda array: written(np.savez_compressed, x=array, y=np.arange(7)),
    "hdf5": lambda array: written(hdf5, {"group/x": array, "y": np.arange(7)}),
    "packed hdf5": lambda array: written(hdf5, {"x": array}, compression="gzip", chunks=True),
}


@pytest.mark.parametrize("container", CONTAINERS)
@pytest.mark.parametrize("order", "CF")
def test_every_type_and_order_gives_the_same_rows(path, container, order):
    for dtype in ("?", "u1", ">i4", "<i8", "f2", ">f8"):
        for array in (ROWS, IMAGES):
            path.write_bytes(CONTAINERS[container](array.astype(dtype, order=order)))
            dataset = read_dataset(path)
            np.testing.assert_array_equal(dataset.values, ROWS, strict=True)
            assert dataset.table.row_shape == array.shape[1:]


@pytest.mark.parametrize("dtype", IDX_CODES)
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_idx(path, dtype, pack):
    path.write_bytes(pack(idx(IMAGES, dtype)))
    np.testing.assert_array_equal(read_data(path), ROWS, strict=True)


def test_mnist():
    folder = Path(__file__).parents[2] / "data" / "mnist"
    images = folder / "t10k-images-idx3-ubyte.gz"
    expected = np.frombuffer(gzip.decompress(images.read_bytes()), np.uint8, offset=16) >= 128
    np.testing.assert_array_equal(read_data(images, binarize="threshold").ravel(), expected)
    with pytest.raises(ValueError, match="like a list of labels"):
        read_data(folder / "t10k-labels-idx1-ubyte.gz")


@pytest.mark.parametrize("write", [lambda file, arrays: np.savez(file, **arrays), hdf5])
def test_several_matrices_need_a_key(path, write):
    path.write_bytes(written(write, {"train": ROWS, "test": ROWS[:2]}))
    with pytest.raises(ValueError, match=r"'train' \(7, 12\).*--key"):
        read_data(path)
    with pytest.raises(ValueError, match="'tset' is not among"):
        read_data(path, key="tset")
    np.testing.assert_array_equal(read_data(path, key="test"), ROWS[:2])


def test_matlab_matrices_are_stored_transposed(path):
    with h5py.File(path, "w", userblock_size=512) as file:
        for name, array in {"X": ROWS, "y": np.ones((7, 1))}.items():
            file.create_dataset(name, data=array.T).attrs["MATLAB_class"] = b"double"
    with path.open("r+b") as file:
        file.write(b"MATLAB 7.3 MAT-file")
    np.testing.assert_array_equal(read_data(path), ROWS)


@pytest.mark.parametrize("kind", ["link", "virtual", "raw"])
def test_hdf5_never_reads_another_file(path, kind):
    other = path.with_name("other.h5")
    hdf5(other, {"x": ROWS})
    with h5py.File(path, "w") as file:
        if kind == "link":
            file["x"] = h5py.ExternalLink(str(other), "x")
        elif kind == "virtual":
            layout = h5py.VirtualLayout(ROWS.shape, ROWS.dtype)
            layout[:] = h5py.VirtualSource(other, "x", ROWS.shape)
            file.create_virtual_dataset("x", layout)
        else:
            file.create_dataset("x", ROWS.shape, "u1", external=[(str(other), 0, ROWS.size)])
    with pytest.raises(ValueError, match="not followed"):
        read_data(path, key="x")


@pytest.mark.parametrize(
    ("shape", "chunks", "message"),
    [
        ((10**6, 784), None, "never written"),
        ((10**6, 784), True, "never written"),
        ((10**10, 1), True, "rows are past the limit"),
        ((2, 10**7), True, "columns are past the limit"),
        ((10**8, 784), True, "cells are past the limit"),
    ],
)
def test_hdf5_claims_are_checked(path, shape, chunks, message):
    with h5py.File(path, "w") as file:
        file.create_dataset("x", shape, "u1", chunks=chunks)
    with pytest.raises(ValueError, match=message):
        read_data(path)


class Trap:
    def __reduce__(self):
        return pytest.fail, ("a file was unpickled",)


REFUSED = {
    "pickle": (pickle.dumps(Trap()), "pickle, which is never loaded"),
    "objects": (written(np.save, np.array([[Trap()]])), "pickled Python objects"),
    "objects in npz": (written(np.savez, np.array([[Trap()]])), "pickled Python objects"),
    "strings": (written(np.save, ROWS.astype(str)), "plain real numbers"),
    "complex": (written(np.save, ROWS * 1j), "plain real numbers"),
    "no rows": (written(np.save, ROWS[:0]), "holds no data"),
    "huge": (written(np.save, [[0, np.inf]]), "row 1, column 2 is 'inf'"),
    "appended": (written(np.save, ROWS) * 2, "more data than its header"),
    "npy claim": (npy_claiming((10**7, 784)), "more than the file holds"),
    "negative claim": (npy_claiming((-5, -20)), "holds no data"),
    "npz claim": (zipped("x.npy", npy_claiming((10**7, 784))), "more than the file holds"),
    "idx claim": (idx(IMAGES, shape=(2**32 - 1,) * 3), "past the limit"),
    "idx.gz claim": (gzip.compress(idx(IMAGES, shape=(10**7, 784))), "more than the file holds"),
    "idx.gz bomb": (gzip.compress(idx(IMAGES) + bytes(10**7)), "more data than its header"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_refusals_name_the_cause_and_allocate_nothing(path, name):
    content, message = REFUSED[name]
    path.write_bytes(content)
    tracemalloc.start()
    try:
        with pytest.raises(ValueError, match=message):
            read_data(path)
        assert tracemalloc.get_traced_memory()[1] < 2_000_000
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("container", CONTAINERS)
def test_a_truncated_file_is_refused(path, container):
    content = CONTAINERS[container](ROWS)
    for size in np.linspace(10, len(content) - 1, 25, dtype=int):
        path.write_bytes(content[:size])
        with pytest.raises(ValueError, match="cut short"):
            read_data(path)


def damaged(content, changes):
    content = bytearray(content)
    for position, byte in changes:
        content[position % len(content)] = byte
    return bytes(content)


@fuzz
@given(
    changes=st.lists(st.tuples(st.integers(0, 19), st.integers(0, 255)), max_size=3),
    size=st.just(100) | st.integers(0, 120),
    pack=st.sampled_from([bytes, gzip.compress]),
)
def test_fuzzed_idx_is_read_exactly_or_refused(tmp_path_factory, changes, size, pack):
    content = damaged(idx(IMAGES), changes).ljust(size, b"\0")[:size]
    path = tmp_path_factory.getbasetemp() / "fuzz.idx"
    path.write_bytes(pack(content))
    try:
        zero, code, dimensions = struct.unpack_from(">HBB", content)
        shape = struct.unpack_from(f">{dimensions}I", content, 4)
        dtype = {code: dtype for dtype, code in IDX_CODES.items()}[code]
        expected = np.frombuffer(content[4 + 4 * dimensions :], dtype)
        valid = zero == 0 and dimensions > 0 and expected.size == math.prod(shape) > 0
    except (struct.error, KeyError, ValueError):
        valid = False
    try:
        found = read_dataset(path)
    except ValueError as error:
        assert "fuzz.idx: " in str(error)
        assert not (valid and dimensions > 2 and np.isin(expected, [0, 1]).all())
    else:
        assert valid
        np.testing.assert_array_equal(found.values.ravel() > 0, expected > 0)


@fuzz
@given(
    container=st.sampled_from(["npy.gz", "npz", "packed npz"]),
    changes=st.lists(st.tuples(st.integers(8, 999), st.integers(0, 255)), min_size=1, max_size=3),
)
def test_damage_under_a_checksum_never_changes_the_values(tmp_path_factory, container, changes):
    path = tmp_path_factory.getbasetemp() / "fuzz.npz"
    path.write_bytes(damaged(CONTAINERS[container](ROWS), changes))
    try:
        values = read_data(path)
    except ValueError as error:
        assert str(error).startswith(str(path))
    else:
        np.testing.assert_array_equal(values, ROWS)


def test_float64_bits_are_read_in_about_a_byte_a_cell(tmp_path, monkeypatch):
    monkeypatch.setattr(table, "BLOCK_CELLS", 10_000)
    np.save(tmp_path / "large.npy", np.tile(ROWS.astype(float), (1000, 30)))
    tracemalloc.start()
    try:
        values = read_dataset(tmp_path / "large.npy").values
        assert tracemalloc.get_traced_memory()[1] < 1.3 * values.size
    finally:
        tracemalloc.stop()

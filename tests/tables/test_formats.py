"""Formats that a library loads, packed files, and the choice among a file's arrays."""

import gzip
import io
import struct
import sys
import zipfile

import h5py
import numpy as np
import openpyxl
import pandas as pd
import pytest
import scipy.io
import scipy.sparse
from numpy.testing import assert_array_equal
from sklearn.datasets import dump_svmlight_file
from tables.reading import read_data

from tempered_rbm.tables.reading import read_dataset

ROWS = np.random.default_rng(2).integers(0, 2, (11, 5), dtype=np.uint8)
SPARSE = scipy.sparse.csr_array(ROWS.astype(float))
ONE_HOT = np.eye(3)[np.arange(11) % 3]
FRAME = pd.DataFrame(ROWS, columns=list("abcde"))


def written(write, *arguments, **options):
    buffer = io.BytesIO()
    write(buffer, *arguments, **options)
    return buffer.getvalue()


def zipped(buffer, files):
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)


def workbook(buffer, **sheets):
    book = openpyxl.Workbook(write_only=True)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(buffer)


def libsvm(buffer, rows=ROWS, zero_based=False):
    labels = np.arange(len(rows)) % 2
    dump_svmlight_file(rows * 1.0, labels, buffer, zero_based=zero_based, comment="c")


@pytest.fixture
def saved(tmp_path):
    def save(write, *arguments, **options):
        path = tmp_path / "no extension"
        path.write_bytes(
            write if isinstance(write, bytes) else written(write, *arguments, **options)
        )
        return path

    return save


FORMATS = {
    "matlab": lambda file: scipy.io.savemat(file, {"X": ROWS * 1.0, "y": np.arange(11), "s": "a"}),
    "matlab 4": lambda file: scipy.io.savemat(file, {"X": ROWS * 1.0}, format="4"),
    "matlab, sparse": lambda file: scipy.io.savemat(file, {"X": SPARSE}, do_compression=True),
    "matlab, struct": lambda file: scipy.io.savemat(file, {"set": {"X": ROWS > 0, "n": 11}}),
    "matrix market": lambda file: scipy.io.mmwrite(file, ROWS.astype(int)),
    "matrix market, sparse": lambda file: scipy.io.mmwrite(file, SPARSE, field="pattern"),
    "csr": lambda file: scipy.sparse.save_npz(file, SPARSE),
    "csc": lambda file: scipy.sparse.save_npz(file, SPARSE.tocsc()),
    "coo": lambda file: scipy.sparse.save_npz(file, SPARSE.tocoo()),
    "libsvm": libsvm,
    "libsvm from 0": lambda file: libsvm(file, zero_based=True),
    "xlsx": lambda file: FRAME.to_excel(file, startrow=2, startcol=1),
    "xlsx, truth values": lambda file: workbook(file, a=[["Title"], [], *(ROWS > 0).tolist()]),
    "xlsx beside notes": lambda file: workbook(file, notes=[["By us"]], data=ROWS.tolist()),
    "parquet": FRAME.to_parquet,
    "parquet, index": FRAME.astype(bool).set_axis([*"ABCDEFGHIJK"]).to_parquet,
    "parquet, words": FRAME.map(["no", "yes"].__getitem__).astype("category").to_parquet,
    "zip": lambda file: zipped(file, {"d/": "", "d/x.csv": FRAME.to_csv(), "__MACOSX/._x": "?"}),
}


@pytest.mark.parametrize("pack", [bytes, gzip.compress, lambda x: written(zipped, {"x": x})])
@pytest.mark.parametrize("name", FORMATS)
def test_each_format_gives_the_rows(saved, name, pack):
    assert_array_equal(read_data(saved(pack(written(FORMATS[name])))), ROWS, strict=True)


@pytest.mark.parametrize("name", ["matlab", "matrix market", "csr", "xlsx", "parquet", "zip"])
def test_a_truncated_file_is_refused(saved, name):
    content = written(FORMATS[name])
    with pytest.raises(ValueError, match="cut short or damaged"):
        read_data(saved(content[: len(content) * 2 // 3]))


@pytest.mark.parametrize(
    ("name", "module", "extra"),
    [
        ("matlab", "scipy.io", "scipy"),
        ("csr", "scipy.sparse", "scipy"),
        ("libsvm", "sklearn.datasets", "sklearn"),
        ("xlsx", "openpyxl", "excel"),
    ],
)
def test_a_missing_library_gets_its_install_command(saved, monkeypatch, name, module, extra):
    path = saved(FORMATS[name])
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(ValueError, match=rf'pip install "\.\[{extra}\]"'):
        read_data(path)


def matlab_7_3(buffer):
    by_columns = SPARSE.tocsc()
    with h5py.File(buffer, "w", userblock_size=512) as file:
        file.create_dataset("Y", data=ONE_HOT.T).attrs["MATLAB_class"] = b"double"
        group = file.create_group("X")
        group.attrs.update(MATLAB_class=b"double", MATLAB_sparse=np.uint64(len(ROWS)))
        group["data"] = by_columns.data
        group["ir"], group["jc"] = by_columns.indices.astype("u8"), by_columns.indptr.astype("u8")


SEVERAL = {
    "matlab 7.3": (matlab_7_3, "X"),
    "matlab": (lambda file: scipy.io.savemat(file, {"X": SPARSE, "Y": ONE_HOT}), "X"),
    "struct": (lambda file: scipy.io.savemat(file, {"s": {"X": ROWS}, "Y": ONE_HOT}), "s/X"),
    "xlsx": (lambda file: workbook(file, Y=ONE_HOT.tolist(), X=ROWS.tolist()), "X"),
    "zip": (lambda file: zipped(file, {"y.csv": "0,1", "x.csv": FRAME.to_csv()}), "x.csv"),
}


@pytest.mark.parametrize("name", SEVERAL)
def test_labels_are_not_taken_for_the_data_beside_them(saved, name):
    write, key = SEVERAL[name]
    with pytest.raises(ValueError, match=f"'{key}'.*--key"):
        read_data(saved(write))
    assert_array_equal(read_data(saved(write), key=key), ROWS, strict=True)


@pytest.mark.parametrize("parts", [{"X": SPARSE}, {"data": SPARSE.data, "indptr": SPARSE.indptr}])
def test_nor_for_a_sparse_matrix_that_cannot_be_read(saved, parts):
    with pytest.raises(ValueError, match="sparse matrix that is pickled or in parts"):
        read_data(saved(np.savez, Y=ONE_HOT, **parts))


def test_a_sparse_matrix_with_indices_out_of_range_is_refused(saved):
    parts = {"data": [1.0], "indices": [10**6], "indptr": [0, 1, 1], "shape": [2, 2]}
    with pytest.raises(ValueError, match="damaged"):
        read_data(saved(np.savez, format="csc", **parts))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (
            b"%%MatrixMarket matrix coordinate real general\n2000000000 5 1\n1 1 1\n",
            "rows are past",
        ),
        (b"%%MatrixMarket matrix array real general\n100000 100000\n1\n", "more than the file"),
        (b"1 2:1 5000000:1\n0 1:1\n", "columns are past"),
        (written(np.savez, format="csr", shape=[10**8, 784], data=[1]), "cells are past"),
    ],
    ids=["coordinate", "array", "libsvm", "npz"],
)
def test_claims_are_checked_before_the_matrix_is_made(saved, content, message):
    with pytest.raises(ValueError, match=message):
        read_data(saved(content))


def test_a_second_libsvm_file_need_not_mention_every_feature(saved):
    trained = read_dataset(saved(libsvm, zero_based=True))
    rows = ROWS * [0, 1, 1, 1, 0]
    found = read_dataset(saved(libsvm, rows, zero_based=True), trained.columns)
    assert_array_equal(found.values, rows)


def test_typed_cells_keep_their_names_and_gaps(saved):
    frame = FRAME.astype(float)
    frame.iloc[0, 3:] = frame.iloc[4, 0] = np.nan
    for write in frame.to_parquet, lambda file: frame.to_excel(file, index=False):
        found = read_dataset(saved(write))
        assert_array_equal(found.values, frame)
        assert list(found.columns.names) == list("abcde")


def test_parquet_keeps_its_text_and_its_index(saved):
    frame = FRAME.assign(town=["Ely", "Rye", "Wem"] * 3 + ["Ely"] * 2)
    found = read_dataset(
        saved(frame.set_axis(range(2**40, 2**40 + 22, 2)[::-1]).sample(frac=1).to_parquet)
    )
    assert found.columns.levels == ((),) * 5 + (("Ely", "Rye", "Wem"),)
    assert sorted(map(int, found.table.cells[found.ids[0]].tally.texts)) == [
        *range(2**40, 2**40 + 22, 2)
    ]


def test_an_unwritten_hdf5_chunk_holds_the_fill_value(tmp_path):
    with h5py.File(tmp_path / "x.h5", "w") as file:
        file.create_dataset("x", (15, 5), "u1", chunks=(11, 5), fillvalue=1)[:11] = ROWS
    found = read_dataset(tmp_path / "x.h5")
    assert_array_equal(found.values, np.vstack([ROWS, np.ones((4, 5))]))


def test_a_missing_hdf5_filter_is_named(tmp_path):
    options = {"chunks": ROWS.shape, "compression": 40_000, "allow_unknown_filter": True}
    with h5py.File(tmp_path / "x.h5", "w") as file:
        file.create_dataset("x", ROWS.shape, "u1", **options).id.write_direct_chunk((0, 0), b"xy")
    with pytest.raises(ValueError, match=r"needs HDF5 filter 40000.* not installed"):
        read_data(tmp_path / "x.h5")


def test_a_formula_with_no_saved_value_is_refused(saved):
    with pytest.raises(ValueError, match="formula in cell A3 has no saved value"):
        read_data(saved(workbook, data=[[0, 1], [1, 1], ["=A1", "=B1"]]))


def test_a_sheet_of_words_is_found_beside_a_page_of_prose(saved):
    rows = [["pet", "home"], *[["cat", "flat"], ["dog", "house"]] * 3]
    assert_array_equal(read_data(saved(workbook, a=[["By us"]], b=rows)), [[0, 0], [1, 1]] * 3)


def test_matlab_s_objects_are_passed_over(saved):
    def element(kind, content):
        return struct.pack("<II", kind, len(content)) + content + bytes(-len(content) % 8)

    def flags(array_class):
        return element(6, struct.pack("<II", array_class, 0))

    # A string, a table or a date is an opaque object, which refers to data at the file's end.
    shape, number = element(5, struct.pack("<ii", 1, 1)), element(6, struct.pack("<I", 7))
    reference = element(14, flags(13) + shape + element(1, b"") + number)
    names = b"".join(element(1, name) for name in (b"title", b"MCOS", b"string"))
    content = written(scipy.io.savemat, {"X": ROWS}) + element(14, flags(17) + names + reference)
    assert_array_equal(read_data(saved(content)), ROWS)


def test_an_hdf5_file_that_this_process_has_open(tmp_path):
    with h5py.File(tmp_path / "x.h5", "w") as file:
        file["x"] = ROWS
        assert_array_equal(read_data(tmp_path / "x.h5"), ROWS)

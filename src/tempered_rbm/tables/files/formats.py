"""Which reader a file gets. The format is told from the content, never from the name."""

import gzip
import re
import shutil
import zipfile
from collections.abc import Callable
from dataclasses import replace
from typing import IO, Any

from ..table import Table
from ..wording import listed, quote
from . import alignments, arff, arrays, hdf5, matrices, sheets
from .delimited import text_table
from .source import START_BYTES, Request, damage_reported
from .text import NotUnicodeError

MAX_UNPACKED_BYTES = 100_000_000_000
MAX_TEXT_RATIO = 500
RATIO_FREE_BYTES = 1 << 26
MAX_PACKINGS = 3
_NO_DATA = r"^__MACOSX/|/$|\.DS_Store$"  # in a zip

# Formats that are not read, by a pattern for their first bytes.
_REFUSED = {
    rb"\x80[\x02-\x05]": "a pickle, which is never loaded",
    rb"ARROW1\0|\$FL[23]|<stata_dta>": "of Feather, SPSS or Stata",
    rb'\{["\r\n]|\[(\{"|[\[\r\n])': "JSON",
    rb"\xd0\xcf\x11\xe0": "an .xls workbook, or one with a password",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*": "a picture",
    rb"BZh9|\xfd7zXZ|\x28\xb5\x2f\xfd": "packed otherwise than by gzip or zip",
    rb"##fileformat=VCF": "VCF; convert it with plink2 --vcf FILE --export A, and give the .raw",
    rb"# STOCKHOLM|CLUSTAL ": "Stockholm or Clustal; make it FASTA with Bio.AlignIO.convert",
}


def read_cells(request: Request, packings: int = 0) -> Table:
    """The table in a file of any format, which came out of so many `packings`."""
    if packings > MAX_PACKINGS:
        raise ValueError(f"the file is packed more than {MAX_PACKINGS} times over")
    file = request.stack.enter_context(request.path.open("rb"))
    if not request.path.is_file():  # but a pipe
        return read_cells(_copied(request, file, lambda: MAX_UNPACKED_BYTES))
    start = request.start()
    if start.startswith(b"\x1f\x8b"):
        return _unpacked_table(request, gzip.open(file), file.tell, packings)
    if start.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return _zip_table(request, packings)
    if arrays.START.match(start):
        return arrays.raw_table(file, request)
    try:
        return _reader(start)(request)
    except NotUnicodeError:  # only such a file gets the training file's encoding
        if request.encoding or not request.remembered.get("encoding"):
            raise
    request.notes.clear()
    encoding = request.as_in_training("encoding", request.remembered["format"])
    return _reader(start)(replace(request, encoding=encoding))


def _reader(start: bytes) -> Callable[[Request], Table]:
    """The function that reads a file which starts with these bytes."""
    for matches, reader in (
        (hdf5.START.match(start), hdf5.hdf5_table),
        (matrices.MATLAB_START.match(start), matrices.matlab_table),
        (start.lower().startswith(b"%%matrixmarket"), matrices.matrix_market_table),
        (start.startswith(b"PAR1\x15"), sheets.parquet_table),  # a header may start with PAR1
        (matrices.is_libsvm(start), matrices.libsvm_table),
        (arff.START.match(start), arff.arff_table),
        (alignments.START.match(start), alignments.fasta_table),
    ):
        if matches:
            return reader
    for pattern, kind in _REFUSED.items():
        if re.match(pattern, start):
            advice = "" if ";" in kind else "; save the data as CSV, .xlsx or .npy"
            raise ValueError(f"the file is {kind}{advice}")
    return text_table


def _zip_table(request: Request, packings: int) -> Table:
    """The table of a format that is a zip, or else of one of the files in it."""
    with damage_reported("zip archive"):
        archive = request.stack.enter_context(zipfile.ZipFile(request.path))
    names = [name for name in archive.namelist() if not re.search(_NO_DATA, name)]
    stored = {name.removesuffix(".npy"): name for name in names if name.endswith(".npy")}

    def opened(name: str) -> IO[bytes]:
        with damage_reported("zip archive"):
            return request.stack.enter_context(archive.open(name))

    if "xl/workbook.xml" in names:
        unpacked = sum(member.file_size for member in archive.infolist())
        _check_text_ratio(unpacked, request.path.stat().st_size)
        return sheets.workbook_table(request)
    if "content.xml" in names:
        raise ValueError("the file is an OpenDocument spreadsheet; save it as .xlsx or CSV")
    if {"format", "shape", "data"} <= stored.keys():
        return matrices.sparse_npz_table(request)
    if (key := request.key_among(names)) in names or (len(names) == 1 and not stored):
        name = key if key in names else names[0]
        request = replace(request, key=None if key == name else key)
    elif stored:
        shapes = {key: arrays.read_header(opened(name))[0] for key, name in stored.items()}
        with damage_reported("NumPy archive"):
            pickled = any(b"scipy.sparse" in opened(n).read(START_BYTES) for n in stored.values())
        name = stored[arrays.choose_array(shapes, request, sparse=pickled)]
    else:
        held = f"{listed([*map(quote, names)])}; choose one with --key" if names else "nothing"
        raise ValueError(f"the zip holds {held}")
    size = archive.getinfo(name).compress_size
    return _unpacked_table(request, opened(name), lambda: size, packings)


def _unpacked_table(
    request: Request, stream: Any, packed: Callable[[], int], packings: int
) -> Table:
    with damage_reported("compressed data"):
        is_array = arrays.START.match(stream.peek(6))
    if is_array:  # which is read straight through, and so needs no copy
        return arrays.raw_table(stream, request)
    return read_cells(_copied(request, stream, packed), packings + 1)


def _copied(request: Request, stream: IO[bytes], packed: Callable[[], int]) -> Request:
    """The request for a temporary copy of the stream, of which `packed` counts the bytes read."""

    def read() -> bytes:
        with damage_reported("compressed data"):
            return stream.read(1 << 18)

    piece, path = read(), request.temporary_path()
    is_text = _reader(piece[:START_BYTES]) in (text_table, arff.arff_table, alignments.fasta_table)
    room = min(MAX_UNPACKED_BYTES, shutil.disk_usage(path.parent).free)
    with path.open("wb") as copy:
        while copy.write(piece):
            _check_text_ratio(copy.tell() if is_text else 0, packed())
            if copy.tell() + len(piece := read()) > room:
                raise ValueError(
                    f"its temporary copy is past the limit of {room:,} bytes; unpack it yourself, "
                    "or set TMPDIR to a folder with more room"
                )
    return replace(request, path=path)


def _check_text_ratio(unpacked: int, packed: int) -> None:
    if unpacked > max(RATIO_FREE_BYTES, MAX_TEXT_RATIO * packed):
        raise ValueError(
            f"the text unpacks past the limit of {MAX_TEXT_RATIO} times its packed size; "
            "if it is real data, save it as plain text"
        )

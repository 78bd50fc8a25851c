"""Which reader a file gets. The format is told from the content, never from the name."""

import gzip
import io
import shutil
import zipfile
from collections.abc import Callable
from dataclasses import replace
from typing import IO

from ..table import Table
from ..wording import listed, quote
from . import alignments, arff, arrays, matrices, sheets
from .hdf5 import hdf5_table, is_hdf5
from .source import Request, choose_array, damage_reported
from .splitting import NotUnicodeError
from .text import text_table

MAX_UNPACKED_BYTES = 100_000_000_000
MAX_TEXT_RATIO = 500
RATIO_FREE_BYTES = 1 << 26
MAX_PACKINGS = 3
START_BYTES = 16_384
GZIP, ZIP = b"\x1f\x8b", (b"PK\x03\x04", b"PK\x05\x06")

_REFUSED = {  # by the bytes that such a file starts with
    (b"\x80\x02", b"\x80\x03", b"\x80\x04", b"\x80\x05"): "a pickle, which is never loaded",
    (b"ARROW1\0",): "Feather",
    (b"$FL2", b"$FL3", b"<stata_dta>"): "of SPSS or Stata",
    (b'{"', b'[{"', b"[[", b"{\n", b"[\n", b"{\r", b"[\r"): "JSON",
    (b"\xd0\xcf\x11\xe0",): "an .xls workbook, or one with a password",
    (b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a", b"II*\0", b"MM\0*"): "a picture",
    (b"BZh9", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd"): "packed otherwise than by gzip or zip",
}


def read_cells(request: Request) -> Table:
    """The table in a file of any format, which may be packed."""
    for _ in range(MAX_PACKINGS + 1):
        request = _unpacked(request)
        with request.path.open("rb") as file:
            start = file.read(START_BYTES)
        if start.startswith(ZIP):
            found = _open_zip(request)
            if isinstance(found, Table):
                return found
            request = found
        elif not start.startswith(GZIP):
            return _read(_reader(start), request)
    raise ValueError(f"the file is packed more than {MAX_PACKINGS} times over")


def _read(reader: Callable[[Request], Table], request: Request) -> Table:
    """The reader's table. Only a file that is not Unicode gets the training file's encoding."""
    try:
        return reader(request)
    except NotUnicodeError:
        if request.encoding or not request.remembered.get("encoding"):
            raise
    request.notes.clear()
    encoding = request.as_in_training("encoding", request.remembered["format"])
    return reader(replace(request, encoding=encoding))


def _unpacked(request: Request) -> Request:
    """The request for a plain file. A pipe or gzip is first copied to the temporary folder."""
    if not request.path.is_file():
        with request.path.open("rb") as pipe:
            request = _copied(request, pipe, lambda: MAX_UNPACKED_BYTES)
    with request.path.open("rb") as file:
        if file.peek(2).startswith(GZIP):
            return _copied(request, gzip.open(file), file.tell)
    return request


def _reader(start: bytes) -> Callable[[Request], Table]:
    """The function that reads a file which starts with these bytes."""
    for matches, reader in (
        (arrays.is_npy(start) or arrays.is_idx(start), arrays.raw_table),
        (is_hdf5(start), hdf5_table),
        (matrices.is_matlab(start), matrices.matlab_table),
        (start.lower().startswith(b"%%matrixmarket"), matrices.matrix_market_table),
        (start.startswith(b"PAR1\x15"), sheets.parquet_table),  # a header may start with PAR1
        (matrices.is_libsvm(start), matrices.libsvm_table),
        (arff.START.match(start), arff.arff_table),
        (alignments.START.match(start), alignments.fasta_table),
    ):
        if matches:
            return reader
    if start.startswith(b"##fileformat=VCF"):
        raise ValueError(
            "the file is VCF; convert it with plink2 --vcf FILE --export A, and give the .raw file"
        )
    if start.startswith((b"# STOCKHOLM", b"CLUSTAL ")):
        raise ValueError(
            "the alignment is Stockholm or Clustal; make it FASTA with Bio.AlignIO.convert"
        )
    for marks, kind in _REFUSED.items():
        if start.startswith(marks):
            raise ValueError(f"the file is {kind}; save the data as CSV, .xlsx or .npy")
    return text_table


def _open_zip(request: Request) -> Table | Request:
    """The table of a format that is a zip, or else the file to be read from it."""
    with damage_reported("zip archive"):
        archive = request.stack.enter_context(zipfile.ZipFile(request.path))
    names = [name for name in archive.namelist() if not name.endswith(("/", ".DS_Store"))]
    names = [name for name in names if not name.startswith("__MACOSX/")]
    stored = {name.removesuffix(".npy"): name for name in names if name.endswith(".npy")}
    size = request.path.stat().st_size
    if "xl/workbook.xml" in names:
        _check_text_ratio(sum(member.file_size for member in archive.infolist()), size)
        return sheets.workbook_table(request)
    if "content.xml" in names:
        raise ValueError("the file is an OpenDocument spreadsheet; save it as .xlsx or CSV")
    if {"format", "shape", "data"} <= stored.keys():
        return matrices.sparse_npz_table(request)
    if (key := request.key_among(names)) in names or (len(names) == 1 and not stored):
        name = key if key in names else names[0]
        request = replace(request, key=None if key == name else key)
    elif stored:
        with damage_reported("NumPy archive"):
            starts = {key: archive.open(name).read(START_BYTES) for key, name in stored.items()}
        shapes = {key: arrays.read_header(io.BytesIO(start)).shape for key, start in starts.items()}
        pickled = any(b"scipy.sparse" in start for start in starts.values())
        name = stored[choose_array(shapes, request, sparse=pickled)]
    elif names:
        raise ValueError(f"the zip holds {listed([*map(quote, names)])}; choose one with --key")
    else:
        raise ValueError("it is empty")
    with damage_reported("zip archive"):
        member = request.stack.enter_context(archive.open(name))
    return _copied(request, member, lambda: archive.getinfo(name).compress_size)


def _copied(
    request: Request, stream: IO[bytes] | gzip.GzipFile, packed: Callable[[], int]
) -> Request:
    """The request for a temporary copy of the stream, of which `packed` counts the bytes read.

    The start of a packed file says how far it may unpack, so a bomb is stopped early.
    """

    def read() -> bytes:
        with damage_reported("compressed data"):
            return stream.read(1 << 18)

    piece, path = read(), request.temporary_path()
    reader = _reader(piece[:START_BYTES])
    header = arrays.read_header(io.BytesIO(piece)) if reader is arrays.raw_table else None
    if header:
        header.check(request)
    room = min(MAX_UNPACKED_BYTES, shutil.disk_usage(path.parent).free)
    with path.open("wb") as copy:
        while piece:
            size = copy.tell() + len(piece)
            if header and size > header.file_size:
                header.check_file_size(size)
            if reader in (text_table, arff.arff_table, alignments.fasta_table):
                _check_text_ratio(size, packed())
            if size > room:
                raise ValueError(
                    f"its temporary copy is past the limit of {room:,} bytes; unpack it yourself, "
                    "or set TMPDIR to a folder with more room"
                )
            copy.write(piece)
            piece = read()
    return replace(request, path=path)


def _check_text_ratio(unpacked: int, packed: int) -> None:
    if unpacked > max(RATIO_FREE_BYTES, MAX_TEXT_RATIO * packed):
        raise ValueError(
            f"the text unpacks past the limit of {MAX_TEXT_RATIO} times its packed size; "
            "if it is real data, save it as plain text"
        )

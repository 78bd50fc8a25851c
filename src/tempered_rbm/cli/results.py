"""The files that commands write, and what keeps them from replacing anyone's work."""

import argparse
import csv
import errno
import filecmp
import io
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

import h5py
import numpy as np
import pandas as pd

from ..atomic import refuse_read_only, replacing
from ..runs.run import Run
from ..spreadsheets import as_text
from ..tables import columns_of
from ..tables.coding import Coded
from ..tables.table import row_blocks
from .files import data_record, file_names, read_like

TABLE_SUFFIXES = (".csv", ".npy")


def check_output(output: str, *sources: str | None, flag: str = "-o") -> None:
    """Fail before the work rather than after it."""
    path = Path(output)
    if path.is_dir():
        raise OSError(errno.EISDIR, f"is a folder; {flag} needs a file name", output)
    if not path.parent.is_dir():
        raise OSError(errno.ENOENT, "its folder does not exist", output)
    if path.exists() and any(path.samefile(source) for source in sources if source):
        raise ValueError(f"{output} is this command's input; choose another name for {flag}")


def check_result_file(
    options: argparse.Namespace, suffixes: Sequence[str], flag: str = "-o"
) -> Path:
    """The output of a command that uses a run. It may replace a result, but nobody's work."""
    check_output(options.output, options.run, getattr(options, "data", None), flag=flag)
    path = Path(options.output)
    if path.suffix.lower() not in suffixes:
        choices = " or ".join(filter(None, [", ".join(suffixes[:-1]), suffixes[-1]]))
        raise ValueError(f"{flag} must end in {choices}, unlike {path}")
    if path.exists() and (not path.is_file() or h5py.is_hdf5(path)):
        raise ValueError(
            f"{path} exists and is no result of {options.command}; choose another name for {flag}"
        )
    refuse_read_only(path)
    return path


@contextmanager
def writing(path: Path, saved: Run) -> Iterator[IO[bytes]]:
    """A stream for a result of this run, which takes the place of `path` unless that is its data.

    An earlier result may have the name or the rows of a data file. The same command gives the same
    bytes, though, and those can replace any file without loss.
    """
    with replacing(path) as partial:
        with partial.open("wb") as stream:
            yield stream
        changes = path.exists() and not filecmp.cmp(path, partial, shallow=False)
        if changes and (sign := _sign_of_data(path, saved)):
            raise ValueError(
                f"{path} has the {sign} of the run's training data or validation data; "
                "choose another name, or delete the file if it is only a result"
            )


def _sign_of_data(path: Path, saved: Run) -> str | None:
    """The name tells a file that has changed or moved, and the rows tell one that was renamed."""
    sources, record, seed = saved._sources, data_record(saved), saved.settings.seed
    if {*map(str.casefold, file_names(path))} & {*map(str.casefold, sources.files)}:
        return "name"
    draws = (seed, seed + 1) if record.get("binarize") == "sample" else (seed,)
    # What cannot be read as data is none.
    with suppress(ValueError, OSError), warnings.catch_warnings(action="ignore"):
        for draw in draws:
            data, _ = read_like(path, {}, record, draw, columns_of(saved.model))
            if data.dataset().digest in sources.digests:
                return "rows"
    return None


def write_array(stream: IO[bytes], blocks: Iterable[np.ndarray], shape: tuple[int, int]) -> None:
    """As .npy of float32, block by block."""
    header = {"descr": "<f4", "fortran_order": False, "shape": shape}
    np.lib.format.write_array_header_1_0(stream, header)
    for block in blocks:
        stream.write(block.astype("<f4").tobytes())


def write_csv(stream: IO[bytes], frame: pd.DataFrame, header: bool) -> None:
    """Numbers are as short as gives them back, and no text can be taken for a formula."""
    if header:
        _write_rows(stream, [map(_cell, frame.columns)])
    for rows in row_blocks(len(frame), 8 * frame.shape[1]):
        block = frame.iloc[rows]
        if not all(dtype.kind in "iuf" for dtype in set(block.dtypes)):
            block = block.astype(object)
        if (cells := block.to_numpy()).dtype == object:  # in which 1 and True would be one cell
            _write_rows(stream, (map(_cell, row) for row in cells))
        else:
            distinct, codes = np.unique(cells, return_inverse=True)
            texts = np.array([*map(_cell, distinct.tolist())], object)
            _write_rows(stream, texts[codes.reshape(cells.shape)].tolist())


def _write_rows(stream: IO[bytes], rows: Iterable[Iterable[str]]) -> None:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    stream.write(text.getvalue().encode("utf-8", "backslashreplace"))


def _cell(value: object) -> str:
    if isinstance(value, str):
        return as_text(value)
    if pd.isna(value):
        return ""
    if isinstance(value, float):
        single = np.float32(value) if abs(value) < 2**24 else value
        return str(single if float(single) == value else value).removesuffix(".0")
    return as_text(str(value))


def with_ids(data: Coded, rows: slice, results: pd.DataFrame) -> pd.DataFrame:
    """A result for each of these rows, after the table's ids."""
    ids = data.table.frame.iloc[rows, data.ids].reset_index(drop=True)
    # The corner of a transposed table names its rows, which are no longer the examples.
    is_named = data.table.names and "transposed" not in data.table.frame.attrs
    names = [data.table.name(at) if is_named else "id" for at in data.ids]
    return pd.concat([ids.set_axis(names, axis=1), results], axis=1)

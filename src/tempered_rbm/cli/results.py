"""The files that commands write, and what keeps them from replacing anyone's work."""

import argparse
import csv
import errno
import filecmp
import io
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

import h5py
import numpy as np

from ..atomic import refuse_read_only, replacing
from ..data import Dataset
from ..readers.table import rows_per_block
from ..runs.run import Run
from ..spreadsheets import as_text
from .files import data_record, file_names, read_like

TABLE_SUFFIXES = (".csv", ".npy")


def check_output(output: str, *sources: str | None) -> None:
    """Fail before the work rather than after it."""
    path = Path(output)
    if path.is_dir():
        raise OSError(errno.EISDIR, "is a folder; -o needs a file name", output)
    if not path.parent.is_dir():
        raise OSError(errno.ENOENT, "its folder does not exist", output)
    if path.exists() and any(path.samefile(source) for source in sources if source):
        raise ValueError(f"{output} is this command's input; choose another name for -o")


def check_result_file(options: argparse.Namespace, suffixes: Sequence[str]) -> Path:
    """-o of a command that uses a run. It may replace an earlier result, but nobody's work."""
    check_output(options.output, options.run, getattr(options, "data", None))
    path = Path(options.output)
    if path.suffix.lower() not in suffixes:
        choices = " or ".join(filter(None, [", ".join(suffixes[:-1]), suffixes[-1]]))
        raise ValueError(f"-o must end in {choices}, unlike {path}")
    if path.exists() and (not path.is_file() or h5py.is_hdf5(path)):
        raise ValueError(
            f"{path} exists and is no result of {options.command}; choose another name for -o"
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
                "choose another name for -o, or delete the file if it is only a result"
            )


def _sign_of_data(path: Path, saved: Run) -> str | None:
    """The name tells a file that has changed or moved, and the rows tell one that was renamed."""
    sources, record, seed = saved._sources, data_record(saved), saved.settings.seed
    if {*map(str.casefold, file_names(path))} & {*map(str.casefold, sources.files)}:
        return "name"
    draws = (seed, seed + 1) if record.get("binarize") == "sample" else (seed,)
    with suppress(ValueError, OSError):  # what cannot be read as data is none
        for draw in draws:
            data, _ = read_like(path, {}, record, draw, saved.model.visible)
            if Dataset(data.values).digest in sources.digests:
                return "rows"
    return None


def row_blocks(rows: np.ndarray, width: int = 0) -> Iterator[np.ndarray]:
    """Views of a few rows each, small enough even if every row becomes `width` numbers."""
    step = rows_per_block(max(rows.shape[1], width))
    return (rows[start : start + step] for start in range(0, len(rows), step))


def write_table(
    stream: IO[bytes],
    suffix: str,
    blocks: Iterable[np.ndarray],
    shape: tuple[int, int],
    names: Sequence[str] | None = None,
) -> None:
    """Write blocks of rows as they come, in float32, as .npy or .csv. Only .csv holds `names`."""
    is_csv = suffix.lower() == ".csv"
    if not is_csv:
        header = {"descr": "<f4", "fortran_order": False, "shape": shape}
        np.lib.format.write_array_header_1_0(stream, header)
    elif names:
        line = io.StringIO()
        csv.writer(line, lineterminator="\n").writerow(map(as_text, names))
        stream.write(line.getvalue().encode("utf-8", "backslashreplace"))
    for block in blocks:
        if is_csv:  # nine digits give back the same float32
            np.savetxt(stream, block.astype("<f4"), fmt="%.9g", delimiter=",")
        else:
            stream.write(block.astype("<f4").tobytes())

"""Reads people's data files into the array that training takes.

A table is passed over twice, block by block: once to check and measure it, and once to fill an
array of just the right size. Its format is told from its content, never from its name.
"""

import math
import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from ..spreadsheets import as_text
from .columns import survey_data_columns
from .formats import open_table, unpacked
from .matching import in_training_order
from .table import Request
from .values import BINARIZE_METHODS, find_scale, load_values

__all__ = ["FileContents", "read_data", "read_dataset", "read_matching", "rereadable"]

_DELIMITER_NAMES = {"tab": "\t", "\\t": "\t", "space": " "}


@dataclass(frozen=True)
class FileContents:
    """A file's values, and what was learnt and decided while reading them."""

    values: np.ndarray
    row_shape: tuple[int, ...]  # before flattening
    names: list[str] | None  # of the columns that were kept
    full_scale: float  # the value in the file that stands for "on"
    notes: list[str]  # all that was skipped, dropped or converted
    kind: str  # of the file: "text", "workbook" or "array"


def read_data(path: str | os.PathLike[str], **options: Any) -> np.ndarray:
    """The (rows, columns) array of a data file; the options are those of `read_dataset`."""
    return read_dataset(path, **options).values


def read_dataset(
    path: str | os.PathLike[str],
    *,
    binarize: str | None = None,
    full_scale: float | None = None,
    seed: int = 0,
    key: str | None = None,
    delimiter: str | None = None,
    header: bool | None = None,
    skip_lines: int = 0,
    drop_columns: Sequence[str | int] = (),
    keep_columns: Sequence[str | int] = (),
    gaps: bool = False,
) -> FileContents:
    """Read a table or an array (see docs/data-files.md), as uint8 bits or float32 probabilities.

    Parameters
    ----------
    binarize : "threshold" or "sample"
        Turn grey levels or probabilities into bits: by rounding, or by one draw with `seed`.
    full_scale : float
        The grey level of a fully lit pixel, if not 255.
    key : str
        The array, sheet or zipped file to take, where there are several.
    delimiter, header, skip_lines
        The layout of a text file, where it cannot be told from the content.
    drop_columns, keep_columns : names, numbers from 1, or ranges such as "2-5"
        Columns that are not data, and columns that are although they look like labels.
    gaps : bool
        Read an empty cell, NaN, NA or ? as NaN, into float32, instead of refusing it.

    Raises
    ------
    ValueError
        If the file is damaged, ambiguous or too large. The message names the cause and the
        option that settles it, spelled as on the command line.
    """
    delimiter = _DELIMITER_NAMES.get(delimiter or "", delimiter)
    _check_options(binarize, full_scale, delimiter, skip_lines)
    with _named(path), ExitStack() as stack:
        request = Request(Path(path), stack, key, delimiter, header, skip_lines, gaps)
        table = open_table(request)
        survey = survey_data_columns(table, _listed(drop_columns), _listed(keep_columns), request)
        scale = find_scale(table, survey, binarize, full_scale)
        values = load_values(table, survey, scale, binarize, seed, request)
    row_shape = table.row_shape if values.shape[1] == table.width else values.shape[1:]
    names = [table.names[column] for column in survey.columns] if table.names else None
    return FileContents(values, row_shape, names, scale, request.notes, table.kind)


def read_matching(
    path: str | os.PathLike[str], width: int, names: Sequence[str] | None, **options: Any
) -> FileContents:
    """Read a second file, with its columns in the order of the training file's.

    `width` and `names` are the training file's; the options are those of `read_dataset`. Where
    both files name their columns, they are matched by name or refused.
    """
    data = read_dataset(path, **options)
    if names and data.names:  # in a file that we wrote, a name may have got an apostrophe
        written = {as_text(name): name for name in names} | {name: name for name in names}
        data = replace(data, names=[written.get(name, name) for name in data.names])
    if names and data.names and data.names != list(names):
        with _named(path):
            rows, found = in_training_order(data.values, data.names, names, data.notes)
        data = replace(data, values=rows, names=found, row_shape=rows.shape[1:])
    if (columns := data.values.shape[1]) != width:
        raise ValueError(
            f"{path} has {columns:,} columns, but the model has {width:,} visible units"
            + ("; --drop-columns leaves some out" if columns > width else "")
        )
    return data


@dataclass(frozen=True)
class _Copy:
    """Opens as the copy, and prints as the original."""

    original: str | os.PathLike[str]
    path: Path

    def __fspath__(self) -> str:
        return str(self.path)

    def __str__(self) -> str:
        return str(self.original)


@contextmanager
def rereadable(path: str | os.PathLike[str]) -> Iterator[os.PathLike[str]]:
    """The file in a form that can be read more than once, even if it is a pipe."""
    with ExitStack() as stack:
        with _named(path):
            plain = unpacked(Request(Path(path), stack)).path
        yield _Copy(path, plain)


@contextmanager
def _named(path: str | os.PathLike[str]) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None


def _check_options(
    binarize: str | None, full_scale: float | None, delimiter: str | None, skip_lines: int
) -> None:
    if binarize is not None and binarize not in BINARIZE_METHODS:
        raise ValueError(f"--binarize must be threshold or sample, not {binarize!r}")
    if full_scale is not None and not 1 < full_scale < math.inf:
        raise ValueError(f"--full-scale must be a number above 1, not {full_scale}")
    if delimiter is not None and (len(delimiter) != 1 or delimiter in '"\r\n0123456789'):
        raise ValueError(f"--delimiter must be a separator, tab or space, not {delimiter!r}")
    if skip_lines < 0:
        raise ValueError(f"--skip-lines must be 0 or more, not {skip_lines}")


def _listed(columns: Sequence[str | int] | str | int) -> Sequence[str | int]:
    return [columns] if isinstance(columns, str | int) else columns

"""The doors for files: `read_table` gives a DataFrame, and `read_dataset` gives units."""

import codecs
import os
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from ..columns import Columns
from . import frames
from .cells import Text
from .choices import CODING_OPTIONS, Choices
from .coding import Coded, encode
from .doubts import refuse_na_among_codes
from .files.formats import read_cells
from .files.source import Request
from .files.transposing import transposed
from .ids import are_rather_codes
from .levels import letters
from .numerals import are_whole
from .table import Table
from .values import FEW_VALUES, Values

LAYOUT_OPTIONS = "key", "delimiter", "header", "skip_lines", "encoding", "transpose"
_DELIMITER_NAMES = {"tab": "\t", "\\t": "\t", "space": " "}
_TEXT = pd.Series(["text"]).dtype

PathLike = str | os.PathLike[str]


def read_table(
    path: PathLike, *, gaps: Any = None, decimal: str | None = None, **layout: Any
) -> pd.DataFrame:
    """A file of any format that the command line reads (see docs/data-files.md), for `train`.

    A column of numbers holds numbers, any other holds the text as written, and a gap is NaN.
    The options are `key`, `delimiter`, `header`, `skip_lines`, `encoding`, `transpose`, `gaps` and
    `decimal`, as on the command line.
    """
    codes = Choices(gaps=gaps, decimal=decimal).gap_codes()
    with _named(path):
        table = _read(path, gaps=codes, **layout)
        frame = _as_frame(Values(table, codes, decimal))
    names = frame.columns.tolist()
    frame.attrs[frames.ATTRS] = {
        "format": table.format,
        "ids": [] if table.format == "parquet" else [names[at] for at in sorted(table.ids)],
        "weights": None if table.weights is None else names[table.weights],
        "nameless": not table.names,
    }
    return frame


def read_dataset(
    path: PathLike,
    columns: Columns | None = None,
    remembered: Mapping[str, Any] | None = None,
    may_lack: bool = False,
    **options: Any,
) -> Coded:
    """A file as units: those of a run's `columns`, or else those that its own cells suggest.

    `remembered` has the `format` and the layout options of the run's training file. Raises a
    ValueError that names the cause, and the flag that settles it.
    """
    choices = Choices(**{k: options.pop(k) for k in [*CODING_OPTIONS, "seed"] if k in options})
    gaps = choices.gap_codes(columns)
    with _named(path):
        table = _read(path, known=columns, remembered=remembered or {}, gaps=gaps, **options)
        table.has_flags = True
        return encode(table, columns, choices, may_lack)


def _read(path: PathLike, delimiter: str | None = None, **layout: Any) -> Table:
    delimiter = _DELIMITER_NAMES.get(delimiter or "", delimiter)
    is_letter = delimiter is None or (len(delimiter) == 1 and delimiter.isascii())
    if not is_letter or (delimiter or " ") in '"\r\n0123456789':
        raise ValueError(f"--delimiter must be an ASCII separator, tab or space, not {delimiter!r}")
    with ExitStack() as stack:
        request = Request(Path(path), stack, delimiter=delimiter, **layout)
        if (request.skip_lines or 0) < 0:
            raise ValueError(f"--skip-lines must be 0 or more, not {request.skip_lines}")
        try:
            codecs.lookup(request.encoding or "utf-8")
        except LookupError as error:
            raise ValueError(f"--encoding: {error}") from None
        table = read_cells(request)
    table.notes = request.notes
    return transposed(table) if request.as_in_training("transpose", table.format) else table


def _as_frame(values: Values) -> pd.DataFrame:
    table = values.table
    if table.frame is not None and not values.gaps:
        return table.frame
    if table.matrix is not None and table.frame is None:
        return pd.DataFrame(values.matrix(range(table.width)), columns=table.names, copy=False)
    with ThreadPoolExecutor(pa.cpu_count()) as pool:  # which pays for long columns only
        each = pool.map if table.rows > 50_000 else map
        columns = [*each(partial(_as_column, values), range(table.width))]
    if len({each.dtype for each in columns}) == 1 and isinstance(columns[0], np.ndarray):
        return pd.DataFrame(np.stack(columns).T, columns=table.names, copy=False)
    frame = pd.DataFrame(dict(enumerate(columns)), copy=False)
    return frame.set_axis(table.names or pd.RangeIndex(table.width), axis=1)


def _as_column(values: Values, at: int) -> Any:
    """Numbers as NumPy has them, declared levels as categories, and all else as strings."""
    cells = values.table.cells[at]
    levels = letters(values, at).levels if values.alphabet and at else cells.levels
    numbers = None if levels else values.quantities(at)
    if numbers and not are_rather_codes(values, at, numbers):
        found = numbers.values
        if found.dtype.kind == "f" and (not are_whole(found) or np.isnan(found).any()):
            return found
        are_bits = 0 <= found.min() <= found.max() <= 1
        return found.astype(np.uint8 if are_bits else np.int64, copy=False)
    if isinstance(cells, Text) and not (
        levels or values.gaps or values.readings(at) or cells.may_have_gaps()
    ):
        return _strings(cells.strings)
    if len(cells.tally.texts) > FEW_VALUES and not cells.declared:
        values.refuse_ambiguous_marks(at)
    refuse_na_among_codes(values, at)
    texts = [None if values.is_gap(at, text) else text for text in cells.tally.texts]
    if levels:
        return pd.Categorical(texts, levels).take(cells.tally.codes)
    return _strings(pa.array(texts, pa.string()).take(cells.tally.codes))


def _strings(cells: pa.Array | pa.ChunkedArray) -> Any:
    """In the dtype that this version of pandas has for text."""
    return _TEXT.__from_arrow__(cells) if isinstance(_TEXT, pd.StringDtype) else cells.to_pandas()


@contextmanager
def _named(path: PathLike) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None

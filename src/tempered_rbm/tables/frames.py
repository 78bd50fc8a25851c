"""DataFrames in and out. Results have the names and the dtypes that went in."""

import base64
import logging
import warnings
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from .. import checks
from ..columns import Column, Columns
from ..data.dataset import TableRows
from .cells import Typed, text_of
from .choices import Choices
from .coding import Coded, encode
from .decoding import Filling, drawn_picks, fillings, has_levels, with_changes
from .levels import as_level
from .numerals import written
from .table import Table

# The key of a DataFrame's `attrs` under which `read_table` leaves what the file's format noted. It
# names columns, and gives no positions, since those change when the user selects some.
ATTRS = "tempered_rbm"


def encode_frame(
    data: Any, columns: Columns | None, choices: Choices | None = None, may_lack: bool = False
) -> Coded:
    """A DataFrame, or an array of cells, as units."""
    coded = encode(_table_of(data), columns, choices or Choices(), may_lack)
    if columns is None:
        coded.columns = _with_types(coded)
    return coded


def rows_of_frame(
    data: Any, name: str, columns: Columns | None, options: dict[str, Any], by_row: dict[str, Any]
) -> TableRows:
    """The rows that `train` learns from. `by_row` has any weights or counts given as numbers."""
    coded = encode_frame(data, columns, Choices(**options))
    if columns is None:
        for note in coded.notes:
            logging.getLogger("tempered_rbm").info(note)
        for note in coded.cautions:
            warnings.warn(note, stacklevel=4)
    factors = {}
    for option, numbers in by_row.items():
        have_indices = hasattr(numbers, "reindex") and hasattr(data, "index")
        if have_indices and not numbers.index.equals(data.index):
            numbers = numbers.reindex(data.index)
        factors[option] = checks.row_weights(numbers, coded.table.rows)
    return coded.dataset(name, **factors)


def _table_of(data: Any) -> Table:
    """A DataFrame or an array as a table, with what `read_table` has noted of its file."""
    if not hasattr(data, "columns"):
        frame = pd.DataFrame(checks.dense(data), copy=False).infer_objects()
        return replace(Table.of_frame(frame, "array"), names=None, header=[])
    if not isinstance(data, pd.DataFrame):  # of another library
        data = pa.table(data).to_pandas(integer_object_nulls=True)
    noted = data.attrs.get(ATTRS, {})
    table = Table.of_frame(data, noted.get("format", "frame"))
    table.ids = {at for at, name in enumerate(data.columns) if name in noted.get("ids", ())}
    if table.names and noted.get("weights") in table.names:
        table.weights = table.names.index(noted["weights"])
    if noted.get("nameless") and all(isinstance(name, int) for name in data.columns):
        table.names, table.header = None, []
    return table


def sampled_frame(
    columns: Columns, units: np.ndarray, seed: int, held: Mapping[int, float]
) -> pd.DataFrame:
    """Sampled rows of units as a DataFrame, with the training table's names and dtypes."""
    picks = drawn_picks(columns, units, seed, held)
    return _frame([*map(_series, columns.modelled, picks)], _headings(columns))


def filled_frame(coded: Coded, units: np.ndarray, probabilities: bool) -> pd.DataFrame:
    """The frame with its gaps filled, and then the model's columns that it lacked."""
    frame, headings = coded.table.frame, _headings(coded.columns)
    assert frame is not None

    def changed(filling: Filling) -> list[tuple[Any, pd.Series]]:
        name = headings[filling.place] if filling.at is None else frame.columns[filling.at]
        if filling.probabilities is None:
            return [(name, _filled(coded, filling))]
        label = name if coded.table.names else coded.columns.labels[filling.place]
        pairs = zip(filling.column.levels, filling.probabilities.T, strict=True)
        return [(f"{label}={level}", pd.Series(each)) for level, each in pairs]

    before = ((name, column.reset_index(drop=True)) for name, column in frame.items())
    changes = ((each.at, changed(each)) for each in fillings(coded, units, probabilities))
    names, series = zip(*with_changes(before, changes), strict=True)
    is_same = [*names] == [*frame.columns]
    filled = _frame(series, frame.columns if is_same else pd.Index(names)).set_axis(frame.index)
    filled.attrs = frame.attrs
    return filled


def _filled(coded: Coded, filling: Filling) -> pd.Series:
    """The column with its gaps filled, in its own dtype if that can hold the new values."""
    new, cells = _series(filling.column, filling.picks), coded.table.cells[filling.at or 0]
    assert isinstance(cells, Typed)
    column = pd.Series(cells.column).reset_index(drop=True)
    if filling.at is None or (filling.gaps.all() and column.dtype in (float, object)):
        return new  # a column of NaN has no type of its own
    if filling.column.bins and cells.declared == "text":  # numbers that are stored as strings
        notation = coded.parsed.required_numbers(filling.at).notation
        new = pd.Series([written(n, filling.column.bins.decimals, notation) for n in filling.picks])
    elif filling.column.bins and pd.api.types.infer_dtype(column) == "decimal":
        new = new.astype(str).map(Decimal)
    filled = column.to_numpy(object, copy=True)
    filled[filling.gaps] = new.to_numpy(object)
    if has_levels(filling.column):  # copy each level from a known cell, which may be "1" for 1
        levels, firsts = np.unique(coded.level_numbers[filling.place], return_index=True)
        for level, first in zip(levels[levels >= 0], firsts[levels >= 0], strict=True):
            filled[np.flatnonzero(filling.gaps)[filling.picks == level]] = filled[first]
    dtype = column.dtype
    if isinstance(dtype, pd.CategoricalDtype):
        known = filter(pd.notna, pd.unique(filled))
        added = [cell for cell in known if cell not in dtype.categories]
        dtype = column.cat.add_categories(added).dtype
    return _cast(pd.Series(filled, dtype=object), dtype)


def _series(column: Column, picks: np.ndarray) -> pd.Series:
    """The picks as levels or numbers, in the dtype that the column had in training."""
    if not has_levels(column):
        return _cast(pd.Series(picks), None if column.dtype == "category" else column.dtype)
    levels: list[Any] = _unpacked(column.packed).tolist() if column.packed else []
    levels += column.levels[len(levels) :]
    if column.kind == "ticks":
        levels[0] = np.nan
    if column.dtype == "category":
        first = 1 if column.kind == "ticks" else 0  # NaN is no category, but has the code -1
        return pd.Series(pd.Categorical.from_codes(picks - first, levels[first:], column.ordered))
    return _cast(pd.Series(levels, dtype=object).take(picks).reset_index(drop=True), column.dtype)


def _cast(series: pd.Series, dtype: Any) -> pd.Series:
    """The series in this dtype, unless that would change a value, as int does a probability."""
    with suppress(ValueError, TypeError, NotImplementedError):
        cast, known = series.astype(dtype), series.notna()
        if dtype and (cast.dtype.kind not in "iub" or (cast[known] == series[known]).all()):
            return cast
    return series.infer_objects()


def _frame(series: Sequence[pd.Series], names: pd.Index) -> pd.DataFrame:
    return pd.concat(series, axis=1, ignore_index=True).set_axis(names, axis=1)


def _headings(columns: Columns) -> pd.Index:
    """The names of the modelled columns, as the training frame had them."""
    if columns.headings:
        return _unpacked(columns.headings)
    return pd.Index(columns.names) if columns.names else pd.RangeIndex(len(columns.modelled))


def _with_types(coded: Coded) -> Columns:
    """The columns with what pandas needs to give their names and values back."""
    frame, modelled = coded.table.frame, list[Column]()
    assert frame is not None
    for at, column in zip(coded.positions, coded.columns.modelled, strict=True):
        cells = coded.table.cells[at or 0]
        assert isinstance(cells, Typed)
        dtype, packed = cells.column.dtype, None
        if has_levels(column) and cells.declared:
            own = {text_of(v): v for v in cells.levels or cells.distinct[0] if v is not None}
            levels = column.levels[:-1] if column.pooled else column.levels
            values = [own.get(text_of(level)) for level in levels]
            if any(value is not None and value is not as_level(value) for value in values):
                packed = _packed(pd.Index(values))
        ordered = bool(getattr(dtype, "ordered", False))
        name = "string" if str(dtype).startswith("string") else str(dtype)  # whatever its storage
        modelled.append(replace(column, dtype=name, ordered=ordered, packed=packed))
    names = frame.columns[coded.positions]
    is_plain = not coded.columns.names or tuple(names) == coded.columns.names
    return replace(
        coded.columns, modelled=tuple(modelled), headings=None if is_plain else _packed(names)
    )


def _packed(values: pd.Index) -> str | None:
    """Values of any of pandas' types as text, without pickling. None if Arrow cannot hold them."""
    sink = pa.BufferOutputStream()
    try:
        table = pa.Table.from_pandas(pd.DataFrame(index=values), preserve_index=True)
    except pa.ArrowException:
        return None
    with pa.ipc.new_stream(sink, table.schema) as writer:
        writer.write_table(table)
    return base64.b64encode(sink.getvalue()).decode()


def _unpacked(text: str) -> pd.Index:
    return pa.ipc.open_stream(base64.b64decode(text)).read_pandas().index

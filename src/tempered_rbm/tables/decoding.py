"""From a model's visible units back to DataFrames in the user's terms."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from .cells import meaning_of
from .columns import Columns, Level
from .table import Table, side_by_side


def rows_as_frame(columns: Columns, units: np.ndarray) -> pd.DataFrame:
    """Drawn rows, with each column's levels."""
    parts = [_plain(columns, units)]
    for at, levels, chances in _level_chances(columns, units):
        parts.append(([at], pd.DataFrame(pd.Index(levels)[chances.argmax(axis=1)])))
    frame = side_by_side(parts)
    return frame.set_axis(columns.names, axis=1) if columns.names else frame


def filled_frame(
    table: Table, columns: Columns, positions: list[int], units: np.ndarray, probabilities: bool
) -> pd.DataFrame:
    """`positions` are those of the `columns` in the table. Its other columns stay as they are."""
    others = sorted({*range(table.width)} - {*positions})
    plain, values = _plain(columns, units)
    parts = [(others, table.frame.iloc[:, others]), ([positions[at] for at in plain], values)]
    names = [[name] for name in table.frame.columns]
    for place, levels, chances in _level_chances(columns, units):
        at = positions[place]
        if probabilities:
            names[at] = [f"{table.name(at) or at + 1}={level}" for level in levels]
            parts.append(([at] * len(levels), pd.DataFrame(chances)))
            continue
        tally, column = table.tally(at), table.frame.iloc[:, at]
        if (gaps := tally.mapped([found is None for found in tally.meanings], "?")).any():
            cells = column.to_numpy(object, copy=True)
            choices = levels if table.is_file else _as_its_cells(levels, column)
            cells[gaps] = np.array(choices, object)[chances[gaps].argmax(axis=1)]
            column = _typed_like(pd.Series(cells), column)
        parts.append(([at], column.to_frame()))
    frame = side_by_side(parts).set_axis(table.frame.index)
    if probabilities:
        return frame.set_axis([name for each in names for name in each], axis=1)
    return frame.set_axis(table.frame.columns, axis=1)


def _as_its_cells(levels: tuple[Level, ...], column: pd.Series) -> list[object]:
    """A run keeps a date or an interval as text, and the text "1" as a number."""
    cells = column.cat.categories if column.dtype == "category" else column.drop_duplicates()
    own = {meaning_of(cell): cell for cell in cells.tolist()}
    return [own.get(meaning_of(level), level) for level in levels]


def _typed_like(cells: pd.Series, column: pd.Series) -> pd.Series:
    if column.dtype != "category":
        return cells.infer_objects()
    new = [cell for cell in cells.unique() if cell not in column.cat.categories]
    return cells.astype(column.cat.add_categories(new).dtype)


def _plain(columns: Columns, units: np.ndarray) -> tuple[list[int], pd.DataFrame]:
    """The columns without levels, and their values."""
    plain = [at for at, levels in enumerate(columns.levels) if not levels]
    return plain, pd.DataFrame(units[:, np.cumsum([0, *columns.sizes])[plain]])


def _level_chances(
    columns: Columns, units: np.ndarray
) -> Iterator[tuple[int, tuple[Level, ...], np.ndarray]]:
    start = 0
    for at, (levels, size) in enumerate(zip(columns.levels, columns.sizes, strict=True)):
        chances, start = units[:, start : start + size], start + size
        if size < len(levels):  # the first level has no unit
            yield at, levels, np.column_stack([1 - chances.sum(axis=1), chances])
        elif levels:
            yield at, levels, chances

"""A DataFrame's cells, as numbers in bulk or as the distinct values of one column."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from .cells import Meaning, meaning_of, spelling
from .wording import as_option, quote, row_label

BLOCK_CELLS = 1 << 20


def rows_per_block(width: int) -> int:
    return max(1, BLOCK_CELLS // max(1, width))


def row_blocks(rows: int, width: int) -> Iterator[slice]:
    step = rows_per_block(width)
    return (slice(start, min(start + step, rows)) for start in range(0, rows, step))


class Tally(NamedTuple):
    """One column. The lists have an entry for each distinct cell, and a last one for NaN."""

    codes: np.ndarray  # for each row
    values: list[object]
    meanings: list[Meaning]
    counts: Counter[float | str]  # of each meaning, without the gaps

    def mapped(self, numbers: Sequence[float], dtype: str = "f4") -> np.ndarray:
        return np.array(numbers, dtype).take(self.codes)


class Table:
    """A frame from a file has `attrs`: the file's `kind`, and what its format or layout implies.

    `ids` counts the first columns that are ids, and `row_shape` is that of an image.
    """

    def __init__(self, frame: pd.DataFrame) -> None:
        if 0 in frame.shape:
            raise ValueError(f"the table has no {'columns' if len(frame) else 'rows'}")
        self.frame, self.notes = frame, list[str]()
        self.rows, self.width = frame.shape
        self.kind: str | None = frame.attrs.get("kind")
        self.is_file = frame.attrs.get("flags", False)  # so its user has flags, not arguments
        is_nameless = self.kind and isinstance(frame.columns, pd.RangeIndex)
        self.names = None if is_nameless else [spelling(str(name)) for name in frame.columns]
        self.dtypes = frame.dtypes.tolist()
        self.is_numeric = np.array([dtype.kind in "iuf" for dtype in self.dtypes])
        self._tallies = dict[int, Tally]()

    def tally(self, at: int) -> Tally:
        if at in self._tallies:
            return self._tallies[at]
        codes, distinct = pd.factorize(self.frame.iloc[:, at])
        values = [*distinct.tolist(), ""]
        meanings, counts = [*map(meaning_of, values)], Counter[float | str]()
        for found, count in zip(meanings, np.bincount(codes + 1)[1:].tolist(), strict=False):
            if found is not None:
                counts[found] += count
        codes = codes.astype(np.min_scalar_type(-len(values)))
        return self._tallies.setdefault(at, Tally(codes, values, meanings, counts))

    def numbers(self, columns: Sequence[int]) -> np.ndarray:
        """Of numeric columns, uncopied if pandas holds them as one array."""
        part = self.frame if list(columns) == [*range(self.width)] else self.frame.iloc[:, columns]
        if all(isinstance(self.dtypes[at], np.dtype) for at in columns):
            return part.to_numpy()
        return part.to_numpy("f4", na_value=np.nan)

    @cached_property
    def ranges(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each column's least and greatest number, or NaN, and whether all are whole."""
        low, high = np.full((2, self.width), np.nan)
        whole, at = np.ones(self.width, bool), np.flatnonzero(self.is_numeric)
        values = self.numbers(at.tolist())
        for rows in row_blocks(self.rows if len(at) else 0, len(at)):
            block = np.asfortranarray(values[rows]) if len(at) < 32 else values[rows]  # faster
            low[at] = np.fmin(low[at], np.fmin.reduce(block))
            high[at] = np.fmax(high[at], np.fmax.reduce(block))
            if block.dtype.kind == "f":
                whole[at] &= ~(np.floor(block) < block).any(axis=0)
        return low, high, whole

    def name(self, at: int) -> str:
        return self.names[at] if self.names else ""

    def label(self, at: int) -> str:
        return f"column {at + 1}" + (f" ({quote(self.name(at))})" if self.name(at) else "")

    def cell(self, at: int, where: np.ndarray) -> str:
        """The column's first cell `where` is true, as in "row 3, column 2 is 7"."""
        row, index = int(where.argmax()), self.frame.index
        place = row_label(row, index[row] if index.name == "line" else None)
        value = self.frame.iat[row, at]
        found = meaning_of(value)
        shown = f"{found:.8g}" if isinstance(found, float) else quote(spelling(str(value)))
        return f"{place}, {self.label(at)} is {'missing' if found is None else shown}"

    def option(self, name: str, columns: Sequence[int]) -> str:
        """How this table's user would give an option for these columns."""
        if self.is_file:
            return f"--{name.replace('_', '-')} {as_option(columns)}"
        names = self.frame.columns[sorted(columns)].tolist()
        return f".drop(columns={names})" if name == "drop_columns" else f"{name}={names}"

    def find(self, wanted: Sequence[str | int] | str | int, option: str) -> set[int]:
        """Columns by name or, in a file, by number from 1 or by a range such as 2-5."""
        names, columns = self.names or [], set[int]()
        for item in map(str, [wanted] if isinstance(wanted, str | int) else wanted):
            if self.is_file and (span := re.fullmatch(r"([0-9]{1,9})(?:-([0-9]{1,9}))?", item)):
                first, last = int(span[1]), int(span[2] or span[1])
                if not 1 <= first <= last <= self.width:
                    raise ValueError(f"{option} {item}: the columns are numbered 1 to {self.width}")
                columns.update(range(first - 1, last))
            elif (name := spelling(item)) in names:
                columns.update(at for at in range(self.width) if names[at] == name)
            elif item == "all" and option == "categorical":
                columns.update(range(self.width))
            else:
                raise ValueError(f"{option}: no column is named {quote(item)}")
        return columns


def side_by_side(parts: Sequence[tuple[Sequence[int], pd.DataFrame]]) -> pd.DataFrame:
    """Frames of the same rows, each with the positions that its columns are to have."""
    frame = pd.concat([part.reset_index(drop=True) for at, part in parts if len(at)], axis=1)
    order = np.argsort(np.concatenate([at for at, _ in parts]), kind="stable")
    return frame.iloc[:, order].set_axis(pd.RangeIndex(len(order)), axis=1)

"""A table of cells, with what its format says about it, and how messages name its parts."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from .cells import Cells, Typed
from .spelling import spelling
from .wording import as_flag, as_ranges, quote

Names = Sequence[Any] | str | int  # of columns, as a flag or an argument gives them

BLOCK_CELLS = 1 << 20


def rows_per_block(width: int) -> int:
    return max(1, BLOCK_CELLS // max(1, width))


def row_blocks(rows: int, width: int) -> Iterator[slice]:
    """Slices that cut the rows into blocks of about a million cells."""
    step = rows_per_block(width)
    return (slice(start, min(start + step, rows)) for start in range(0, rows, step))


@dataclass
class Table:
    """The cells of a file, an array or a DataFrame. `at` is a column's position, from 0."""

    cells: list[Cells]  # by column
    rows: int
    format: str
    names: list[str] | None = None
    header: list[list[str]] = field(default_factory=list)  # its lines, as written
    lines: np.ndarray | None = None  # where in the file each row starts
    delimiter: str | None = None
    matrix: np.ndarray | None = None  # all the cells, if they came as one array of numbers
    frame: pd.DataFrame | None = None  # the cells, if they came as one
    ids: set[int] = field(default_factory=set)  # the columns that the format says are ids
    weights: int | None = None  # the column that it says holds the rows' weights
    row_shape: tuple[int, ...] = ()  # of an image
    sequences: list[str] | None = None  # of an alignment, with their insertions
    transposed: bool = False
    has_flags: bool = False  # whether its user gives flags, or else arguments in Python
    notes: list[str] = field(default_factory=list)

    @classmethod
    def of_matrix(cls, matrix: np.ndarray, **facts: Any) -> "Table":
        return cls([*map(Typed, matrix.T)], len(matrix), "array", matrix=matrix, **facts)

    @classmethod
    def of_frame(cls, frame: pd.DataFrame, format: str) -> "Table":
        if 0 in frame.shape:
            raise ValueError(f"the table has no {'columns' if len(frame) else 'rows'}")
        header = [*map(str, frame.columns)]
        cells: list[Cells] = [Typed(column) for _, column in frame.items()]
        dtype, *other_dtypes = {*frame.dtypes}
        is_matrix = not other_dtypes and isinstance(dtype, np.dtype) and dtype.kind in "iuf"
        matrix = frame.to_numpy() if is_matrix else None
        names = [*map(spelling, header)]
        return cls(cells, len(frame), format, names, [header], matrix=matrix, frame=frame)

    @property
    def width(self) -> int:
        return len(self.cells)

    def name(self, at: int) -> str:
        return self.names[at] if self.names else ""

    def texts(self, at: int) -> list[str]:
        """The column's distinct cells."""
        return self.cells[at].tally.texts

    def rows_with(self, at: int, texts: Collection[str]) -> np.ndarray:
        """Whether each row has one of these texts in the column."""
        wanted = {*texts}
        return self.cells[at].tally.by_row([text in wanted for text in self.texts(at)])

    def aliases(self, at: int) -> set[str]:
        """The names that a column goes by: its own, and each line of its header."""
        lines = [line[at] for line in self.header]
        names = {self.name(at), *map(spelling, [*lines, " ".join(lines)])}
        return (names | {name.lstrip("# ") for name in names}) - {""}

    def numbered(self, columns: Collection[int]) -> str:
        """These columns as a message names them, as in "columns 2,5-9"."""
        return f"column{'s' * (len(columns) > 1)} {self._ranges(columns)}"

    def label(self, at: int) -> str:
        """One column as a message names it, as in "column 2 ('age')"."""
        return self.numbered([at]) + (f" ({quote(self.name(at))})" if self.name(at) else "")

    def cell(self, at: int, where: np.ndarray) -> str:
        """The first of the rows `where`, as a message names it: "row 3, column 2 is '7'"."""
        row, tally = int(where.argmax()), self.cells[at].tally
        line = row + 1 if self.lines is None else self.lines[row]
        place = f"row {row + 1}" + (f" (line {line})" if line != row + 1 else "")
        text = tally.texts[tally.codes[row]].strip()
        return f"{place}, {self.label(at)} is {quote(text) if text else 'empty'}"

    def option(self, name: str, columns: Collection[int]) -> str:
        """How this table's user would give an option for these columns."""
        if self.has_flags or self.frame is None:
            return f"--{name.replace('_', '-')} {self._ranges(columns)}"
        names = self.frame.columns[sorted(columns)].tolist()
        return f".drop(columns={names})" if name == "drop_columns" else f"{name}={names}"

    def setting(self, name: str, value: str | list[str]) -> str:
        """How this table's user would give an option this value."""
        return as_flag(name, value) if self.has_flags else f"{name}={value!r}"

    def find(self, wanted: Names, option: str) -> set[int]:
        """The positions of the columns that an option names.

        A flag may also give a number from 1, or a range such as 2-5.
        """
        option = f"--{option.replace('_', '-')}" if self.has_flags else option
        columns, first = set[int](), self._first_number
        for item in map(str, [wanted] if isinstance(wanted, str | int) else wanted):
            span = re.fullmatch(r"([0-9]{1,9})(?:-([0-9]{1,9}))?", item) if self.has_flags else None
            start, stop = (int(span[1]), int(span[2] or span[1])) if span else (0, 0)
            if 1 <= start <= stop < self.width + first:
                columns.update(range(start - first, stop - first + 1))
            elif named := self._named(spelling(item)):
                columns.update(named)
            elif span:
                last = self.width + first - 1
                raise ValueError(f"{option} {item}: the columns are numbered 1 to {last}")
            else:
                raise ValueError(f"{option}: no column is named {quote(item)}")
        return columns

    def _named(self, name: str) -> list[int]:
        exactly = [at for at, each in enumerate(self.names or ()) if each == name]
        return exactly or [at for at in range(self.width) if name in self.aliases(at)]

    @property
    def _first_number(self) -> int:
        """The number of the first column. An alignment's is 0, so its first residue is 1."""
        return 0 if self.format == "alignment" else 1

    def _ranges(self, columns: Collection[int]) -> str:
        return as_ranges(at + self._first_number for at in columns)

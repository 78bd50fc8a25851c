"""What a table's cells stand for: gaps, numbers or words.

Throughout this package, `at` is the position of a column in the table, from 0.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from .numerals import Numbers, number, unlike_the_rest
from .sequences import PROTEIN, alphabet
from .spelling import GAP_CODES, is_gap, is_gap_among_numbers, level_key
from .table import Table, row_blocks

FEW_VALUES = 12  # up to so many different whole numbers, or dates, are categories


class Ranges(NamedTuple):
    """The least and greatest of each column's `quantities`, or NaN if it has none."""

    low: np.ndarray
    high: np.ndarray
    whole: np.ndarray  # whether they are all whole numbers


class Values:
    """A table whose cells are understood as gaps, numbers or words."""

    def __init__(
        self, table: Table, gaps: tuple[str, ...] | None, decimal: str | None, trained: str = ""
    ) -> None:
        """`decimal` is the mark that the user gave, and `trained` that of the training table."""
        self.table = table
        self.alphabet = alphabet(table) if table.format == "alignment" else ""
        if gaps is None and self.alphabet:  # whose gaps are its unknown letters
            gaps = ("?", "X") if self.alphabet == PROTEIN else ("?", "X", "N")
        self.gaps = gaps  # the codes for a gap, or None for the usual ones
        self._given_mark, self._trained_mark = decimal, trained
        self._gap_numbers = [n for code in gaps or () if (n := number(code)) is not None]
        self._readings: dict[int, list[Numbers]] = {}

    def is_gap(self, at: int, text: str) -> bool:
        """Whether the text is a gap in this column. In declared text or levels, "NA" is none."""
        if self.table.format == "arff" and text == "?":  # as it writes every gap
            return True
        return is_gap(text, (self.gaps or ()) if self.table.cells[at].declared else self.gaps)

    def counts(self, at: int) -> Counter[str]:
        """The number of rows that hold each level, by the level's key. Gaps are left out."""
        tally, found = self.table.cells[at].tally, Counter[str]()
        for text, count in zip(tally.texts, tally.counts.tolist(), strict=True):
            if not self.is_gap(at, text):
                found[level_key(text)] += count
        return found

    def readings(self, at: int) -> list[Numbers]:
        """The ways to read the column as numbers: none, one, or one for each decimal mark."""
        if at not in self._readings:
            ways = self.table.cells[at].readings(self.gaps)
            self._readings[at] = [way._replace(values=self._masked(way.values)) for way in ways]
        return self._readings[at]

    def numbers(self, at: int) -> Numbers | None:
        """The column's numbers. None if it holds a word, or if its marks are ambiguous."""
        ways = self.readings(at)
        if len(ways) < 2 or np.array_equal(ways[0].values, ways[1].values, equal_nan=True):
            return ways[0] if ways else None
        mark = self._given_mark or self._evident_mark or self._likely_mark(at)
        return next((way for way in ways if way.notation.decimal == mark), None)

    def quantities(self, at: int) -> Numbers | None:
        """The column's numbers, unless they are codes or the format declares them to be text."""
        numbers = None if self.table.cells[at].declared else self.numbers(at)
        return None if not numbers or numbers.are_codes else numbers

    def required_numbers(self, at: int) -> Numbers:
        """The numbers of a column that must hold nothing else."""
        if numbers := self.numbers(at):
            return numbers
        self.refuse_ambiguous_marks(at)
        known = [text for text in self.table.texts(at) if not is_gap_among_numbers(text, self.gaps)]
        odd = unlike_the_rest(known) or known
        message = f"{self.table.cell(at, self.table.rows_with(at, odd))}, "
        message += "where numbers of one unit and one decimal mark are needed; correct it"
        if len(odd) <= 8 and number(odd[0]) is None and self.table.format != "given":
            message += f", or add {self.gaps_advice([*map(str.strip, odd)])} if it means unknown"
        raise ValueError(message)

    def refuse_ambiguous_marks(self, at: int) -> None:
        """Ask if the column's marks could start the decimals or could group the thousands."""
        if len(ways := self.readings(at)) == 2 and not self.numbers(at):
            point, comma = (self.table.setting("decimal", mark) for mark in ".,")
            raise ValueError(
                f"{self.table.cell(at, np.abs(ways[0].values - ways[1].values) > 0)}, which could "
                f"be thousands or a fraction; say which mark starts the decimals, with {point} or "
                + comma
            )

    def gaps_advice(self, more: Sequence[str] = (), less: Sequence[str] = ()) -> str:
        """The option `gaps` as the user would give it, with `more` codes or with `less`.

        That option replaces the usual codes, so it has to repeat those that the table uses.
        """
        worded = (at for at in range(self.table.width) if not self.readings(at))
        texts = {text.strip() for at in worded for text in self.table.texts(at)}
        in_use = [code for code in GAP_CODES if code in texts] if self.gaps is None else self.gaps
        codes = [code for code in dict.fromkeys([*in_use, *more]) if code not in less]
        return self.table.setting("gaps", codes)

    def matrix(self, columns: Sequence[int]) -> np.ndarray | None:
        """The numbers of these columns, uncopied if they can be. None if one holds a word."""
        if (matrix := self._matrix) is not None:
            return matrix if list(columns) == [*range(matrix.shape[1])] else matrix[:, columns]
        found = [self.numbers(at) for at in columns]
        return np.stack([each.values for each in found if each]).T if all(found) else None

    @cached_property
    def ranges(self) -> Ranges:
        low, high = np.full((2, self.table.width), np.nan)
        whole = np.ones(self.table.width, bool)
        blocks: Iterable[tuple[Any, np.ndarray]]  # each after the columns that it covers
        if (matrix := self._matrix) is not None:
            blocks = ((slice(None), matrix[rows]) for rows in row_blocks(*matrix.shape))
        else:
            blocks = ((at, n.values) for at in range(len(low)) if (n := self.quantities(at)))
        for at, block in blocks:
            low[at] = np.fmin(low[at], np.fmin.reduce(block))
            high[at] = np.fmax(high[at], np.fmax.reduce(block))
            if block.dtype.kind == "f":
                whole[at] &= ~(np.floor(block) < block).any(axis=0)
        return Ranges(low, high, whole)

    def is_numeric(self, at: int) -> bool:
        """Whether the column has some numbers, and no words or codes."""
        return bool(self.ranges.low[at] <= self.ranges.high[at])

    @cached_property
    def _matrix(self) -> np.ndarray | None:
        """All the cells as one array, if they came as one and none is infinite."""
        matrix = self.table.matrix
        if matrix is None or (matrix.dtype.kind == "f" and np.isinf(matrix).any()):
            return None
        return self._masked(matrix)

    @cached_property
    def _evident_mark(self) -> str:
        """The decimal mark that all the unambiguous columns share, or nothing."""
        ways = map(self.readings, range(self.table.width))
        marks = {each[0].notation.decimal for each in ways if len(each) == 1} - {""}
        return marks.pop() if len(marks) == 1 else ""

    def _likely_mark(self, at: int) -> str:
        """The decimal mark to assume where no cell shows it, or nothing if the user must say."""
        has_commas = any("," in text for text in self.table.texts(at))
        if self.table.delimiter == ";":  # which hints at decimal commas
            return "" if has_commas and self._trained_mark == "." else self._trained_mark
        is_dollars_or_pounds = self.readings(at)[0].notation.prefix.strip() in ("$", "£")
        return "." if is_dollars_or_pounds or not has_commas else self._trained_mark

    def _masked(self, values: np.ndarray) -> np.ndarray:
        """The values with NaN for the numbers that are codes for a gap, such as -99."""
        if not self._gap_numbers or not (is_code := np.isin(values, self._gap_numbers)).any():
            return values
        return np.where(is_code, np.nan, values)

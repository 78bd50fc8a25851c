"""What a table's cells stand for: gaps, numbers or words."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from .numerals import Numbers, number, unlike_the_rest
from .spelling import GAP_CODES, is_gap, is_gap_among_numbers, level_key
from .table import Table, row_blocks

FEW_VALUES = 12  # up to so many different whole numbers, or dates, are categories


class Ranges(NamedTuple):
    """The least and greatest number of each column. Both are NaN if it is empty or has a word."""

    low: np.ndarray
    high: np.ndarray
    whole: np.ndarray  # whether all the column's numbers are whole


class Values:
    """A table whose cells are understood as gaps, numbers or words.

    Throughout this package, `at` is the position of a column in the table, from 0.
    """

    def __init__(
        self, table: Table, gaps: tuple[str, ...] | None, decimal: str | None, trained: str = ""
    ) -> None:
        """`decimal` is the mark that the user gave, and `trained` that of the training table."""
        self.table = table
        self.gaps = gaps  # the user's codes for a gap, or None for the usual ones
        self._given_mark, self._trained_mark = decimal, trained
        self._gap_numbers = [n for code in gaps or () if (n := number(code)) is not None]
        self._readings: dict[int, list[Numbers]] = {}

    def numbers(self, at: int) -> Numbers | None:
        """The column's numbers. None if it holds a word, or if its marks are ambiguous."""
        ways = self.readings(at)
        if len(ways) < 2 or np.array_equal(ways[0].values, ways[1].values, equal_nan=True):
            return ways[0] if ways else None
        mark = self._given_mark or self._evident_mark or self._likely_mark(at)
        return next((way for way in ways if way.notation.decimal == mark), None)

    def _likely_mark(self, at: int) -> str:
        """The decimal mark to assume where no cell shows it, or nothing if the user must say."""
        has_commas = any("," in text for text in self.table.cells[at].tally.texts)
        if self.table.delimiter == ";":  # which hints at decimal commas
            return "" if has_commas and self._trained_mark == "." else self._trained_mark
        is_dollars_or_pounds = self.readings(at)[0].notation.prefix.strip() in ("$", "£")
        return "." if is_dollars_or_pounds or not has_commas else self._trained_mark

    def required_numbers(self, at: int) -> Numbers:
        """The numbers of a column that must hold nothing else."""
        if numbers := self.numbers(at):
            return numbers
        self.refuse_ambiguous_marks(at)
        tally = self.table.cells[at].tally
        known = [text for text in tally.texts if not is_gap_among_numbers(text, self.gaps)]
        odd = unlike_the_rest(known) or known
        message = f"{self.table.cell(at, tally.by_row(np.isin(tally.texts, odd)))}, "
        message += "where numbers of one unit and one decimal mark are needed; correct it"
        if len(odd) <= 8 and number(odd[0]) is None and self.table.format != "given":
            message += f", or add {self.gaps_advice([*map(str.strip, odd)])} if it means unknown"
        raise ValueError(message)

    def refuse_ambiguous_marks(self, at: int) -> None:
        """Ask if the column's marks could start the decimals or could group the thousands."""
        if len(ways := self.readings(at)) < 2 or self.numbers(at):
            return
        place = self.table.cell(at, np.abs(ways[0].values - ways[1].values) > 0)
        point, comma = (self.table.setting("decimal", mark) for mark in ".,")
        raise ValueError(
            f"{place}, which could be thousands or a fraction; say which mark starts the decimals, "
            f"with {point} or {comma}"
        )

    def are_rather_texts(self, at: int) -> bool:
        """Whether a few fractions are really versions, as 3.1 and 3.10, or lists, as 1,2."""
        numbers = self.numbers(at)
        if not numbers or not numbers.notation.decimal:
            return False
        if len(np.unique(numbers.values[:99])) > FEW_VALUES:  # which saves sorting a long column
            return False
        distinct = np.unique(numbers.known)
        fractions = np.count_nonzero(distinct % 1)
        if len(distinct) > FEW_VALUES or not fractions:
            return False
        keys = self.counts(at)
        if len(keys) > len(distinct):  # one number has two spellings
            return True
        if numbers.notation.decimal == "," == self.table.delimiter and distinct[-1] > 1:
            return True  # a file with decimal commas would have another delimiter
        # The answers to "tick all that apply" are listed in rising order.
        pairs = [key.split(",") for key in keys if re.fullmatch(r"[1-9],[1-9]\d?", key)]
        are_rising = all(int(first) < int(second) for first, second in pairs)
        return are_rising and len(pairs) == fractions and len({second for _, second in pairs}) > 1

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
        for at, block in self._numeric_blocks():
            low[at] = np.fmin(low[at], np.fmin.reduce(block))
            high[at] = np.fmax(high[at], np.fmax.reduce(block))
            if block.dtype.kind == "f":
                whole[at] &= ~(np.floor(block) < block).any(axis=0)
        return Ranges(low, high, whole)

    def is_numeric(self, at: int) -> bool:
        """Whether the column has some numbers, and no words or codes."""
        return bool(self.ranges.low[at] <= self.ranges.high[at])

    def _numeric_blocks(self) -> Iterator[tuple[slice | int, np.ndarray]]:
        """All the table's numbers, by blocks of rows or by columns, each with its columns."""
        if (matrix := self._matrix) is not None:
            for rows in row_blocks(*matrix.shape):
                yield slice(None), matrix[rows]
            return
        for at, cells in enumerate(self.table.cells):
            numbers = self.numbers(at)
            if numbers and not (numbers.are_codes or cells.declared):
                yield at, numbers.values

    def are_gaps(self, at: int) -> list[bool]:
        """Whether each text of the column's tally is a gap."""
        cells, codes = self.table.cells[at], self.gaps
        if cells.declared and codes is None:  # in declared text or levels, "NA" is a level
            codes = ()
        is_arff = self.table.format == "arff"  # which writes every gap as "?"
        return [is_gap(text, codes) or (is_arff and text == "?") for text in cells.tally.texts]

    def counts(self, at: int) -> Counter[str]:
        """The number of rows that hold each level, by the level's key. Gaps are left out."""
        tally, are_gaps = self.table.cells[at].tally, self.are_gaps(at)
        found = Counter[str]()
        for text, count, gap in zip(tally.texts, tally.counts.tolist(), are_gaps, strict=True):
            if not gap:
                found[level_key(text)] += count
        return found

    def gaps_advice(self, more: Sequence[str] = (), less: Sequence[str] = ()) -> str:
        """The option `gaps` as the user would give it, with `more` codes or with `less`.

        That option replaces the usual codes, so it has to repeat those that the table uses.
        """
        worded = (at for at in range(self.table.width) if not self.readings(at))
        texts = {text.strip() for at in worded for text in self.table.cells[at].tally.texts}
        in_use = [code for code in GAP_CODES if code in texts] if self.gaps is None else self.gaps
        codes = [code for code in dict.fromkeys([*in_use, *more]) if code not in less]
        return self.table.setting("gaps", codes)

    def readings(self, at: int) -> list[Numbers]:
        """The ways to read the column as numbers: none, one, or one for each decimal mark."""
        if at not in self._readings:
            ways = self.table.cells[at].readings(self.gaps)
            self._readings[at] = [way._replace(values=self._masked(way.values)) for way in ways]
        return self._readings[at]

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

    def _masked(self, values: np.ndarray) -> np.ndarray:
        """The values with NaN for the numbers that are codes for a gap, such as -99."""
        if not self._gap_numbers or not (is_code := np.isin(values, self._gap_numbers)).any():
            return values
        return np.where(is_code, np.nan, values)

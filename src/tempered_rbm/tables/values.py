"""What a table's cells stand for: gaps, numbers or words."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from .numerals import Numbers, number, unlike_the_rest
from .spelling import GAP_CODES, is_gap, level_key
from .table import Table, row_blocks
from .wording import as_flag

FEW_VALUES = 12  # up to so many different whole numbers, or dates, are categories


class Ranges(NamedTuple):
    """By column. The ends are NaN where a column is empty or holds a word."""

    low: np.ndarray
    high: np.ndarray
    whole: np.ndarray  # whether all its numbers are


class Values:
    """A table, read with some codes for a gap and with a decimal mark for doubtful cells."""

    def __init__(
        self, table: Table, gaps: tuple[str, ...] | None, decimal: str | None, usual: str = ""
    ) -> None:
        """`decimal` is the user's word, and `usual` is the training table's mark."""
        self.table, self.gaps, self._decimal, self._usual = table, gaps, decimal, usual
        self._gap_numbers = [n for code in gaps or () if (n := number(code)) is not None]
        self._readings: dict[int, list[Numbers]] = {}

    def numbers(self, at: int) -> Numbers | None:
        """The column's numbers. None if it holds a word, or if its marks are ambiguous."""
        ways = self.readings(at)
        if len(ways) < 2 or np.array_equal(ways[0].values, ways[1].values, equal_nan=True):
            return ways[0] if ways else None
        table, has_commas = self.table, "," in "".join(self.table.cells[at].tally.texts)
        # A point is decimal, and dollars have one, unless semicolons hint at decimal commas.
        is_point = not has_commas or ways[0].notation.prefix.strip() in ("$", "£")
        usual = "." if is_point and table.delimiter != ";" else self._usual
        usual = "" if usual == "." and table.delimiter == ";" and has_commas else usual
        mark = self._decimal or self._evident_mark or usual
        return next((way for way in ways if way.notation.decimal == mark), None)

    def required_numbers(self, at: int) -> Numbers:
        """The numbers of a column that must hold nothing else."""
        if numbers := self.numbers(at):
            return numbers
        self.refuse_ambiguous_marks(at)
        tally = self.table.cells[at].tally
        known = [text for text in tally.texts if not (is_gap(text) or is_gap(text, self.gaps))]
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
        point, comma = (self.advice("decimal", mark) for mark in ".,")
        raise ValueError(
            f"{place}, which could be thousands or a fraction; say which mark starts the decimals, "
            f"with {point} or {comma}"
        )

    def are_rather_texts(self, at: int) -> bool:
        """Whether a few fractions are versions such as 3.1 and 3.10, or answers such as 1,2."""
        numbers = self.numbers(at)
        if (
            not (numbers and numbers.notation.decimal)
            or len(np.unique(numbers.values[:99])) > FEW_VALUES
        ):
            return False
        distinct = np.unique(numbers.values[~np.isnan(numbers.values)])
        if len(distinct) > FEW_VALUES or not (distinct % 1).any():
            return False
        pairs = [
            text.split(",") for text in self.counts(at) if re.fullmatch(r"[1-9],[1-9]\d?", text)
        ]
        are_lists = len({b for _, b in pairs}) > 1 and all(int(a) < int(b) for a, b in pairs)
        are_lists &= len(pairs) == np.count_nonzero(distinct % 1)
        are_lists |= numbers.notation.decimal == "," == self.table.delimiter and distinct[-1] > 1
        return bool(are_lists or len(self.counts(at)) > len(distinct))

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
        parts: list[tuple[slice | int, np.ndarray]]
        if (matrix := self._matrix) is not None:
            parts = [(slice(None), matrix[rows]) for rows in row_blocks(*matrix.shape)]
        else:
            found = enumerate(map(self.numbers, range(self.table.width)))
            cells = self.table.cells
            parts = [
                (at, n.values) for at, n in found if n and not (n.are_codes or cells[at].declared)
            ]
        for at, block in parts:
            low[at] = np.fmin(low[at], np.fmin.reduce(block))
            high[at] = np.fmax(high[at], np.fmax.reduce(block))
            if block.dtype.kind == "f":
                whole[at] &= ~(np.floor(block) < block).any(axis=0)
        return Ranges(low, high, whole)

    def are_gaps(self, at: int) -> list[bool]:
        """For each text of the column's tally."""
        return [self.is_gap(at, text) for text in self.table.cells[at].tally.texts]

    def is_gap(self, at: int, text: str) -> bool:
        """The usual codes are no gaps in a column that is declared to hold text or levels."""
        codes = self.gaps or () if self.table.cells[at].declared else self.gaps
        return is_gap(text, codes) or (text == "?" and self.table.format == "arff")

    def counts(self, at: int) -> Counter[str]:
        """The number of rows that hold each level, by its key."""
        tally, found = self.table.cells[at].tally, Counter[str]()
        for text, count, gap in zip(
            tally.texts, tally.counts.tolist(), self.are_gaps(at), strict=True
        ):
            if not gap:
                found[level_key(text)] += count
        return found

    def advice(self, option: str, value: str | list[str]) -> str:
        """How this table's user would give an option that has a value."""
        return as_flag(option, value) if self.table.has_flags else f"{option}={value!r}"

    def gaps_advice(self, more: Sequence[str] = (), less: Sequence[str] = ()) -> str:
        """The option `gaps` replaces the usual codes, so it has to name those that are in use."""
        words = (at for at in range(self.table.width) if not self.readings(at))
        texts = {text.strip() for at in words for text in self.table.cells[at].tally.texts}
        codes = [code for code in GAP_CODES if code in texts] if self.gaps is None else self.gaps
        return self.advice(
            "gaps", [code for code in dict.fromkeys([*codes, *more]) if code not in less]
        )

    def readings(self, at: int) -> list[Numbers]:
        """The ways to read the column as numbers: none, one, or one for each decimal mark."""
        if at not in self._readings:
            ways = self.table.cells[at].readings(self.gaps)
            self._readings[at] = [way._replace(values=self._masked(way.values)) for way in ways]
        return self._readings[at]

    @cached_property
    def _matrix(self) -> np.ndarray | None:
        matrix = self.table.matrix
        is_finite = matrix is not None and (matrix.dtype.kind != "f" or not np.isinf(matrix).any())
        return None if matrix is None or not is_finite else self._masked(matrix)

    @cached_property
    def _evident_mark(self) -> str:
        """The decimal mark of all the columns that can be read in only one way."""
        ways = map(self.readings, range(self.table.width))
        marks = {each[0].notation.decimal for each in ways if len(each) == 1} - {""}
        return marks.pop() if len(marks) == 1 else ""

    def _masked(self, values: np.ndarray) -> np.ndarray:
        """With NaN for the numbers that are codes for a gap, such as -99."""
        if not self._gap_numbers or not (is_code := np.isin(values, self._gap_numbers)).any():
            return values
        return np.where(is_code, np.nan, values)

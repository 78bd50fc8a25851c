"""Judges a line of a text against the first rows: whether it can be a row at all."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import compress, count
from typing import NamedTuple

from ...columns import Columns
from ..numerals import number
from ..spelling import ERROR_VALUE, are_bits, bit, is_gap_among_numbers, level_key

Meaning = float | str | None  # a number, the key of a word, or a gap

_COLUMNS_JUDGED = 200
_SENTENCE = re.compile(r"\W*[^\W\d].*(:(\s|$)|(\s+\S+){4})")  # "Source: ..." or five words
_SOURCE = re.compile(r"\W*(source|note)s?( \d)?: |©|\*+ ", re.IGNORECASE)


class Votes(NamedTuple):
    """How many of a line's cells would be foreign in their columns, and how many familiar."""

    foreign: int
    familiar: int


@dataclass
class Row:
    """One line of a text, split into cells. Its `meanings` cover only the first columns."""

    line: int
    cells: list[str]
    gaps: tuple[str, ...] | None = None

    @cached_property
    def meanings(self) -> list[Meaning]:
        return [_meaning(cell, self.gaps) for cell in self.cells[:_COLUMNS_JUDGED]]

    @cached_property
    def filled(self) -> list[int]:
        """The positions of the cells that are not empty."""
        return [*compress(count(), map(str.strip, self.cells))]

    @property
    def is_comment(self) -> bool:
        return self.cells[0].lstrip().startswith(("#", "```"))

    @property
    def numbers(self) -> list[float]:
        return [found for found in self.meanings if isinstance(found, float)]

    @property
    def words(self) -> list[str]:
        return [found for found in self.meanings if isinstance(found, str)]

    def fitted(self, width: int) -> "Row":
        """The row cut to this width, or padded to it with empty cells."""
        return Row(self.line, (self.cells + [""] * width)[:width], self.gaps)


class Sample:
    """The first rows of the usual width, against which a line is judged."""

    def __init__(self, rows: list[Row], width: int, known: Columns | None) -> None:
        self.rows = [row for row in rows if len(row.cells) == width]
        self.width = width
        # The width without an empty margin on the right.
        self.extent = 1 + max((at for row in self.rows for at in row.filled[-1:]), default=0)
        self._most_filled = max((len(row.filled) for row in self.rows), default=0)
        self.names, self.levels = set[str](), set[str]()  # the keys of the training table's
        if known:
            self.levels = {level_key(str(level)) for each in known.levels for level in each}
            self.names = {*map(level_key, known.all_names)}

    def fits(self, row: Row) -> bool:
        """Whether it has the table's cells, give or take an empty margin."""
        return len(row.cells) >= self.extent and all(at < self.width for at in row.filled[-1:])

    def is_full(self, row: Row) -> bool:
        """Whether it fills enough cells to name the columns. A title fills only the first."""
        if self.width == 2:
            return self.fits(row) and 1 in row.filled
        return self.fits(row) and 2 * len(row.filled) > max(self._most_filled, min(2, self.width))

    def below(self, row: Row) -> list[Row]:
        return [each for each in self.rows if each.line > row.line]

    def column(self, at: int, row: Row) -> Counter[Meaning]:
        """The counts of what a column holds below this row or, if it is the last, above it."""
        rows = self.below(row) or [each for each in self.rows[1:] if each.line != row.line]
        return Counter(each.meanings[at] for each in rows)

    def is_note(self, row: Row) -> bool:
        """Whether it is text that cannot be a row: a title, a comment or a note below the table."""
        at = row.filled[0] if row.filled else 0
        if at >= min(self.width, _COLUMNS_JUDGED) or not isinstance(row.meanings[at], str):
            return False
        text = row.cells[at].strip()
        others = [each for each in self.rows if each.line != row.line]
        column = Counter(each.meanings[at] for each in others[1:] or others)  # without a header
        if row.meanings[at] in column or bit(text) is not None or ERROR_VALUE.fullmatch(text):
            return False
        is_alone = len(row.filled) == 1
        known = [*filter(None, column)]
        is_foreign = holds_numbers(column) or (bool(known) and are_bits(known))
        if not self.fits(row):
            return bool(_SENTENCE.match(text)) or (is_alone and (" " in text or is_foreign))
        if row.is_comment:  # but #1006 is an id, and a line with a row's other cells is a row
            is_marked = re.match(r"#+(\s|$)|```", text) or (is_alone and re.match(r"#\D", text))
            rest = (self.column(at, row) for at in row.filled[1:] if at < len(row.meanings))
            is_prose = not row.numbers and all(map(holds_numbers, rest))
            return bool(is_marked) and is_foreign and is_prose
        if not is_alone or self.extent == 1 or row.meanings[at] in self.levels:
            return False
        is_top = row.line == self.rows[0].line and not self.levels
        is_title = is_top and is_foreign and text.isalpha()
        return is_title or (" " in text and holds_numbers(column)) or bool(_SOURCE.match(text))

    def votes(self, row: Row) -> Votes:
        """The numbers of this line's cells that are unlike, and like, the cells below them."""
        below = self.below(row)
        # Joined files repeat their header. But a line of words that is repeated often is a row.
        others = [each for each in below if each.cells != row.cells]
        if len(others) < 0.9 * len(below) - 1 and not any(each.numbers for each in below):
            others = below
        votes = [
            self._vote(cell, Counter(each.meanings[at] for each in others))
            for at, cell in enumerate(row.meanings[: self.width])
        ]
        return Votes(votes.count("foreign"), votes.count("familiar"))

    def _vote(self, cell: Meaning, column: Counter[Meaning]) -> str | None:
        """Whether the cell is "foreign" or "familiar" in this column. None if it shows nothing."""
        is_ticked_box = len(column) == 2 and column[None] > 0
        del column[None]
        if isinstance(cell, float):
            if cell in column:
                return "familiar"
            if column and not holds_numbers(column):
                return "foreign"
            return "familiar" if abs(cell) <= 1 else None  # a larger one may be a name, as 2020 is
        if cell is None or ERROR_VALUE.fullmatch(cell) or (is_ticked_box and cell in column):
            return None  # a ticked box holds its own name
        if cell in column or cell in self.levels:
            return "familiar"
        if holds_numbers(column) or cell in self.names:
            return "foreign"
        form, forms = _form(cell), {*map(_form, column)}
        if are_bits([cell, *column]) or (form and forms == {form}):
            return "familiar"
        is_word_above_ids = forms and None not in forms and not form
        # A new word says little in a column whose words are often new.
        are_repeated = [*column.values()].count(1) < column.total() / 10
        return "foreign" if is_word_above_ids or are_repeated else None


@lru_cache(maxsize=1 << 10)
def _meaning(cell: str, gaps: tuple[str, ...] | None) -> Meaning:
    if is_gap_among_numbers(cell, gaps):
        return None
    return level_key(cell) if (value := number(cell)) is None else value


def _form(word: Meaning) -> str | None:
    """The pattern that ids such as P12, or e-mail addresses, share. None for a plain word."""
    form = "@" if "@" in str(word) else re.sub(r"\d+", "0", str(word))
    return form if form == "@" or "0" in form else None


def holds_numbers(column: Counter[Meaning]) -> bool:
    """Whether at least half of the column's known cells are numbers."""
    numbers = sum(times for found, times in column.items() if isinstance(found, float))
    return 2 * numbers >= max(1, column.total() - column[None])

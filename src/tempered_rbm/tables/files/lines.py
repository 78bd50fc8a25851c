"""Judges a line of a text by whether its cells are like those in the rows below it."""

import re
from collections import Counter
from functools import lru_cache
from itertools import compress, count

from ..numerals import number
from ..spelling import ERROR_VALUE, are_bits, bit, is_gap_among_numbers, level_key
from .source import Request

Meaning = float | str | None  # a number, the key of a word, or a gap

COMMENT = re.compile(r"\s*(#(?!\w*\d| of )|```)")  # but #1006 is an id, and "# of pets" a name
_COLUMNS_JUDGED = 200
_SENTENCE = re.compile(r"\W*[^\W\d].*(:(\s|$)|(\s+\S+){4})")  # "Source: ..." or five words
_ID = re.compile(r"[^\s\d]*\d\S*")  # one word that has a digit
_SOURCE = re.compile(r"\W*(source|note)s?( \d)?: |©|\*+ ", re.IGNORECASE)


class Row:
    """One line of a text, split into cells. Its `meanings` cover only the first columns."""

    def __init__(self, line: int, cells: list[str], gaps: tuple[str, ...] | None = None) -> None:
        self.line, self.cells = line, cells
        self.filled = [*compress(count(), map(str.strip, cells))]  # where a cell is not empty
        self.meanings = [_meaning(cell, gaps) for cell in cells[:_COLUMNS_JUDGED]]
        self.numbers = [found for found in self.meanings if isinstance(found, float)]
        self.words = [found for found in self.meanings if isinstance(found, str)]


class Sample:
    """The first rows of the usual width, against which a line is judged."""

    def __init__(self, rows: list[Row], width: int, request: Request) -> None:
        self.rows, self.width = [row for row in rows if len(row.cells) == width], width
        # The width without an empty margin on the right.
        self.extent = 1 + max(at for row in self.rows for at in row.filled[-1:])
        self.most_filled = max(len(row.filled) for row in self.rows)
        self.names, self.levels = set[str](), set[str]()  # the keys of the training table's
        if known := request.known:
            self.levels = {level_key(str(level)) for each in known.levels for level in each}
            self.names = {*map(level_key, known.all_names)}

    def fits(self, row: Row) -> bool:
        return len(row.cells) == self.width

    def fitted(self, row: Row) -> Row:
        """The line at the table's width, if only an empty margin makes the difference."""
        has_the_cells = len(row.cells) >= self.extent and all(at < self.width for at in row.filled)
        is_odd = has_the_cells and not self.fits(row)
        return Row(row.line, (row.cells + [""] * self.width)[: self.width]) if is_odd else row

    def is_full(self, row: Row) -> bool:
        """Whether it fills enough cells to name the columns. A title fills only the first."""
        if self.extent <= 2:
            return self.fits(row) and self.extent - 1 in row.filled
        return self.fits(row) and 2 * len(row.filled) > max(self.most_filled, 2)

    def below(self, row: Row) -> list[Row]:
        return [each for each in self.rows if each.line > row.line]

    def column(self, at: int, row: Row) -> Counter[Meaning]:
        """The counts of what a column holds in the other rows, but for a header at the top."""
        others = [each for each in self.rows if each.line != row.line]
        return Counter(each.meanings[at] for each in others[1:] or others)

    def is_note(self, row: Row) -> bool:
        """Whether it is text that cannot be a row: a title, a comment or a note below the table."""
        at = row.filled[0] if row.filled else 0
        if at >= min(self.width, _COLUMNS_JUDGED) or not isinstance(row.meanings[at], str):
            return False
        text, column, is_alone = row.cells[at].strip(), self.column(at, row), len(row.filled) == 1
        is_seen = row.meanings[at] in {*column, *self.levels}
        if is_seen or bit(text) is not None or ERROR_VALUE.fullmatch(text):
            return False
        among_numbers = holds_numbers(column) or (any(column) and are_bits([*filter(None, column)]))
        if not self.fits(row):
            return bool(_SENTENCE.match(text)) or (is_alone and (" " in text or among_numbers))
        if is_alone and text.isalpha() and row.line == self.rows[0].line and not self.levels:
            return among_numbers and self.extent > 1  # a title of one word
        if COMMENT.match(text):  # but a line with a row's other cells is a row
            rest = (self.column(at, row) for at in row.filled[1:] if at < len(row.meanings))
            is_prose = among_numbers and not row.numbers and all(map(holds_numbers, rest))
            return is_prose and (is_alone or text.split()[0] == "#")
        among_ids = 2 * sum(bool(_ID.fullmatch(str(each))) for each in column) > len(column)
        is_prose = " " in text if among_numbers else among_ids and bool(_SENTENCE.match(text))
        return is_alone and self.extent > 1 and (is_prose or bool(_SOURCE.match(text)))

    def votes(self, row: Row) -> Counter[str | None]:
        """How many of the line's cells get each verdict of `_vote` from the rows below them."""
        below = self.below(row)
        # Joined files repeat their header. But a line of words that is repeated often is a row.
        others = [each for each in below if each.cells != row.cells]
        if len(others) < 0.9 * len(below) - 1 and not any(each.numbers for each in below):
            others = below
        return Counter(
            self._vote(cell, Counter(each.meanings[at] for each in others))
            for at, cell in enumerate(row.meanings[: self.width])
        )

    def _vote(self, cell: Meaning, column: Counter[Meaning]) -> str | None:
        """Whether the cell is "foreign" or "familiar" in this column, or None if it shows nothing.

        The label of a "ticked" box is neither, since it both names its column and fills it.
        """
        has_gaps = column.pop(None, 0)
        if isinstance(cell, float):
            if cell not in column and column and not holds_numbers(column):
                return "foreign"
            return "familiar" if cell in column or abs(cell) <= 1 else None  # 2020 may be a name
        if cell is None or ERROR_VALUE.fullmatch(cell):
            return None
        if cell in column or cell in self.levels:
            return "ticked" if has_gaps and [*column] == [cell] else "familiar"
        if holds_numbers(column) or cell in self.names:
            return "foreign"
        forms = {*map(_form, column)}
        if are_bits([cell, *column]) or (_form(cell) and forms == {_form(cell)}):
            return "familiar"
        if forms and all(forms) and not _form(cell):
            return "foreign"
        # A new word says little in a column whose words are often new.
        return "foreign" if [*column.values()].count(1) < column.total() / 10 else None


@lru_cache(maxsize=1 << 10)
def _meaning(cell: str, gaps: tuple[str, ...] | None) -> Meaning:
    if is_gap_among_numbers(cell, gaps):
        return None
    return level_key(cell) if (value := number(cell)) is None else value


def _form(word: Meaning) -> str:
    """The pattern that ids such as P12, dates or e-mail addresses share. A plain word has none."""
    form = "@" if "@" in str(word) else re.sub(r"\d+", "0", str(word))
    return form if form == "@" or "0" in form else ""


def holds_numbers(column: Counter[Meaning]) -> bool:
    """Whether at least half of the column's known cells are numbers."""
    numbers = sum(times for found, times in column.items() if isinstance(found, float))
    return 2 * numbers >= max(1, column.total() - column[None])

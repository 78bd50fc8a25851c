"""Where the table lies among the first lines of a text: its titles, its header and its first row.

A line is left out only if it cannot be a row. A doubtful one is taken for data, where its odd
cell is reported together with the flag that would skip it.
"""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import compress, count, pairwise

from ...columns import Columns
from ..numerals import number
from ..spelling import ERROR_VALUE, bit, is_gap, level_key, spelling

Meaning = float | str | None  # a number, the key of a word, or a gap

_MOST_TITLES, _COLUMNS_JUDGED = 50, 200
_SENTENCE = re.compile(r"\W*[^\W\d].*(:(\s|$)|(\s+\S+){4})")  # "Source: ..." or five words


@dataclass
class Row:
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

    def holding(self, kind: type) -> list[Meaning]:
        return [found for found in self.meanings if isinstance(found, kind)]

    def fitted(self, width: int) -> "Row":
        return Row(self.line, (self.cells + [""] * width)[:width], self.gaps)


class Sample:
    """The first rows of the usual width, against which a line is judged."""

    def __init__(self, rows: list[Row], width: int, known: Columns | None) -> None:
        self.rows, self.width = [row for row in rows if len(row.cells) == width], width
        self.extent = 1 + max((at for row in self.rows for at in row.filled[-1:]), default=0)
        self.is_ragged = len({len(row.cells) for row in rows}) > 2 > 3 * len(self.rows) / len(rows)
        self.names, self.levels = set[str](), set[str]()
        if known:
            self.levels = {level_key(str(level)) for each in known.levels for level in each}
            self.names = {*map(level_key, (*(known.names or ()), *known.ids))} - self.levels

    def fits(self, row: Row) -> bool:
        """Whether it has the table's cells, give or take an empty margin."""
        return len(row.cells) >= self.extent and all(at < self.width for at in row.filled[-1:])

    def column(self, at: int, below: int = 0) -> Counter[Meaning]:
        return Counter(row.meanings[at] for row in self.rows if row.line > below)

    def is_note(self, row: Row) -> bool:
        """Whether it is text that cannot be a row: a title, a comment or a note below the table."""
        at = row.filled[0] if row.filled else 0
        if at >= min(self.width, _COLUMNS_JUDGED) or not isinstance(row.meanings[at], str):
            return False
        text, others = row.cells[at].strip(), [each for each in self.rows if each.line != row.line]
        column = Counter(each.meanings[at] for each in others[1:] or others)
        if row.meanings[at] in column or bit(text) is not None or ERROR_VALUE.fullmatch(text):
            return False
        is_alone, is_sentence = len(row.filled) == 1, bool(_SENTENCE.match(text))
        is_foreign = _holds_numbers(column) or _are_bits([*filter(None, column)] or [""])
        if not self.fits(row):
            return is_sentence or (is_alone and (" " in text or is_foreign))
        if row.is_comment:  # but #1006 is an id, and a line with a row's other cells is a row
            columns = (self.column(at) for at in row.filled[1:] if at < len(row.meanings))
            is_foreign &= not row.holding(float) and all(map(_holds_numbers, columns))
            return is_foreign and bool(re.match(r"#+(\s|$)|```" + r"|#\D" * is_alone, text))
        has_sentences = any(_SENTENCE.match(each) for each in column if isinstance(each, str))
        is_prose = (is_foreign and (" " in text or text.isalpha())) or (
            is_sentence and not has_sentences
        )
        return is_alone and self.extent > 1 and is_prose

    def votes(self, row: Row) -> tuple[int, int]:
        """How many of its cells would be foreign in their columns, and how many familiar."""
        below = [each for each in self.rows if each.line > row.line]
        others = [each for each in below if each.cells != row.cells]  # joined files repeat a header
        if len(others) < 0.9 * len(below) - 1 and not any(each.holding(float) for each in below):
            others = below
        foreign = familiar = 0
        for at, found in enumerate(row.meanings[: self.width]):
            column = Counter(each.meanings[at] for each in others)
            is_ticked = len(column) == 2 and column[None] > len(others) / 10
            del column[None]
            if isinstance(found, float):
                is_text = bool(column) and not _holds_numbers(column)
                foreign += is_text and found not in column
                familiar += found in column or (not is_text and abs(found) <= 1)
            elif found is None or ERROR_VALUE.fullmatch(found) or (is_ticked and found in column):
                continue  # a ticked box holds its own name
            elif _holds_numbers(column) or found in self.names:
                foreign += 1
            elif found in column or found in self.levels or _are_bits([found, *column]):
                familiar += 1
            else:  # a new word says little in a column whose words are often new
                foreign += 10 * [*column.values()].count(1) < column.total()
        return foreign, familiar


def find_header(rows: list[Row], sample: Sample, said: bool | None) -> tuple[list[Row], int]:
    """The lines of the header, and the index among `rows` of the first that is data."""
    most = max((len(row.filled) for row in sample.rows), default=0)
    start = None  # a doubtful line starts the data, unless a header follows it
    for at, row in enumerate(rows[:_MOST_TITLES]):
        row = _with_a_name_more(row, sample)
        is_full = 2 * len(row.filled) > max(most, min(2, sample.width)) or row.filled == [1] == [
            most - 1
        ]
        if not (is_full and sample.fits(row)) or sample.is_note(row):
            is_title = not sample.fits(row) and (len(row.filled) <= 1 or not row.holding(float))
            is_title &= len(row.filled) <= 1 or not sample.votes(row)[1]
            is_title |= (row.is_comment and not sample.fits(row)) or (at > 0 and not row.filled)
            if not (is_title or sample.is_note(row)):
                start = at if start is None else start
            continue
        is_above = start is not None and any(sample.votes(each)[1] for each in rows[start:at])
        if (is_above and said is None) or not _is_header(row, sample, said):
            start = at if start is None else start
            break
        header, below = [row.fitted(sample.width)], at + 1
        if at and _names_groups(rows[at - 1], header[0], sample):
            header.insert(0, rows[at - 1])
        while below < len(rows) - 1 and _continues(header, rows[below], sample):
            header, below = [*header, rows[below].fitted(sample.width)], below + 1
        return header, below
    start = min(len(rows), _MOST_TITLES) if start is None else start
    return _commented_header(rows[start - 1], sample) if start and said is not False else [], start


def column_names(header: list[Row]) -> list[str]:
    """The first line's if it tells all columns apart. Otherwise the first two lines' together."""
    lines = [[re.sub(r"^'(.*)'$", r"\1", spelling(cell)) for cell in row.cells] for row in header]
    names = lines[0]
    if len(lines) > 1 and not _tells_apart(header[0], header[1]):
        names, group = [], ""
        for above, below in zip(*lines[:2], strict=True):
            group = above or (group if below else "")  # a merged cell is written only once
            names.append(f"{group} {below}".strip())
    return [re.sub(r"^#(?=\w)", "", names[0]), *names[1:]]


def _is_header(row: Row, sample: Sample, said: bool | None) -> bool:
    if said is not None:
        return said
    (foreign, familiar), words = sample.votes(row), row.holding(str)
    numbers, below = row.holding(float), [each for each in sample.rows if each.line > row.line]
    digits = [cell.strip() for cell in row.cells[:_COLUMNS_JUDGED] if cell.strip().isdigit()]
    counts = ([str(first + n) for n in range(len(numbers))] for first in (0, 1))
    if below and len(numbers) >= max(1, len(words)) and digits in counts:  # as programs name them
        if int(digits[-1]) < 2:  # "0,1" is also a row of bits
            is_indexed = [each.meanings[0] for each in below] == [*range(len(below))]
            return foreign > familiar or (is_indexed and len(below) > 2 and not row.cells[0])
        if foreign or familiar < len(numbers) or not row.cells[0]:
            return True
    elif (not familiar and (foreign or (words and not numbers))) or (
        not numbers and foreign > 2 * familiar
    ):
        return True
    elif foreign < max(1, familiar) and not _may_be_numbered(row, below):
        return False
    raise ValueError(
        f"line {row.line} could be a header or a row; use --header if it names the columns, "
        "or --no-header if it is data"
    )


def _may_be_numbered(row: Row, below: list[Row]) -> bool:
    """Whether its numbers could be names, such as years or wavelengths."""

    def rises(values: list) -> bool:
        return all(low < high for low, high in pairwise(values))

    first: list = row.holding(float)
    rest: list = [each.holding(float) for each in below]
    if len(first) < 2 or len(below) < 2 or not any(rest):
        return False
    values = {value for each in rest for value in each}
    if 2 * sum(value > max(1, 2 * max(values) - 1) for value in first) > len(first) > 2:
        return True
    # Among bits no three values rise. Among other numbers, twelve hardly do by chance.
    is_regular = values <= {0, 1} or len({high - low for low, high in pairwise(first)}) == 1
    is_long = len(first) >= (12 if not is_regular else 3 if values <= {0, 1} else 4)
    return is_long and rises(first) and not any(map(rises, rest)) and not values >= {*first}


def _with_a_name_more(row: Row, sample: Sample) -> Row:
    """R writes no name above its row names. A long header may also lack its last."""
    is_short = len(row.cells) == sample.extent - 1 == len({*row.cells})
    if not is_short or row.is_comment or (row.holding(float) and len(row.cells) < 3):
        return row
    below = [each for each in sample.rows if each.line > row.line]
    firsts = [each.meanings[0] for each in below]
    is_index = len({*firsts}) == len(below) > 1 and (len(below) > 2 or firsts != [1, 0])
    is_index &= not any(isinstance(first, float) and first % 1 for first in firsts)
    if len(row.cells) == 1:  # which may be a title
        is_index &= firsts in ([*range(len(below))], [*range(1, len(below) + 1)])
    if is_index and below[0].line <= row.line + 2 and not sample.votes(below[0])[0]:
        return Row(row.line, ["", *row.cells], row.gaps)
    return row.fitted(sample.width) if len(row.holding(str)) >= 8 else row


def _commented_header(row: Row, sample: Sample) -> list[Row]:
    """The header that numpy.savetxt writes, if this line is one."""
    first, *rest = row.cells
    cells = rest if first == "#" and len(rest) == sample.width else [first.lstrip("# "), *rest]
    named = Row(row.line, cells)
    is_header = row.is_comment and sample.width > 1 and sample.fits(named)
    return [named.fitted(sample.width)] if is_header and not sample.votes(named)[1] else []


def _tells_apart(row: Row, below: Row) -> bool:
    """Whether it has a name of its own for each column that the line below has one for."""
    names = [row.cells[at].strip() for at in row.filled]
    return len({*names}) == len(names) and {*below.filled} - {0} <= {*row.filled}


def _names_groups(row: Row, header: Row, sample: Sample) -> bool:
    """Whether this line above the header names groups of columns, and is no title."""
    if len(row.cells) != sample.width or row.line != header.line - 1 or not row.filled:
        return False
    is_spread = row.filled != [*range(len(row.filled))]  # a title starts at the left edge
    completes = len(row.filled) > 1 and (0 not in header.filled or not _tells_apart(header, row))
    are_ticks = header.meanings[-1] in sample.column(len(header.meanings) - 1, header.line)
    is_title = len(row.filled) == 1 and row.filled[0] <= header.filled[0]
    is_title |= row.cells[row.filled[0]].rstrip().endswith(":")
    return not row.is_comment and (are_ticks or (not is_title and (is_spread or completes)))


def _continues(header: list[Row], row: Row, sample: Sample) -> bool:
    """Whether the line cannot be the first row, and so holds more of the names, or the units."""
    if not sample.fits(row) or row.holding(float) or not row.holding(str) or row.is_comment:
        return False
    foreign, familiar = sample.votes(row := row.fitted(sample.width))
    columns = [sample.column(at, row.line) for at in range(len(row.meanings))]
    pairs = [*zip(row.meanings, columns, strict=True)]
    over_numbers = [found is not None for found, column in pairs if _holds_numbers(column)]
    lacks_id = any(not found and 2 < len(column) == column.total() for found, column in pairs)
    is_units = sum(over_numbers) >= 2 or (any(over_numbers) and foreign == len(row.filled) > 1)
    completes = len(header) == 1 and not _tells_apart(header[0], row)
    return not familiar and (is_units or completes or (lacks_id and foreign == len(row.filled) > 1))


@lru_cache(maxsize=1 << 10)
def _meaning(cell: str, gaps: tuple[str, ...] | None) -> Meaning:
    if is_gap(cell) or is_gap(cell, gaps):
        return None
    return level_key(cell) if (value := number(cell)) is None else value


def _holds_numbers(column: Counter[Meaning]) -> bool:
    numbers = sum(times for found, times in column.items() if isinstance(found, float))
    return 2 * numbers >= max(1, column.total() - column[None])


def _are_bits(words: list[Meaning]) -> bool:
    letters = {str(word).lower() for word in words}
    return letters in ({"n", "y"}, {"f", "t"}) or all(bit(str(w)) is not None for w in words)

"""Where the table lies among the first lines of a text: its titles, its header and its width.

A line is skipped only if it cannot be a row. A doubtful one is taken for data, where its odd
cell is reported together with the option that would skip it.
"""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from ..tables.cells import ERROR_VALUE, Meaning, bit, meaning, meaning_of
from ..tables.wording import counted
from .source import Request

_MOST_TITLES, _COLUMNS_JUDGED = 50, 200
_LONGEST_TITLE = 8  # cells; a longer line that is one cell short is a header that lacks a name
BASKETS = (
    "; if each line lists the items of a basket, make a column of each item first, as with "
    "pandas.Series(lines).str.get_dummies(',')"
)


@dataclass
class Row:
    line: int
    cells: list[str]

    @property
    def extent(self) -> int:
        """Up to its last filled cell."""
        return next((at for at in range(len(self.cells), 0, -1) if self.cells[at - 1].strip()), 0)

    @cached_property
    def meanings(self) -> list[Meaning]:
        return [*map(meaning, self.cells[:_COLUMNS_JUDGED])]

    @property
    def has_a_number(self) -> bool:
        return any(isinstance(meaning(cell), float) for cell in self.cells[:_COLUMNS_JUDGED])

    @property
    def is_marked(self) -> bool:
        first = self.cells[0].strip()
        return first.startswith(("#", "```")) and not ERROR_VALUE.fullmatch(first)

    def holding(self, kind: type) -> list[Meaning]:
        return [found for found in self.meanings if isinstance(found, kind)]


@dataclass
class Layout:
    width: int
    shortest: int  # a row may lack only the empty margin
    first_cells: Counter[Meaning]  # of the rows that were looked at
    is_ragged: bool
    first_line: int = 0  # below the titles and the header
    first_row: int = 0  # the line of the first row with a filled cell
    heading: Row | None = None
    names: list[str] | None = None

    @property
    def starts_with_numbers(self) -> bool:
        numbers = sum(n for found, n in self.first_cells.items() if not isinstance(found, str))
        return 2 * numbers > self.first_cells.total() and not self.first_cells.keys() <= {None}

    def fits(self, row: Row) -> bool:
        return len(row.cells) >= self.shortest and not "".join(row.cells[self.width :]).strip()

    def is_comment(self, row: Row) -> bool:
        """A line such as #tag,0,1 is a row with a name, but #1,0,1 may be one taken out."""
        if not (row.is_marked and re.match(r"#[^\s#]", row.cells[0]) and self.fits(row)):
            return row.is_marked
        is_number = isinstance(meaning(row.cells[0][1:]), float)
        return self.width == 1 or (is_number and self.starts_with_numbers)

    def is_prose(self, row: Row) -> bool:
        """Whether it could be a title, or a note below the table."""
        first, words = next(filter(str.strip, row.cells), "").strip(), row.holding(str)
        if not first.lstrip("*(©[ ")[:1].isalpha() or words[:1] != [meaning(first)]:
            return False
        if words[0] in self.first_cells or bit(words[0]) is not None or self.width == 1:
            return False
        is_sentence = ":" in first or first.count(" ") > 1 or self.starts_with_numbers
        is_alone = len(words) == 1 and not row.holding(float)
        if self.fits(row):
            return is_sentence and is_alone and row.extent < self.width
        return is_alone or (is_sentence and len(words) > len(row.holding(float)))


def find_layout(sample: list[Row], request: Request) -> Layout:
    rows, notes = [row for row in sample if row.extent], request.notes
    plain = [row for row in rows if not row.is_marked]
    plain = plain if 2 * len(plain) > len(rows) else [r for r in rows if r.cells[0][:2] != "# "]
    if not plain:
        raise ValueError("the file holds no rows")
    numeric = [row for row in plain if row.has_a_number]
    lengths = Counter(len(r.cells) for r in (numeric if 3 * len(numeric) >= len(plain) else plain))
    width = max(lengths, key=lambda length: (lengths[length], length))
    usual = [row for row in plain if len(row.cells) == width]
    firsts = Counter(meaning(row.cells[0]) for row in usual[1:-1] or usual[-1:])
    is_ragged = len(lengths) > 2 and 3 * len(usual) < 2 * len(plain)
    layout = Layout(width, max(row.extent for row in usual), firsts, is_ragged)
    comments = [row for row in rows if layout.is_comment(row) and row.line < usual[0].line]
    rows = [row for row in rows if not layout.is_comment(row)]
    start, headings = _top(rows, layout, request)
    if start == len(rows):
        raise ValueError("the file has a header but no rows" + BASKETS * is_ragged)
    layout.first_line = rows[start - 1].line + 1 if start else 0
    layout.first_row = rows[start].line
    if comments and not start and request.header is not False:  # as numpy.savetxt heads a table
        line, (first, *rest) = comments[-1].line, comments[-1].cells
        row = Row(line, [first.lstrip("# "), *rest][first == "#" and len(rest) == width :])
        headings = [row] * (layout.fits(row) and width > 1 and not _votes(row, usual, request)[1])
    if headings:
        known = {*((request.known and request.known.names) or ())}
        layout.heading = max(
            headings, key=lambda row: (len(known & {*row.cells}), len({*row.cells} - {""}))
        )
        extents = [row.extent for row in [layout.heading, *rows[start:]] if layout.fits(row)]
        layout.width = layout.shortest = max(extents)
        layout.names = _names(layout.heading, headings, layout.width)
        notes.append(f"line {layout.heading.line} is the header")
    elif request.header is None and rows[start].cells in (["0"], ["0", "1"]):
        notes.append(f"took line {rows[start].line} for data; if it names columns, use --header")
    heading_line = layout.heading and layout.heading.line
    if titles := [row.line for row in rows[:start] if row.line != heading_line]:
        notes.append(f"skipped {counted(len(titles), 'line')} of text from line {titles[0]}")
    return layout


def _top(rows: list[Row], layout: Layout, request: Request) -> tuple[int, list[Row]]:
    """The index of the first row of data, and the lines above it that could name the columns."""
    headings, start = list[Row](), None  # a doubtful row starts the data, unless a header follows
    for at, row in enumerate(rows[:_MOST_TITLES]):
        below = [other for other in rows[at + 1 : at + 101] if layout.fits(other)]
        if len(row.cells) == layout.shortest - 1 and not headings:
            row = _with_a_name_more(row, below)
        foreign, familiar = _votes(row, below, request)
        filled = len(row.meanings) - row.meanings.count(None)
        most = max((len(r.meanings) - r.meanings.count(None) for r in below), default=0)
        is_full = 2 * filled > max(most, min(2, layout.width)) or row.extent == layout.width == 2
        if headings and not "".join(row.cells).strip("-– "):
            continue  # dashes underline a header, or stand for units
        if not (is_full and layout.fits(row)):
            is_odd = foreign or (filled == 1 and not layout.fits(row)) or layout.is_prose(row)
            is_title = is_odd and not headings and (not familiar or layout.is_prose(row))
            start = at if start is None and not is_title else start
        elif headings and start is None and foreign > 1 and not familiar:
            headings.append(row)  # a second header, or units
        elif not headings and _is_header(row, below, foreign, familiar, request.header):
            headings, start = [row], None
        else:
            return at if start is None else start, headings
    return len(rows[:_MOST_TITLES]) if start is None else start, headings


def _is_header(row: Row, below: list[Row], foreign: int, familiar: int, said: bool | None) -> bool:
    if said is not None:
        return said
    numbers = [cell.strip() for cell in row.cells if isinstance(meaning(cell), float)]
    counts = ([str(first + n) for n in range(len(numbers))] for first in (0, 1))
    if (
        below and len(numbers) >= max(1, len(row.holding(str))) and numbers in counts
    ):  # as programs head columns that have no names
        if int(numbers[-1]) > 1 and (foreign or familiar < len(numbers) or not row.cells[0]):
            return True
        if int(numbers[-1]) < 2:  # "0,1" is also a row of bits
            is_indexed = [other.meanings[0] for other in below] == [*range(len(below))]
            return foreign > familiar or (is_indexed and len(below) > 2 and not row.cells[0])
    elif not familiar:
        return bool(foreign or (row.holding(str) and not numbers))
    elif not numbers and foreign > 2 * familiar:
        return True
    elif foreign < familiar:
        return False
    raise ValueError(
        f"line {row.line} could be a header or a row; use --header if it names the columns, "
        "or --no-header if it is data"
    )


def _votes(row: Row, below: list[Row], request: Request) -> tuple[int, int]:
    """How many of its cells would be foreign in their columns, and how many familiar."""
    known, foreign, familiar = request.known, 0, 0
    names = {*map(meaning, (*(known.names or ()), *known.ids))} - {None} if known else set()
    levels = {meaning_of(level) for each in known.levels for level in each} if known else set()
    # Joined files repeat their header, but seldom, or else among rows with numbers.
    others = [other.meanings for other in below if other.cells != row.cells]
    if len(others) < 0.9 * len(below) - 1 and not any(other.has_a_number for other in below):
        others = [other.meanings for other in below]
    for at, found in enumerate(row.meanings):
        column = Counter(each[at] for each in others if at < len(each) and each[at] is not None)
        words = [count for cell, count in column.items() if isinstance(cell, str)]
        is_text = 2 * sum(words) > column.total()
        if isinstance(found, float):
            foreign += is_text and found not in column
            familiar += found in column or (not is_text and abs(found) <= 1)
        elif found is None or ERROR_VALUE.fullmatch(found):
            continue
        elif (column and not is_text) or found in names - levels:
            foreign += 1
        elif (
            found in column or found in levels or all(bit(c) is not None for c in [found, *column])
        ):
            familiar += 1
        else:  # a new word says little in a column whose words are often new
            foreign += 10 * words.count(1) < column.total()
    return foreign, familiar


def _with_a_name_more(row: Row, below: list[Row]) -> Row:
    """R writes no name above its row names. A long header may also lack its last."""
    firsts = [other.meanings[0] for other in below]
    is_index = len({*firsts}) == len(below) > 1 and (len(below) > 2 or firsts != [1, 0])
    if len({*row.cells}) < len(row.cells) or (row.holding(float) and len(row.cells) < 3):
        return row
    if is_index and not any(isinstance(first, float) and first % 1 for first in firsts):
        return Row(row.line, ["", *row.cells])
    return Row(row.line, [*row.cells, ""]) if len(row.holding(str)) >= _LONGEST_TITLE else row


def _names(heading: Row, headings: list[Row], width: int) -> list[str]:
    """If the most varied line of the header repeats a name, all its lines make up the names."""
    lines = [heading] if len({*heading.cells[: heading.extent]}) == heading.extent else headings
    columns = zip(*((row.cells + [""] * width)[:width] for row in lines), strict=True)
    names = [re.sub(r"^'(.*)'$", r"\1", " ".join(" ".join(cells).split())) for cells in columns]
    return [re.sub(r"^#(?=\w)", "", names[0]), *names[1:]]

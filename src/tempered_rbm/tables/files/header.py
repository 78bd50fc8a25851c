"""Finds the header among the first lines of a text, and makes the columns' names of it.

A doubtful line is taken for data, where its odd cell is reported with the flag that would skip it.
"""

import re
from itertools import pairwise

from ..spelling import level_key, spelling
from .lines import Row, Sample, holds_numbers

_MOST_TITLES = 50
_QUALTRICS = '{"ImportId"'  # starts the third line of its exports, below the questions


def find_header(rows: list[Row], sample: Sample, has_header: bool | None) -> tuple[list[Row], int]:
    """The lines of the header, and the index among `rows` of the first that is data.

    `has_header` is what the user said, or None if it is to be guessed.
    """
    start = None  # a sparse line starts the data, unless a header follows it
    for at, row in enumerate(rows[:_MOST_TITLES]):
        row = _with_missing_name(row, sample)
        is_known = sample.fits(row) and 2 * _known_names([row], sample) > len(row.filled)
        if not is_known and (_is_title(row, sample) or (at > 0 and not row.filled)):
            continue
        start = at if start is None else start
        if not (is_known or sample.is_full(row)):
            continue
        if has_header is False:
            break
        has_rows_above = any(sample.votes(each).familiar for each in rows[start:at])
        if not (has_header or is_known or (not has_rows_above and _is_header(row, sample))):
            break
        header, below = [row.fitted(sample.width)], at + 1
        if at and _names_groups(rows[at - 1], header[0], sample):
            header.insert(0, rows[at - 1])
        while below < len(rows) - 1 and _continues(header, rows[below], sample):
            header.append(rows[below].fitted(sample.width))
            below += 1
        return header, below
    start = min(len(rows), _MOST_TITLES) if start is None else start
    if start == 0 or has_header is False:
        return [], start
    return _commented_header(rows[start - 1], sample), start


def column_names(header: list[Row]) -> list[str]:
    """The names in the first line or, if those do not tell the columns apart, in the first two."""
    lines = [[re.sub(r"^'(.*)'$", r"\1", spelling(cell)) for cell in row.cells] for row in header]
    names = lines[0]
    if len(lines) > 1 and not _tells_apart(header[0], header[1]):
        names, group = [], ""
        for above, below in zip(*lines[:2], strict=True):
            group = above or (group if below else "")  # a merged cell is written only once
            names.append(f"{group} {below}".strip())
    return [re.sub(r"^#(?=\w)", "", names[0]), *names[1:]]


def _known_names(header: list[Row], sample: Sample) -> int:
    """How many of the names that these lines would give are the training table's."""
    if not sample.names or not all(map(sample.fits, header)):
        return 0
    names = column_names([row.fitted(sample.width) for row in header])
    return len({*map(level_key, names)} & sample.names)


def _is_title(row: Row, sample: Sample) -> bool:
    """Whether a line at the top of the file is neither a header nor a row."""
    if sample.fits(row) or sample.is_note(row):
        return sample.is_note(row)
    is_like_a_row = row.numbers or sample.votes(row).familiar
    return row.is_comment or len(row.filled) <= 1 or not is_like_a_row


def _is_header(row: Row, sample: Sample) -> bool:
    """Whether the line names the columns, by the votes of its cells. In doubt the user is asked."""
    foreign, familiar = sample.votes(row)
    below = sample.below(row)
    digits = [cell.strip() for cell in row.cells[: len(row.meanings)] if cell.strip().isdigit()]
    counting = ([str(first + n) for n in range(len(row.numbers))] for first in (0, 1))
    is_numbered = len(row.numbers) >= max(1, len(row.words)) and digits in counting
    is_all_words = row.words and not row.numbers
    if below and is_numbered:  # 0, 1, 2, as pandas names the columns of an array
        if int(digits[-1]) < 2:  # "0,1" is also a row of bits
            is_indexed = [each.meanings[0] for each in below] == [*range(len(below))]
            return foreign > familiar or (is_indexed and len(below) > 2 and not row.cells[0])
        if foreign or familiar < len(row.numbers) or not row.cells[0]:
            return True
    elif (not familiar and (foreign or is_all_words)) or (is_all_words and foreign > 2 * familiar):
        return True
    elif foreign < max(1, familiar) and not _may_be_named_by_numbers(row, below):
        return False
    raise ValueError(
        f"line {row.line} could be a header or a row; use --header if it names the columns, "
        "or --no-header if it is data"
    )


def _may_be_named_by_numbers(row: Row, below: list[Row]) -> bool:
    """Whether its numbers rise like years or wavelengths, as those below them do not."""

    def rises(line: Row) -> bool:
        return all(low < high for low, high in pairwise(line.numbers))

    first, values = row.numbers, {n for each in below for n in each.numbers}
    if len(first) < 3 or len(below) < 2 or values >= {*first} or not values:
        return False
    # Twelve numbers hardly rise by chance, nor do three among bits or far above all others.
    is_unlikely = len(first) >= 12 or values <= {0, 1} or min(first) > 2 * max(values)
    return is_unlikely and rises(row) and not all(map(rises, below))


def _with_missing_name(row: Row, sample: Sample) -> Row:
    """The row with an empty name added, if it is a header that is one name short.

    R writes no name above its row names, and a long header may lack its last name.
    """
    is_one_short = len(row.cells) == sample.extent - 1 == len({*row.cells})
    if not is_one_short or row.is_comment or (row.numbers and len(row.cells) < 3):
        return row
    if _has_row_names(row, sample) or {*map(level_key, row.cells)} <= sample.names:
        return Row(row.line, ["", *row.cells], row.gaps)
    return row.fitted(sample.width) if len(row.words) >= 8 else row


def _has_row_names(header: Row, sample: Sample) -> bool:
    """Whether the lines below this header are rows that each start with a name of their own."""
    below = sample.below(header)
    if len(below) < 2 or sample.votes(below[0]).foreign:
        return False
    firsts = [each.meanings[0] for each in below]
    if len(header.cells) == 1:  # which may be a title, so the row names must count the rows
        return firsts in ([*range(len(below))], [*range(1, len(below) + 1)])
    has_fractions = any(isinstance(first, float) and first % 1 for first in firsts)
    return len({*firsts}) == len(below) and firsts != [1, 0] and not has_fractions


def _commented_header(row: Row, sample: Sample) -> list[Row]:
    """The header that numpy.savetxt writes, if this line is one."""
    first, *rest = row.cells  # with blanks for a delimiter, the # is a cell of its own
    cells = rest if first == "#" and len(rest) == sample.width else [first.lstrip("# "), *rest]
    named = Row(row.line, cells)
    is_header = row.is_comment and sample.width > 1 and sample.fits(named)
    return [named.fitted(sample.width)] if is_header and not sample.votes(named).familiar else []


def _tells_apart(row: Row, below: Row) -> bool:
    """Whether the row has a distinct name for each column that the line `below` fills."""
    names = [row.cells[at].strip() for at in row.filled]
    return len({*names}) == len(names) and {*below.filled} - {0} <= {*row.filled}


def _names_groups(row: Row, header: Row, sample: Sample) -> bool:
    """Whether this line above the header names groups of columns, and is no title."""
    if len(row.cells) != sample.width or row.line != header.line - 1 or not row.filled:
        return False
    # In a survey's export, a ticked box holds the label that the lower line names it by.
    are_ticks = header.meanings[-1] in sample.column(len(header.meanings) - 1, header)
    if are_ticks or _known_names([row, header], sample) > _known_names([header], sample):
        return not row.is_comment
    is_title = len(row.filled) == 1 and row.filled[0] <= header.filled[0]
    if is_title or row.is_comment or row.cells[row.filled[0]].rstrip().endswith(":"):
        return False
    is_spread = row.filled != [*range(len(row.filled))]
    return is_spread or 0 not in header.filled or not _tells_apart(header, row)


def _continues(header: list[Row], row: Row, sample: Sample) -> bool:
    """Whether the line cannot be the first row, and so holds more of the names, or the units."""
    if not sample.fits(row) or row.numbers or not row.words or row.is_comment:
        return False
    if _known_names([*header, row], sample) > _known_names(header, sample):
        return True
    if any(each.cells[0].startswith(_QUALTRICS) for each in [row, *sample.below(row)[:1]]):
        return True
    foreign, familiar = sample.votes(row := row.fitted(sample.width))
    if familiar:
        return False
    if not "".join(row.cells).strip("-– "):  # dashes may underline the header
        return len(row.filled) == sample.extent
    if len(header) == 1 and not _tells_apart(header[0], row):
        return True
    cells = [(found, sample.column(at, row)) for at, found in enumerate(row.meanings)]
    over_numbers = any(found is not None and holds_numbers(column) for found, column in cells)
    # A row would have its id, in a column whose cells all differ.
    lacks_id = any(found is None and 2 < len(column) == column.total() for found, column in cells)
    names_index = len(header) > 1 and row.filled == [0]  # as pandas does below two lines of names
    are_units = len(row.filled) > 1 and (over_numbers or (lacks_id and not sample.names))
    return foreign == len(row.filled) and (are_units or names_index)

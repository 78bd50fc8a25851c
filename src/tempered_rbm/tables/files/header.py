"""Finds the header among the first lines of a text, and makes the columns' names of it.

Where a line could be a header or a row, the user is asked.
"""

import math
import re
from itertools import pairwise, takewhile

from ..spelling import level_key, spelling
from .lines import COMMENT, Row, Sample, holds_numbers

_MOST_TITLES = 50
_YEARS = {*range(1800, 2101)}
_HEADER_ENDS = '{"ImportId"', "#q2:"  # how Qualtrics and QIIME start the last line of a header
# A line of dashes, a question, or what SurveyMonkey writes below a question.
_SUBHEADING = re.compile(r"[-–:]{2,}|.*\?|(open-ended )?response")


def find_header(rows: list[Row], sample: Sample, has_header: bool | None) -> tuple[list[Row], int]:
    """The lines of the header, and the number of `rows` that lie above the data.

    `has_header` is what the user said, or None if it is to be guessed.
    """
    for at, row in enumerate([] if has_header is False else rows[:_MOST_TITLES]):
        header = [row := sample.fitted(_as_names(row, sample))]
        if at + 2 < len(rows) and _name_together(row, rows[at + 1], sample):
            header.append(rows[at + 1])
        elif 2 * _known_names(header, sample) <= len(row.filled):
            is_full = sample.is_full(row)
            # A sparse line, such as "Rows,500,,", is skipped only if a header follows.
            is_sparse = not is_full and (has_header or not sample.votes(row)["familiar"])
            if is_sparse or _is_title(row, sample):
                continue
            if not (is_full and (has_header or _is_header(row, sample))):
                break
        header += takewhile(lambda below: _are_units(below, sample), rows[at + len(header) : -1])
        if has_header is None and not sample.names:
            _refuse_second_header(rows[at + len(header) - 1 : _MOST_TITLES], sample)
        return header, at + len(header)
    top = [*takewhile(lambda row: not row.filled or _is_title(row, sample), rows[:_MOST_TITLES])]
    return [], len(top) if any(row.filled for row in top) else 0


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
    are_possible = sample.names and all(map(sample.fits, header))
    return len({*map(level_key, column_names(header))} & sample.names) if are_possible else 0


def _strangeness(row: Row, sample: Sample) -> int:
    """By how many votes a line of words is a header and no row. Very few words show nothing."""
    votes, below = sample.votes(row), sample.below(row)
    can_tell = not row.numbers and (len(below) > 4 or any(each.numbers for each in below))
    return max(0, votes["foreign"] - 2 * votes["familiar"]) if can_tell and sample.fits(row) else 0


def _refuse_second_header(rows: list[Row], sample: Sample) -> None:
    """Ask about a line that is like a header too, since the one above it may be a title.

    After a blank line one odd cell raises the doubt. Elsewhere all the cells must be odd.
    """
    for above, row in pairwise(rows):
        if len(row.numbers) > 2 or row.cells == rows[0].cells or sample.votes(row)["familiar"]:
            return  # the rows have begun
        if _strangeness(row, sample) >= (max(2, sample.most_filled) if above.filled else 1):
            raise ValueError(
                f"line {row.line} is unlike the rows below it; use --skip-lines {row.line - 1} if "
                "it names the columns, or --header if it is a row, and otherwise delete it"
            )


def _as_names(row: Row, sample: Sample) -> Row:
    """The line with a cell for each column, if it could be a header as some programs write it.

    numpy.savetxt makes it a comment, R has no name above its row names, and a long header may
    lack its last name.
    """
    below, cells = sample.below(row), row.cells
    if COMMENT.match(cells[0]):
        first, *rest = cells
        named = Row(row.line, rest if first == "#" else [first.removeprefix("# "), *rest])
        is_header = below and below[0].line == row.line + 1 and not _strangeness(below[0], sample)
        are_names = len(named.filled) == sample.extent > 1 and not named.numbers
        return named if is_header and are_names else row
    if not len(cells) == len({*cells} - {""}) == sample.extent - 1:
        return row
    ids = [each.meanings[0] for each in below]
    are_distinct = len({*ids}) == len(ids) > 1 and not any(type(n) is float and n % 1 for n in ids)
    # A single cell may be a title, so then the row names must count the rows.
    has_row_names = are_distinct if len(cells) > 1 else ids == [*range(1, len(ids) + 1)]
    is_above_a_row = below and not sample.votes(below[0])["foreign"]
    if (is_above_a_row and has_row_names) or {*map(level_key, cells)} <= sample.names:
        return Row(row.line, ["", *cells])
    return Row(row.line, [*cells, ""]) if len(row.words) >= 8 else row


def _is_title(row: Row, sample: Sample) -> bool:
    """Whether a line at the top of the file is neither a header nor a row."""
    if sample.fits(row):
        is_labelled = row.filled == [0, 1] and row.cells[0].endswith(":")  # as in "Date:,today,,"
        is_comment = row.cells[0].startswith("# ") and COMMENT.match(row.cells[0])
        if is_comment and any(_strangeness(below, sample) for below in sample.below(row)[:1]):
            return True
        return (is_labelled and sample.extent > 2) or sample.is_note(row)
    is_like_a_row = len(row.filled) > 1 and (row.numbers or sample.votes(row)["familiar"])
    return not is_like_a_row or bool(COMMENT.match(row.cells[0])) or sample.is_note(row)


def _is_header(row: Row, sample: Sample) -> bool:
    """Whether the line names the columns, by the votes of its cells. In doubt the user is asked."""
    votes, below = sample.votes(row), sample.below(row)
    foreign, familiar = votes["foreign"], votes["familiar"]
    # Numbers that rise, unlike those of any row, may be names such as years or wavelengths.
    rises, *others = (each.numbers == sorted({*each.numbers}) for each in [row, *below])
    highest = max((n for each in below for n in each.numbers), default=math.inf)
    is_unlike = (len(below) > 3 and not any(others)) or min(row.numbers, default=0) > 2 * highest
    has_years, *dated = (bool(each.numbers) and {*each.numbers} <= _YEARS for each in [row, *below])
    may_be_names = (rises and len(row.numbers) > 2 and is_unlike) or (has_years and not any(dated))
    digits = [cell.strip() for cell in row.cells[: len(row.meanings)] if cell.strip().isdigit()]
    counting = ([str(first + n) for n in range(len(row.numbers))] for first in (0, 1))
    if below and len(row.numbers) >= max(1, len(row.words)) and digits in counting:
        if int(digits[-1]) < 2:  # pandas names an array's columns 0, 1, 2, but 0,1 is also bits
            is_indexed = [each.meanings[0] for each in below] == [*range(len(below))]
            return foreign > familiar or (is_indexed and len(below) > 2 and not row.cells[0])
        if foreign or familiar < len(row.numbers) or not row.cells[0]:
            return True
    elif foreign > 2 * familiar and not (familiar and row.numbers):
        return True
    elif foreign < max(1, familiar) and not may_be_names:
        return bool(row.words) and not (familiar or row.numbers)
    raise ValueError(
        f"line {row.line} could be a header or a row; use --header if it names the columns, "
        "or --no-header if it is data"
    )


def _tells_apart(row: Row, other: Row) -> bool:
    """Whether the row has a distinct name for each column that the `other` line fills."""
    names = [row.cells[at].strip() for at in row.filled]
    return len({*names}) == len(names) and {*other.filled} - {0} <= {*row.filled}


def _name_together(upper: Row, lower: Row, sample: Sample) -> bool:
    """Whether the upper line names groups of columns, and the lower one the columns in them."""
    pair = [upper, lower]
    if not all(map(sample.fits, pair)) or _tells_apart(*pair) or COMMENT.match(upper.cells[0]):
        return False
    if _known_names(pair, sample) > max(_known_names([row], sample) for row in pair):
        return True
    votes = sample.votes(lower)
    if lower.numbers or votes["familiar"] or sample.votes(upper)["familiar"]:
        return False
    # A title fills the first few cells, above a line that names the columns by itself.
    is_title = upper.filled == lower.filled[:-1][: len(upper.filled)] and _tells_apart(lower, upper)
    is_group = votes["ticked"] or (votes["foreign"] and not is_title and upper.filled != [0])
    return bool(is_group and upper.filled) and any(map(sample.is_full, pair))


def _are_units(row: Row, sample: Sample) -> bool:
    """Whether a line below the names cannot be the first row, as words above numbers cannot."""
    if not sample.fits(row) or row.numbers or len(row.words) < 2:
        return False
    if any(each.cells[0].startswith(_HEADER_ENDS) for each in [row, *sample.below(row)[:1]]):
        return True
    is_marked = {*row.words} <= {*"-–"} or any(map(_SUBHEADING.fullmatch, row.words))
    columns = (sample.column(at, row) for at, word in enumerate(row.meanings) if word)
    are_foreign = sample.votes(row)["foreign"] == len(row.words)
    return are_foreign and (is_marked or any(map(holds_numbers, columns)))

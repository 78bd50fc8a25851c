"""From text to cells. Arrow's parser does all the splitting."""

import re
from collections import deque
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from .source import Request
from .text import MAX_LINE_CHARACTERS

WHITESPACE = " "  # as a delimiter, any run of blanks and tabs
_PIECES_AHEAD = 4


class Dialect(NamedTuple):
    delimiter: str
    quote: str = '"'
    escape: str | bool = False
    blanks_before_quotes: bool = False
    joined_bits: bool = False  # as in 0110, which get the delimiter between them

    @property
    def quoted_cell(self) -> re.Pattern[str]:
        """Matches a cell in quotes, as its group, and any blanks before that."""
        ends = r"\s" if self.delimiter == WHITESPACE else re.escape(self.delimiter) + r"\r\n"
        return re.compile(rf"(?<![^{ends}]) *+((?:{self.quote}[^{self.quote}]*+{self.quote})++)")


class Split(NamedTuple):
    """A piece of text in cells. Its lines are counted from 0."""

    rows: pa.Table  # of strings. A blank line is a row only in a table of one column
    lines: np.ndarray  # where each row starts
    misfits: dict[int, csv.InvalidRow]  # the lines that have too few or too many cells
    height: int  # the number of lines, or 0 if a quote is still open


def split_all(texts: Iterator[str], dialect: Dialect, width: int, line: int) -> Iterator[Split]:
    """Each piece's rows, with the lines counted from `line`. Other cores parse the next few."""
    waiting = ""  # a piece that ends within a quoted cell is joined to the next
    with ThreadPoolExecutor(min(pa.cpu_count(), _PIECES_AHEAD)) as pool:
        jobs = ((text, pool.submit(split, text, dialect, width)) for text in texts)
        ahead = deque(islice(jobs, _PIECES_AHEAD))
        while ahead and len(waiting) <= 2 * MAX_LINE_CHARACTERS:
            ahead.extend(islice(jobs, 1))
            text, job = ahead.popleft()
            found = split(waiting + text, dialect, width) if waiting else job.result()
            waiting += text
            if found.height > len(found.lines) and dialect.quote in waiting:
                _check_closing_quotes(waiting, dialect, line)
            if found.height:
                misfits = {line + at: misfit for at, misfit in found.misfits.items()}
                yield found._replace(lines=line + found.lines, misfits=misfits)
                waiting, line = "", line + found.height
    if waiting:
        line += max([*found.lines[-1:], *found.misfits])
        raise ValueError(f"line {line} opens a quote that never closes")


def split(text: str, dialect: Dialect, width: int) -> Split:
    """The rows of `width` cells in a text of whole lines."""
    names, odd = [*map(str, range(width))], list[csv.InvalidRow]()

    def set_aside(row: csv.InvalidRow) -> str:
        odd.append(row)
        return "skip"

    end = dialect.delimiter * width  # a last misfit, which a quote that is still open swallows
    text = re.sub("(?<=[01])(?=[01])", dialect.delimiter, text) if dialect.joined_bits else text
    data = f"{_without_spare_blanks(text, dialect)}{end}\n".encode()
    has_quotes = dialect.quote in text
    rows = csv.read_csv(
        pa.BufferReader(data),
        csv.ReadOptions(use_threads=False, block_size=len(data) + 1, column_names=names),
        csv.ParseOptions(
            delimiter=dialect.delimiter,
            quote_char=dialect.quote,
            escape_char=dialect.escape,
            newlines_in_values=has_quotes,
            ignore_empty_lines=False,
            invalid_row_handler=set_aside,
        ),
        csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
    )
    is_closed = bool(odd) and (odd[-1].number, odd[-1].text) == (len(rows) + len(odd), end)
    odd = odd[:-1] if is_closed else odd
    fits, heights = np.ones(len(rows) + len(odd), bool), np.ones(len(rows) + len(odd), int)
    fits[[each.number - 1 for each in odd]] = False
    if has_quotes and len(data.splitlines()) > len(fits) + 1:
        heights[fits] += sum(map(_line_breaks, rows.columns))
        heights[~fits] += _line_breaks(pa.array([each.text for each in odd], pa.string()))
    starts = heights.cumsum() - heights
    lines, misfits = starts[fits], dict(zip(starts[~fits].tolist(), odd, strict=True))
    if width > 1 and pc.min(pc.binary_length(rows[0])).as_py() == 0:
        # Arrow gives a row of empty cells for a blank line too.
        has_text = np.fromiter(map(len, data.splitlines()), bool)[lines]
        rows, lines = (rows, lines) if has_text.all() else (rows.filter(has_text), lines[has_text])
    return Split(rows, lines, misfits, int(heights.sum()) * is_closed)


def ragged_rows(text: str, dialect: Dialect, request: Request) -> dict[int, list[str]]:
    """The cells of each line of a short text, however many they are, by line from 0."""
    rows, single = dict[int, list[str]](), split(text, dialect, 1)
    for width in {1, *(each.actual_columns for each in single.misfits.values())}:
        request.check_shape((1, width))  # before parsing, which costs time for each column
        found = single if width == 1 else split(text, dialect, width)
        cells = zip(*found.rows.to_pydict().values(), strict=True)
        rows.update(zip(found.lines.tolist(), map(list, cells), strict=True))
    return dict(sorted(rows.items()))


def _without_spare_blanks(text: str, dialect: Dialect) -> str:
    """Arrow takes each blank for a delimiter, and sees a quote only at the very start of a cell."""
    if dialect.delimiter != WHITESPACE:
        return "".join(dialect.quoted_cell.split(text)) if dialect.blanks_before_quotes else text
    tidied = _single_blanks(text)
    if dialect.quote in text and tidied != text:
        parts = dialect.quoted_cell.split(text)
        parts[::2] = map(_single_blanks, parts[::2])  # the others are in quotes
        tidied = "".join(parts)
    return tidied.lstrip(" ")


def _single_blanks(text: str) -> str:
    for spare, single in ("\t", " "), ("  ", " "), (" \n", "\n"), (" \r", "\r"), ("\n ", "\n"):
        while spare in text:
            text = text.replace(spare, single)
    return text


def _line_breaks(cells: pa.Array | pa.ChunkedArray) -> np.ndarray:
    return pc.count_substring_regex(cells, r"\r\n|\r|\n").to_numpy()


def _check_closing_quotes(text: str, dialect: Dialect, line: int) -> None:
    """A stray quote can be closed by another cell's, and would join all the rows between them."""
    for cell in dialect.quoted_cell.finditer(text):
        if "\n" in cell[1] and text[cell.end()] not in dialect.delimiter + " \t\r\n":
            line += text.count("\n", 0, cell.start())
            raise ValueError(f"line {line} opens a quote that never closes")

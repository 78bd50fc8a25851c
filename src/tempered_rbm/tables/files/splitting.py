"""From bytes to text, and from text to cells. Arrow's parser does all the splitting."""

import json
import re
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

MAX_LINE_CHARACTERS = 32_000_000
WHITESPACE = " "  # as a delimiter, any run of blanks and tabs
_LAST_ROW = "\0end"  # a row that we add, which a quote that never closes would swallow
_PIECES_AHEAD = 4


class NotUnicodeError(ValueError):
    pass


class Dialect(NamedTuple):
    delimiter: str
    quote: str = '"'
    escape: str | bool = False
    blanks_before_quotes: bool = False


class Misfit(NamedTuple):
    """A line that has too few or too many cells."""

    line: int
    text: str
    width: int


class Split(NamedTuple):
    rows: pa.Table  # of strings. A blank line is a row only in a table of one column
    lines: np.ndarray  # where each starts
    misfits: list[Misfit]
    height: int  # the number of lines, or 0 if a quote is still open

    def from_line(self, first: int) -> "Split":
        misfits = [each._replace(line=first + each.line) for each in self.misfits]
        return self._replace(lines=first + self.lines, misfits=misfits)

    def only(self, keep: np.ndarray) -> "Split":
        return (
            self
            if keep.all()
            else self._replace(rows=self.rows.filter(keep), lines=self.lines[keep])
        )

    def cells(self, at: int) -> list[str]:
        return [column[at].as_py() for column in self.rows.columns]


def pieces(path: Path, encoding: str | None, size: int, skip: int = 0) -> Iterator[str]:
    """The text below the first `skip` lines, in pieces of whole lines of about `size` letters."""
    with path.open("rb") as start:
        codec = encoding or json.detect_encoding(start.read(4))  # which form of Unicode
    with path.open(encoding=codec, errors="replace") as file:
        if "\0" in file.read(8192):
            raise ValueError(
                "the file is in an unknown binary format; save it as CSV, .xlsx or .npy, "
                "or give the --encoding of its text"
            )
    with path.open(encoding=codec, newline="") as file:

        def rest_of_line() -> str:
            if len(line := file.readline(MAX_LINE_CHARACTERS)) == MAX_LINE_CHARACTERS:
                raise ValueError(f"a line is past the limit of {len(line):,} characters")
            return line

        try:
            all(rest_of_line() for _ in range(skip))
            while piece := file.read(size) + rest_of_line():
                # Joined files have byte-order marks inside, and DOS ends a file with ^Z.
                piece = piece.replace("\n\ufeff", "\n").removeprefix("\ufeff").removesuffix("\x1a")
                yield piece if piece.endswith(("\n", "\r")) else piece + "\n"
        except UnicodeError:
            with path.open(encoding=codec, errors="replace") as again:
                line = next((at for at, text in enumerate(again, 1) if "\ufffd" in text), 1)
            raise NotUnicodeError(
                f"line {line} is not {encoding or 'Unicode'} text; give the file's encoding, as in "
                "--encoding cp1252 for Windows in western Europe and the Americas"
            ) from None


def split_all(texts: Iterator[str], dialect: Dialect, width: int, line: int) -> Iterator[Split]:
    """Each piece's rows. A piece that ends within a quoted cell is joined to the next."""
    waiting = ""
    for text, found in _split_ahead(texts, dialect, width):
        found = split(waiting + text, dialect, width) if waiting else found
        waiting += text
        if found.height:
            if dialect.quote in waiting and found.height > len(found.lines):
                _check_closing_quotes(waiting, dialect, line)
            yield found.from_line(line)
            waiting, line = "", line + found.height
        elif len(waiting) - len(text) > MAX_LINE_CHARACTERS:
            break
    if waiting:
        last = max([0, *found.lines[-1:], *(each.line for each in found.misfits[-1:])])
        raise ValueError(f"line {line + last} opens a quote that never closes")


def _split_ahead(texts: Iterator[str], dialect: Dialect, width: int) -> Iterator[tuple[str, Split]]:
    """Arrow parses the next few pieces on other cores meanwhile."""
    with ThreadPoolExecutor(min(pa.cpu_count(), _PIECES_AHEAD)) as pool:
        ahead = deque[tuple[str, Future[Split]]]()
        for text in chain(texts, [""] * _PIECES_AHEAD):
            ahead += [(text, pool.submit(split, text, dialect, width))] if text else []
            if len(ahead) > _PIECES_AHEAD * bool(text):
                yield ahead[0][0], ahead.popleft()[1].result()


def split(text: str, dialect: Dialect, width: int) -> Split:
    """The rows of whole lines of text, which are counted from 0."""
    text = _without_spare_blanks(text, dialect)
    has_quotes = dialect.quote in text or not text
    data = (text + (_LAST_ROW + dialect.delimiter * (width - 1) + "\n") * has_quotes).encode()
    rows, odd = _parsed(data, dialect, width)
    is_closed = not has_quotes or (len(rows) > 0 and rows[0][-1].as_py() == _LAST_ROW)
    rows = rows[:-1] if has_quotes and is_closed else rows
    fits = np.ones(len(rows) + len(odd), bool)
    fits[[each.number - 1 for each in odd]] = False
    heights = np.ones(len(fits), np.int64)
    if has_quotes and len(data.splitlines()) > len(fits) + 1:
        heights[fits] += sum(_line_breaks(column) for column in rows.columns)
        heights[~fits] += _line_breaks(pa.array([each.text for each in odd], pa.string()))
    starts = heights.cumsum() - heights
    misfits = [Misfit(int(starts[o.number - 1]), o.text, o.actual_columns) for o in odd]
    found = Split(rows, starts[fits], misfits, int(heights.sum()) * is_closed)
    if width > 1 and pc.min(pc.binary_length(rows[0])).as_py() == 0:
        return found.only(np.fromiter(map(len, data.splitlines()), bool)[found.lines])
    return found


def cells_of(misfit: Misfit, dialect: Dialect) -> list[str]:
    found = split(misfit.text + "\n", dialect, misfit.width)
    return found.cells(0) if len(found.rows) else [""]


def _parsed(data: bytes, dialect: Dialect, width: int) -> tuple[pa.Table, list[csv.InvalidRow]]:
    names, odd = [*map(str, range(width))], list[csv.InvalidRow]()

    def set_aside(row: csv.InvalidRow) -> str:
        odd.append(row)
        return "skip"

    rows = csv.read_csv(
        pa.BufferReader(data),
        csv.ReadOptions(use_threads=False, block_size=len(data) + 1, column_names=names),
        csv.ParseOptions(
            delimiter=dialect.delimiter,
            quote_char=dialect.quote,
            escape_char=dialect.escape,
            newlines_in_values=dialect.quote.encode() in data,
            ignore_empty_lines=False,
            invalid_row_handler=set_aside,
        ),
        csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
    )
    return rows, odd


def _without_spare_blanks(text: str, dialect: Dialect) -> str:
    """Arrow takes each blank for a delimiter, and sees a quote only at the very start of a cell."""
    if dialect.delimiter != WHITESPACE and not dialect.blanks_before_quotes:
        return text
    parts = text.split(dialect.quote)  # every other one lies outside the quotes
    for at in range(0, len(parts), 2):
        part = parts[at]
        if dialect.delimiter == WHITESPACE:
            part = part.replace("\t", " ")
            for spare, single in [("  ", " "), (" \n", "\n"), (" \r", "\r"), ("\n ", "\n")]:
                while spare in part:
                    part = part.replace(spare, single)
        elif part.rstrip(" ").endswith((dialect.delimiter, "\n")) and at < len(parts) - 1:
            part = part.rstrip(" ")
        parts[at] = part
    text = dialect.quote.join(parts)
    return text.lstrip(" ") if dialect.delimiter == WHITESPACE else text


def _line_breaks(cells: pa.Array | pa.ChunkedArray) -> np.ndarray:
    return pc.count_substring_regex(cells, r"\r\n|\r|\n").to_numpy()


def _check_closing_quotes(text: str, dialect: Dialect, line: int) -> None:
    """A stray quote can be closed by another cell's, and would join all the rows between them."""
    quote, ends = dialect.quote, re.escape(dialect.delimiter) + r"\r\n"
    quoted = rf"(?<![^{ends}]){quote}((?:[^{quote}]|{quote}{quote})*+){quote} *+([^{ends}]?)"
    for cell in re.finditer(quoted, text) if dialect.delimiter != WHITESPACE else ():
        if cell[2] and "\n" in cell[1]:
            line += text.count("\n", 0, cell.start())
            raise ValueError(f"line {line} opens a quote that never closes")

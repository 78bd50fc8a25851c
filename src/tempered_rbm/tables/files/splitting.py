"""From bytes to text, and from text to cells. Arrow's parser does all the splitting."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

MAX_LINE_CHARACTERS = 32_000_000
WHITESPACE = " "  # as a delimiter, any run of blanks and tabs
_LAST_ROW = "\0end"  # a row that we add, which a quote that never closes would swallow
_WORTH_THREADS = 1 << 20  # bytes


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
    next_line: int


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
    for text in texts:
        found = split(waiting := waiting + text, dialect, width, line)
        if found.next_line > line:
            if dialect.quote in waiting and found.next_line - line > len(found.lines):
                _check_closing_quotes(waiting, dialect, line)
            yield found
            waiting, line = "", found.next_line
        elif len(waiting) - len(text) > MAX_LINE_CHARACTERS:
            break
    if waiting:
        found = split(waiting, dialect, width, line)
        last = max([line, *found.lines[-1:], *(each.line for each in found.misfits[-1:])])
        raise ValueError(f"line {last} opens a quote that never closes")


def split(text: str, dialect: Dialect, width: int, line: int = 1) -> Split:
    """The rows of whole lines of text. If a quote is still open, `next_line` is `line` itself."""
    text = _without_spare_blanks(text, dialect)
    data = (text + _LAST_ROW + dialect.delimiter * (width - 1) + "\n").encode()
    rows, odd = _parsed(data, dialect, width, threads=len(data) > _WORTH_THREADS)
    is_closed = len(rows) > 0 and rows[0][-1].as_py() == _LAST_ROW
    rows = rows[: len(rows) - is_closed]
    fits = np.ones(len(rows) + len(odd), bool)
    fits[[each.number - 1 for each in odd]] = False
    heights = np.ones(len(fits), np.int64)
    if dialect.quote in text and len(data.splitlines()) > len(fits) + 1:
        heights[fits] += sum(_line_breaks(column) for column in rows.columns)
        heights[~fits] += _line_breaks(pa.array([each.text for each in odd], pa.string()))
    starts = line + heights.cumsum() - heights
    misfits = [Misfit(int(starts[o.number - 1]), o.text, o.actual_columns) for o in odd]
    lines = starts[fits]
    if width > 1 and pc.min(pc.binary_length(rows[0])).as_py() == 0:
        is_filled = np.fromiter(map(len, data.splitlines()), bool)[lines - line]
        rows, lines = (
            (rows, lines) if is_filled.all() else (rows.filter(is_filled), lines[is_filled])
        )
    return Split(rows, lines, misfits, line + int(heights.sum()) * is_closed)


def cells_of(misfit: Misfit, dialect: Dialect) -> list[str]:
    rows = split(misfit.text + "\n", dialect, misfit.width).rows
    return [column[0].as_py() for column in rows.columns] if len(rows) else [""]


def _parsed(
    data: bytes, dialect: Dialect, width: int, threads: bool
) -> tuple[pa.Table, list[csv.InvalidRow]]:
    names, odd = [*map(str, range(width))], list[csv.InvalidRow]()

    def set_aside(row: csv.InvalidRow) -> str:
        odd.append(row)
        return "skip"

    block_size = len(data) // (1 + threads) + 1  # a row may straddle two blocks, but not three
    rows = csv.read_csv(
        pa.BufferReader(data),
        csv.ReadOptions(use_threads=threads, block_size=block_size, column_names=names),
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
    # Threads do not know the numbers of the rows that they set aside.
    return _parsed(data, dialect, width, False) if odd and threads else (rows, odd)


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

"""CSV, TSV and whitespace-separated text.

A kernel splits the lines while all are plain rows. The csv module splits the top of the file, and
the rest from where a line may be something else, since those must be judged one by one.
"""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice, takewhile

import numpy as np
import pandas as pd
from charset_normalizer import from_bytes

from ..tables.cells import meaning
from ..tables.table import rows_per_block
from ..tables.wording import counted, row_label
from .blocks import Block, frame_of, gathered
from .layout import BASKETS, Layout, Row, find_layout
from .source import MAX_CELLS, Request
from .splitting import even_cells

MAX_TEXT_BYTES = 25 * MAX_CELLS  # numpy.savetxt spends 25 on a cell
MAX_LINE_CHARACTERS = 32_000_000
BITS, WHITESPACE = "", " "  # as delimiters; with the first, each character is a cell, as in 0110
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "cp1251"]
_PLINK = ["FID", "IID", "PAT", "MAT", "SEX", "PHENOTYPE"]
_EXCEL_DELIMITER = re.compile(r'"?sep=(.)"?[,;\s]*', re.IGNORECASE)


def text_frame(request: Request) -> pd.DataFrame:
    if (size := request.path.stat().st_size) > MAX_TEXT_BYTES:
        raise ValueError(f"{size:,} bytes of text are past the limit of {MAX_TEXT_BYTES:,}")
    pieces, delimiter = text_reader(request), request.delimiter
    top = _sample(filter(str.strip, lines_of(pieces(0))), len)
    if declared := _EXCEL_DELIMITER.fullmatch(top[0] if top else ""):
        delimiter = delimiter or declared[1]
    delimiter = delimiter or _delimiter([line for line in top if not re.match(r"#\s|```", line)])

    def rows() -> Iterator[Row]:
        return islice(split(lines_of(pieces(0)), delimiter), bool(declared), None)

    sample = _sample(rows(), lambda row: 2 * len(row.cells))
    layout = find_layout(sample, request)
    seen = [cell for row in sample[-20:] for cell in row.cells]
    skipped = Counter[str]()

    def blocks() -> Iterator[Block]:
        skipped.clear()
        line, done, is_varied = layout.first_row, 0, 4 * len({*seen}) > len(seen)
        above = takewhile(lambda row: row.line < layout.first_row, rows())
        for block in gathered(_body(above, 0, layout, request, skipped), layout.width):
            done += len(block.lines)
            yield block
        for piece in (rest := pieces(line - 1)):
            if not (plain := _plain_block(piece, delimiter, line, is_varied, layout)):
                below = split(lines_of(chain([piece], rest)), delimiter, line)
                yield from gathered(_body(below, done, layout, request, skipped), layout.width)
                return
            line, done = line + len(plain.lines), done + len(plain.lines)
            is_varied = 4 * len(plain.spellings) > plain.codes.size
            yield plain

    frame = frame_of(blocks, layout.width, request)
    request.notes += [f"skipped {counted(number, what)}" for what, number in skipped.items()]
    frame = frame.set_axis(layout.names, axis=1) if layout.names else frame
    frame.attrs = {"kind": "text", "may_lack_header": not layout.names and request.header is None}
    if (layout.names or [])[:6] == _PLINK:
        frame.attrs = {"kind": "genotypes", "ids": 6}
    return frame


def text_reader(request: Request) -> Callable[[int], Iterator[str]]:
    """Gives the text after so many lines, anew at each call, in pieces of whole lines.

    The lines that the user skips are blank, so that all keep count.
    """
    with request.path.open("rb") as file:
        start = file.read(1 << 20)
    if len(start) == 1 << 20:  # so as not to end within a character
        start = start[: next((n for n in range(len(start), 0, -4) if start[n - 1] < 128), 0)]
    # The library may take UTF-8 with symbols for a code page, so it is not offered that choice.
    is_utf_8 = not start.isascii() and start.decode(errors="ignore").encode() == start
    guess = from_bytes(start, cp_isolation=_ENCODINGS[: 1 if is_utf_8 else None]).best()
    encoding = request.encoding or (guess.encoding if guess else "cp1252")
    if "\0" in start[:8192].decode(encoding, "replace"):
        raise ValueError(
            "the file is in an unknown binary format; save it as CSV, .xlsx or .npy, "
            "or give the --encoding of its text"
        )
    if encoding.startswith("cp") and not request.encoding:
        request.notes.append(f"read the text as {encoding}; if it is garbled, give --encoding")

    def pieces(after: int) -> Iterator[str]:
        with request.path.open(encoding=encoding, errors="backslashreplace") as file:
            for number in range(max(after, request.skip_lines)):
                if not _rest_of_line(file):
                    return
                yield from ["\n"] * (number >= after)
            while piece := file.read(rows_per_block(2)) + _rest_of_line(file):
                # Joined files have marks inside, and DOS ends on ^Z.
                yield piece.replace("\ufeff", "").replace("\x1a", "").removesuffix("\n") + "\n"

    return pieces


def _rest_of_line(file: io.TextIOWrapper) -> str:
    if len(line := file.readline(MAX_LINE_CHARACTERS)) == MAX_LINE_CHARACTERS:
        raise ValueError(f"a line is past the limit of {len(line):,} characters")
    return line


def lines_of(pieces: Iterable[str]) -> Iterator[str]:
    return chain.from_iterable(map(io.StringIO, pieces))


def split(lines: Iterable[str], delimiter: str, first: int = 1, **dialect: str) -> Iterator[Row]:
    """A quoted cell may run over several lines; its row has the number of the first."""
    if delimiter == BITS:
        for number, line in enumerate(map(str.strip, lines), first):
            yield from [Row(number, list(line) if line[0] in "01" else [line])] if line else ()
        return
    if delimiter == WHITESPACE:
        lines = (" ".join(line.split()) for line in lines)
    lines = (line.replace('"', "") if line[:2] == "# " else line for line in lines)
    reader = csv.reader(chain(lines, ["\0"]), delimiter=delimiter, skipinitialspace=True, **dialect)  # type: ignore[arg-type]
    number = first
    try:
        for cells in reader:
            if cells == ["\0"]:  # our own last line, which an open quote would have swallowed
                return
            if first + reader.line_num > number + 1 and cells[-1].endswith("\0"):
                raise csv.Error
            if len(cells) > 1 or "".join(cells).strip():
                yield Row(number, cells)
            number = first + reader.line_num
    except csv.Error:
        raise ValueError(
            f"line {number} opens a quote that never closes, or has too long a cell"
        ) from None


def _sample(items: Iterable, size: Callable) -> list:
    sample, total = [], 0
    for item in islice(items, 1000):
        sample.append(item)
        if (total := total + size(item)) > (200_000 if len(sample) > 20 else 4_000_000):
            break
    return sample


def _delimiter(lines: list[str]) -> str:
    """The one that gives most lines the same length, or turns them into numbers."""
    lines = [line[:2000] for line in lines[-50:]]
    if 2 * sum(bool(re.fullmatch(r"\s*[01]{2,}\s*", line)) for line in lines) > len(lines):
        return BITS

    def score(delimiter: str) -> float:
        spaced = (" ".join(line.split()) if delimiter == WHITESPACE else line for line in lines)
        rows = [next(csv.reader([s], delimiter=delimiter, skipinitialspace=True)) for s in spaced]
        lengths = Counter(min(len(row), 10) for row in rows)  # a long line was cut
        length = max(lengths, key=lambda length: (lengths[length], length), default=1)
        last = next((row for row in rows[::-1] if min(len(row), 10) == length), [])
        are_numbers = sum(isinstance(meaning(cell), str) for cell in last) <= len(last) / 10
        share = lengths[length] / max(1, len(rows))
        if delimiter == WHITESPACE:  # which is also in names and levels
            share = share - 0.3 if are_numbers or share > 0.7 else 0
        return max(share + are_numbers, 0) if length > 1 else 0

    best = max("\t;,| ", key=score)  # the first wins a tie
    joined = [re.fullmatch(r"\s*[01]([^\w\s.,;|])[01](\1[01])*\s*", line) for line in lines]
    if 2 * sum(map(bool, joined)) > len(lines):
        raise ValueError("its cells have an unusual separator; give it with --delimiter")
    return best if score(best) or not any("," in line for line in lines) else ","


def _plain_block(
    text: str, delimiter: str, line: int, is_varied: bool, layout: Layout
) -> Block | None:
    """None if one of the lines may be a comment, a header, a note, empty, or too short or long."""
    if delimiter == BITS or "\0" in text or (delimiter == WHITESPACE and "\t" in text):
        return None
    cells = even_cells(text, delimiter, is_varied)
    if not cells or cells[0].shape[1] < layout.width:
        return None
    codes, spellings = cells

    def blank(some: np.ndarray) -> np.ndarray:
        return (np.fromiter(map(str.strip, spellings[some.ravel()]), object) == "").reshape(
            some.shape
        )

    heading = [*(layout.heading.cells if layout.heading else ()), *[""] * layout.width]
    distinct = pd.unique(codes[:, 0])
    firsts = spellings[distinct]
    headed = codes[np.isin(codes[:, 0], distinct[firsts == heading[0]]), : layout.width]
    if (
        blank(codes[np.isin(codes[:, 0], distinct[blank(distinct)])]).all(axis=1).any()
        or not blank(pd.unique(codes[:, layout.width :].ravel())).all()
        or (delimiter == WHITESPACE and blank(pd.unique(codes[:, : layout.width].ravel())).any())
        or any(cell.lstrip()[:1] in ("#", "`") for cell in firsts)
        or (spellings[headed] == heading[: layout.width]).all(axis=1).any()
        or layout.is_prose(Row(line, spellings[codes[-1]].tolist()))
    ):
        return None
    return Block(np.arange(line, line + len(codes)), codes[:, : layout.width], spellings)


def _body(
    rows: Iterable[Row], number: int, layout: Layout, request: Request, skipped: Counter[str]
) -> Iterator[Row]:
    """The rows of data after `number` others. Text is a closing note only if no row follows."""
    width, held = layout.width, list[Row]()
    heading = layout.heading.cells if layout.heading else None
    for row in rows:
        cells = row.cells
        if row.line < layout.first_line:
            continue
        is_full = len(cells) == width and cells[-1].strip() and cells[0][:1] not in "#`"
        if is_full and not held and cells != heading:  # the usual case, quickly
            number += 1
            yield row
        elif cells == heading:
            skipped["repeated header"] += 1
        elif layout.is_comment(row):
            skipped["comment line"] += 1
        elif not row.extent and not (request.empty_rows and layout.fits(row)):
            skipped["empty row"] += 1
        elif number and row.extent and layout.is_prose(row):
            held.append(row)
        else:
            for each in [*held, row]:
                if not layout.fits(each):
                    found = len(each.cells) if len(each.cells) < width else each.extent
                    advice = "" if number else f"; if it is not data, use --skip-lines {each.line}"
                    raise ValueError(
                        f"{row_label(number, each.line)} has {counted(found, 'cell')} where the "
                        f"table has {width:,}{BASKETS if layout.is_ragged else advice}"
                    )
                number += 1
                yield Row(each.line, (each.cells + [""] * width)[:width])
            held = []
    skipped.update({"closing line": len(held)} if held else {})

"""CSV, TSV and whitespace-separated text.

The csv module splits it, and not pandas, which would fill a row that is too short with gaps.
"""

import csv
import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, compress, count, cycle, groupby, islice
from operator import getitem

import numpy as np
import pandas as pd
from charset_normalizer import from_bytes
from fastnumbers import try_array

from ..tables.cells import meaning
from ..tables.table import rows_per_block
from ..tables.wording import counted, row_label
from .layout import BASKETS, Layout, Row, find_layout
from .source import MAX_CELLS, Request, stacked

MAX_TEXT_BYTES = 25 * MAX_CELLS  # numpy.savetxt spends 25 on a cell
MAX_LINE_CHARACTERS = 32_000_000
BITS, WHITESPACE = "", " "  # as delimiters; with the first, each character is a cell, as in 0110
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "cp1251"]
_PLINK = ["FID", "IID", "PAT", "MAT", "SEX", "PHENOTYPE"]
_EXCEL_DELIMITER = re.compile(r'"?sep=(.)"?[,;\s]*', re.IGNORECASE)


def text_frame(request: Request) -> pd.DataFrame:
    if (size := request.path.stat().st_size) > MAX_TEXT_BYTES:
        raise ValueError(f"{size:,} bytes of text are past the limit of {MAX_TEXT_BYTES:,}")
    lines, delimiter = line_reader(request), request.delimiter
    top = _sample(filter(str.strip, lines()), len)
    if declared := _EXCEL_DELIMITER.fullmatch(top[0] if top else ""):
        delimiter = delimiter or declared[1]
    delimiter = delimiter or _delimiter([line for line in top if not re.match(r"#\s|```", line)])

    def rows() -> Iterator[Row]:
        return islice(split(lines(), delimiter), bool(declared), None)

    layout = find_layout(_sample(rows(), lambda row: 2 * len(row.cells)), request)
    skipped = Counter[str]()
    frame = frame_of(lambda: _body(rows(), layout, request, skipped), layout.width, request)
    request.notes += [f"skipped {counted(number, what)}" for what, number in skipped.items()]
    frame = frame.set_axis(layout.names, axis=1) if layout.names else frame
    frame.attrs = {"kind": "text", "may_lack_header": not layout.names and request.header is None}
    if (layout.names or [])[:6] == _PLINK:
        frame.attrs = {"kind": "genotypes", "ids": 6}
    return frame


def line_reader(request: Request) -> Callable[[], Iterator[str]]:
    """Gives the lines anew at each call. Those to be skipped are blank, so that all keep count."""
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

    def lines() -> Iterator[str]:
        with request.path.open(encoding=encoding, errors="backslashreplace") as file:
            for number, line in enumerate(iter(lambda: file.readline(MAX_LINE_CHARACTERS), ""), 1):
                if len(line) == MAX_LINE_CHARACTERS:
                    raise ValueError(f"line {number} is past the limit of {len(line):,} characters")
                # Joined files have marks inside, and DOS ends on ^Z.
                yield line.strip("\ufeff\x1a") if number > request.skip_lines else "\n"

    return lines


def split(lines: Iterable[str], delimiter: str, **dialect: str) -> Iterator[Row]:
    """A quoted cell may run over several lines; its row has the number of the first."""
    if delimiter == BITS:
        for number, line in enumerate(map(str.strip, lines), 1):
            yield from [Row(number, list(line) if line[0] in "01" else [line])] if line else ()
        return
    if delimiter == WHITESPACE:
        lines = (" ".join(line.split()) for line in lines)
    lines = (line.replace('"', "") if line[:2] == "# " else line for line in lines)
    reader = csv.reader(chain(lines, ["\0"]), delimiter=delimiter, skipinitialspace=True, **dialect)  # type: ignore[arg-type]
    number = 1
    try:
        for cells in reader:
            if cells == ["\0"]:  # our own last line, which an open quote would have swallowed
                return
            if reader.line_num > number and cells[-1].endswith("\0"):
                raise csv.Error
            if len(cells) > 1 or "".join(cells).strip():
                yield Row(number, cells)
            number = reader.line_num + 1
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


def _body(
    rows: Iterable[Row], layout: Layout, request: Request, skipped: Counter[str]
) -> Iterator[Row]:
    """The rows of data. Text is a closing note only if no row comes after it."""
    skipped.clear()
    width, held, number = layout.width, list[Row](), 0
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


def frame_of(
    rows: Callable[[], Iterator[Row]], width: int, request: Request, words: Iterable[int] = ()
) -> pd.DataFrame:
    """Small numbers share one compact array. A second pass keeps other columns as their text.

    Those are the columns of `words`, and any with a word or with what may be an id.
    """
    is_text, lines = np.isin(np.arange(width), [*words]), list[np.ndarray]()

    def numbers() -> Iterator[np.ndarray]:
        done = 0
        for block in _blocks(rows(), width):
            request.check_shape((done := done + len(block), width))
            if not lines:  # such as 007
                is_text[:] |= [bool(re.fullmatch(r"0\d+", cell)) for cell in block[0].cells]
            lines.append(np.array([row.line for row in block], np.min_scalar_type(block[-1].line)))
            found = try_array([*_cells(block, ~is_text)], on_fail=_number, nan=_number)
            values = np.zeros((len(block), width))
            values[:, ~is_text] = found.reshape(len(block), -1)
            largest = np.fmax.reduce(abs(values))
            large = (largest > 255) | ((largest > 1) & (np.floor(values) < values).any(axis=0))
            is_text[:] |= large if large.sum() <= max(8, width / 4) else largest > 2**24
            yield np.where(is_text, 0, values)

    values = stacked(numbers()).reshape(-1, width)
    if not lines:
        raise ValueError("the file holds no rows")
    texts, parts = _text_columns(rows(), is_text), []
    for as_text, run in groupby(range(width), is_text.__getitem__):
        ats = [*run]
        part = {at: next(texts) for at in ats} if as_text else values[:, ats[0] : ats[-1] + 1]
        parts.append(pd.DataFrame(part, copy=False))
    frame = pd.concat(parts, axis=1, ignore_index=True)
    first, last = int(lines[0][0]), int(lines[-1][-1])
    index = range(first, last + 1) if last - first + 1 == len(frame) else np.concatenate(lines)
    frame.index = pd.Index(index, name="line")
    return frame


def _text_columns(rows: Iterator[Row], wanted: np.ndarray) -> Iterator[pd.Categorical]:
    # Each gives a new cell the next number.
    spellings = [defaultdict[str, int](count().__next__) for _ in range(wanted.sum())]
    codes: list[list[np.ndarray]] = [[] for _ in spellings]
    for block in _blocks(rows, len(wanted)):
        found = np.fromiter(map(getitem, cycle(spellings), _cells(block, wanted)), np.int32)
        for at, known in enumerate(spellings):
            codes[at].append(found[at :: len(spellings)].astype(np.min_scalar_type(-len(known))))
    for known in spellings:
        yield pd.Categorical.from_codes(np.concatenate(codes.pop(0)), [*known])


def _blocks(rows: Iterator[Row], width: int) -> Iterator[list[Row]]:
    return iter(lambda: [*islice(rows, rows_per_block(16 * width))], [])


def _cells(block: list[Row], wanted: np.ndarray) -> Iterable[str]:
    cells = chain.from_iterable(row.cells for row in block)
    return cells if wanted.all() else compress(cells, cycle(wanted.tolist()))


def _number(cell: str) -> float:
    """NaN for a gap, and infinity for a word."""
    found = meaning(cell)
    return math.nan if found is None else math.inf if isinstance(found, str) else found

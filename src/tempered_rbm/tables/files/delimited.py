"""CSV, TSV and text that is split by white space. The first lines settle how it is laid out."""

import math
import re
from collections import Counter
from dataclasses import replace
from itertools import islice

import numpy as np

from ..cells import Letters
from ..table import Table
from ..wording import counted
from .body import read_body
from .header import column_names, find_header
from .lines import COMMENT, Row, Sample
from .source import MAX_CELLS, Request
from .splitting import WHITESPACE, Dialect, ragged_rows, split
from .text import pieces

MAX_TEXT_BYTES = 25 * MAX_CELLS  # numpy.savetxt spends 25 on a cell
_TOP_LINES, _TOP_LETTERS, _FEWEST_LINES = 120, 60_000, 12
_JOINED_BITS = re.compile(r"(?m)(^[01]([^\w\s.,]?)[01](\2[01])+\s+){3}\Z")  # 0:1:1 or 011
_EXCEL_DELIMITER = re.compile(r'"?sep=([,;:|\t ])"?[,;\t ]*(\r\n?|\n)', re.IGNORECASE)
_PLINK = ["FID", "IID", "PAT", "MAT", "SEX", "PHENOTYPE"]


def text_table(request: Request, format: str = "text") -> Table:
    if (size := request.path.stat().st_size) > MAX_TEXT_BYTES:
        raise ValueError(f"{size:,} bytes of text are past the limit of {MAX_TEXT_BYTES:,}")
    dialect, sample, header, first = _layout(request, format)
    cells, lines = read_body(request, dialect, sample, header, first)
    names = column_names(header) if header else None
    while names and not names[-1] and not "".join(cells[-1].tally.texts).strip():
        names, cells = names[:-1], cells[:-1]  # an empty margin
    written = [row.cells[: len(cells)] for row in header]
    table = Table(cells, len(lines), format, names, written, lines, dialect.delimiter)
    if len(letters := [c.characters for c in cells if isinstance(c, Letters)]) == len(cells):
        digits = np.stack(letters).T - np.uint8(ord("0"))
        table.matrix = digits if digits.max() <= 9 else None
    if (names or [])[:6] == _PLINK:
        table.format, table.ids = "genotypes", {*range(6)}
    return table


def _layout(request: Request, format: str) -> tuple[Dialect, Sample, list[Row], int]:
    """How the text is split, its first rows, its header, and the line where its data start."""
    skip = _lines_to_skip(request, format)
    top = _top_lines(request, skip)
    if declared := _EXCEL_DELIMITER.match(top):
        request = replace(request, delimiter=request.delimiter or declared[1])
        top, skip = top[declared.end() :], skip + 1
    usual = request.remembered.get("delimiter") or ""  # it comes first, and so wins a tie
    delimiters = request.delimiter or [each for each in usual + "\t;,| " if each in top + "\t"]
    has_blanks = bool(re.search(r'[,;|\t] +"', top))
    dialects = (Dialect(each, blanks_before_quotes=has_blanks) for each in delimiters)
    trials = ((*_score(top, dialect, request), dialect) for dialect in dialects)
    _, width, dialect = max(trials, key=lambda trial: trial[0])
    if width == 1 and not request.delimiter and (bits := _JOINED_BITS.search(top)):
        if bits[2]:
            raise ValueError("its cells have an unusual separator; give it with --delimiter")
        width, dialect = len(bits[1].strip()), Dialect(",", joined_bits=True)
    lines = ragged_rows(top, dialect, request)
    rows = [Row(skip + 1 + at, cells, request.gaps) for at, cells in lines.items()]
    if not any(row.filled and len(row.cells) == width for row in rows):
        raise ValueError("the file holds no rows")
    sample = Sample(rows, width, request)
    rows = [*map(sample.fitted, rows)]
    header, start = find_header(rows, sample, request.as_in_training("header", format))
    if start == len(rows):
        raise ValueError(f"the file {'has a header but' if header else 'holds'} no rows")
    if len(header) > 1:
        request.notes.append(f"lines {header[0].line} to {header[-1].line} are the header")
    elif header:
        request.notes.append(f"line {header[0].line} is the header")
    if titles := [row for row in rows[: start - len(header)] if row.filled or sample.fits(row)]:
        skipped, above = counted(len(titles), "line"), titles[-1]
        request.notes.append(f"skipped {skipped} of text from line {titles[0].line}")
        may_be_a_name = above.line == rows[start].line - 1 and not COMMENT.match(above.cells[0])
        if may_be_a_name and width == 2 != len(above.cells) and not request.delimiter:
            raise ValueError(
                f"line {above.line} could be a title, or name a single column whose cells hold "
                f"{dialect.delimiter!r}; use --skip-lines {above.line}, or else --delimiter tab"
            )
    return dialect, sample, header, rows[start].line


def _lines_to_skip(request: Request, format: str) -> int:
    """The number of lines above the table, as given or as in training.

    A later file may lack the training file's titles, so a line with the run's names is kept.
    """
    if request.skip_lines is None and request.known:
        names = {*re.findall(r"\w+", " ".join(request.known.all_names))}
        titles = islice(pieces(request), request.remembered.get("skip_lines") or 0)
        for at, line in enumerate(titles):
            words = {*re.findall(r"\w+", line)}
            if len(names & words) > 0.75 * len(words):
                return at
    return request.as_in_training("skip_lines", format) or 0


def _top_lines(request: Request, skip: int) -> str:
    """Enough of the first lines to judge the file by. One that ends in quotes is not yet whole."""
    top, letters, quotes, whole = list[str](), 0, 0, 0
    for line in islice(pieces(request, skip=skip), 10 * _TOP_LINES):
        top.append(line)
        letters, quotes = letters + len(line), quotes + line.count('"')
        whole += quotes % 2 == 0
        if quotes % 2 == 0 and whole >= (_FEWEST_LINES if letters > _TOP_LETTERS else _TOP_LINES):
            break
    return "".join(top)


def _score(text: str, dialect: Dialect, request: Request) -> tuple[float, int]:
    """How well the dialect splits the text, and the usual number of cells that it gives.

    It scores by the share of lines of one width, and by turning them into numbers. It scores most
    by turning the first line into the training table's names.
    """

    def first_cells(line: str) -> list[str]:
        return ragged_rows(line[:2000] + "\n", dialect, request)[0]

    found = split(text, dialect, 1)
    lines = [(each.text, each.actual_columns) for each in found.misfits.values()]
    lines += [(cell, 1) for cell in found.rows[0].to_pylist()]
    lines = [(line, width) for line, width in lines if not re.match(r"#\s|```|\s*$", line)]
    widths = Counter(width for _, width in lines)
    if widths[1] <= len(lines) / 2 and dialect.delimiter != WHITESPACE:
        del widths[1]  # the rows may be ragged
    width = max(widths, key=lambda each: (widths[each], each), default=1)
    first = [*map(str.strip, first_cells(text.partition("\n")[0]))]
    finds_names = request.known and len({*first} & {*request.known.all_names}) > len(first) / 2
    if width == 1:  # which is the last resort, unless the first line is one of the names
        return math.inf if finds_names and len(first) == 1 else 0.01, width
    last = Row(0, first_cells([line for line, each in lines if each == width][-1]))
    score, are_numbers = widths[width] / len(lines), len(last.words) <= len(last.meanings) / 10
    if dialect.delimiter == WHITESPACE:  # which also occurs within names and levels
        score = score - 0.3 if are_numbers or score > 0.7 else 0
    is_sure = are_numbers or (dialect.delimiter == "\t" and score == 1)
    return score + is_sure + 2 * bool(finds_names), width

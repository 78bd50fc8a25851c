"""CSV, TSV and text that is split by white space."""

import math
import re
from collections import Counter
from dataclasses import replace

import numpy as np

from ..table import Table
from ..wording import counted
from .body import Body
from .header import find_header
from .lines import Row, Sample
from .source import MAX_CELLS, Request
from .splitting import WHITESPACE, Dialect, Split, cells_of, pieces, split, split_all

MAX_TEXT_BYTES = 25 * MAX_CELLS  # numpy.savetxt spends 25 on a cell
PIECE_LETTERS = 1 << 20  # and more for a wide table, since each piece costs time for each column
_TOP_LINES, _TOP_LETTERS, _FEWEST_LINES = 120, 60_000, 12
_PLINK = ["FID", "IID", "PAT", "MAT", "SEX", "PHENOTYPE"]
_EXCEL_DELIMITER = re.compile(r'"?sep=(.)"?[,;\s]*', re.IGNORECASE)


def text_table(request: Request, format: str = "text") -> Table:
    """The table in a file of text. Its first lines settle the delimiter and the header."""
    if (size := request.path.stat().st_size) > MAX_TEXT_BYTES:
        raise ValueError(f"{size:,} bytes of text are past the limit of {MAX_TEXT_BYTES:,}")
    skip = _lines_to_skip(request, format)
    lines = _top_lines(request, skip)
    if lines and (declared := _EXCEL_DELIMITER.fullmatch(lines[0])):
        request = replace(request, delimiter=request.delimiter or declared[1])
        skip, lines = skip + 1, lines[1:]
    are_bit_strings = not request.delimiter and _are_bit_strings(lines)

    def prepared(text: str) -> str:
        return text.replace("0", "0 ").replace("1", "1 ") if are_bit_strings else text

    dialect, width, rows = _top_rows(prepared("".join(lines)), skip + 1, request)
    request.check_shape((1, width))
    sample = Sample(rows, width, request.known)
    header, start = find_header(rows, sample, request.as_in_training("header", format))
    if start == len(rows):
        raise ValueError("the file has a header but no rows")
    if width == 2 and start and not header and rows[start - 1].line == rows[start].line - 1:
        _ask_about_one_column(rows[start - 1], dialect, request)
    if len(header) > 1:
        request.notes.append(f"lines {header[0].line} to {header[-1].line} are the header")
    elif header:
        request.notes.append(f"line {header[0].line} is the header")
    if titles := [row for row in rows[:start] if row.line not in {each.line for each in header}]:
        lines_skipped = counted(len(titles), "line")
        request.notes.append(f"skipped {lines_skipped} of text from line {titles[0].line}")

    body, first = Body(dialect, sample, header, request), rows[start].line
    size = int(PIECE_LETTERS * np.clip(width / 100, 1, 32))
    texts = map(prepared, pieces(request.path, request.encoding, size, first - 1))
    for piece in split_all(texts, dialect, width, first):
        body.add(piece)
    table = body.table(format)
    if (table.names or [])[:6] == _PLINK:
        table.format, table.ids = "genotypes", {*range(6)}
    return table


def _lines_to_skip(request: Request, format: str) -> int:
    """The number of lines above the table, as given or as in training.

    A later file may lack the training file's titles, so a line with the run's names is kept.
    """
    remembered = request.remembered.get("skip_lines")
    if request.skip_lines is None and remembered and request.known:
        names = {*re.findall(r"\w+", " ".join(request.known.all_names))}
        for at, line in enumerate(_top_lines(request, 0)[:remembered]):
            words = {*re.findall(r"\w+", line)}
            if len(names & words) > 0.75 * len(words):
                return at
    return request.as_in_training("skip_lines", format) or 0


def _top_lines(request: Request, skip: int) -> list[str]:
    """Enough of the first lines to judge the file by. They end outside quotes if they can."""
    lines, letters, quotes = list[str](), 0, 0
    for line in pieces(request.path, request.encoding, 0, skip):
        lines.append(line)
        letters += len(line)
        quotes += line.count('"')
        is_enough = len(lines) >= (_FEWEST_LINES if letters > _TOP_LETTERS else _TOP_LINES)
        if is_enough and (quotes % 2 == 0 or len(lines) > 10 * _TOP_LINES):
            break
    return lines


def _are_bit_strings(lines: list[str]) -> bool:
    """Whether each line is a row of bits with nothing between them, as in 0110."""
    rows = [line.strip() for line in lines if line.strip() and line[0] != "#"]
    return len({*map(len, rows)}) == 1 and all(re.fullmatch("[01]{2,}", row) for row in rows)


def _top_rows(text: str, line: int, request: Request) -> tuple[Dialect, int, list[Row]]:
    """How the text is split, the number of cells in most lines, and its lines as rows."""
    usual = request.remembered.get("delimiter") or ""  # it comes first, and so wins a tie
    has_blanks = re.search(r'[,;|\t] +"', text[:9999])
    delimiters = request.delimiter or [each for each in usual + "\t;,| " if each in text + "\t"]
    # Parsing costs time for each column, so a line that is too wide is refused before that.
    last = text.rstrip().rpartition("\n")[2]
    widths = (len(last.split(None if each == WHITESPACE else each)) for each in delimiters)
    request.check_shape((1, min((each for each in widths if each > 1), default=1)))
    names = {*request.known.all_names} if request.known else set()
    dialects = [Dialect(each, blanks_before_quotes=bool(has_blanks)) for each in delimiters]
    trials = (_tried(text, each, names) for each in dialects)
    _, dialect, found = max(trials, key=lambda trial: trial[0])
    found, width = found.from_line(line), found.rows.num_columns
    cells = zip(*(column.to_pylist() for column in found.rows.columns), strict=True)
    rows = [Row(int(at), [*row], request.gaps) for at, row in zip(found.lines, cells, strict=True)]
    rows += [Row(each.line, cells_of(each, dialect)) for each in found.misfits if each.text.strip()]
    if not any(row.filled and not re.match(r"#\s", row.cells[0]) for row in rows):
        raise ValueError("the file holds no rows")
    if width == 1 and re.search(r"^[01]([^\w\s.,])[01](\1[01])+\s*\Z", text, re.MULTILINE):
        raise ValueError("its cells have an unusual separator; give it with --delimiter")
    return dialect, width, sorted(rows, key=lambda row: row.line)


def _tried(text: str, dialect: Dialect, names: set[str]) -> tuple[float, Dialect, Split]:
    """The score of a dialect, the dialect, and the text as it splits it.

    It scores by the share of lines of one width, and by turning them into numbers. It scores most
    by turning the first line into the training table's `names`.
    """
    first = cells_of_line(text.partition("\n")[0], dialect)
    finds_names = len(names.intersection(map(str.strip, first))) > len(first) / 2
    found = split(text, dialect, 1)
    lines = [(each.text, each.width) for each in found.misfits]
    lines += [(cell, 1) for cell in found.rows[0].to_pylist()]
    widths = Counter(width for cells, width in lines if not re.match(r"#\s|```|\s*$", cells))
    total = widths.total()
    if widths[1] <= total / 2 and dialect.delimiter != WHITESPACE:
        del widths[1]  # the rows may be ragged
    width = max(widths, key=lambda each: (widths[each], each), default=1)
    if width == 1:  # which is the last resort, unless the first line is one of the names
        return (math.inf if finds_names and len(first) == 1 else 0.01), dialect, found
    found, score = split(text, dialect, width), widths[width] / total
    last = Row(0, found.cells(-1) if len(found.rows) else ["no row"])
    are_numbers = len(last.words) <= len(last.meanings) / 10
    if dialect.delimiter == WHITESPACE:  # which also occurs within names and levels
        score = score - 0.3 if are_numbers or score > 0.7 else 0
    if are_numbers or (dialect.delimiter == "\t" and score == 1):
        score += 1
    if finds_names:
        score += 2
    return score, dialect, found


def cells_of_line(line: str, dialect: Dialect) -> list[str]:
    """The cells of one line, however many they are."""
    found = split(line + "\n", dialect, 1)
    return cells_of(found.misfits[0], dialect) if found.misfits else found.rows[0].to_pylist()


def _ask_about_one_column(above: Row, dialect: Dialect, request: Request) -> None:
    """Ask whether a lone cell above rows such as 1,5 or Ann Lee is a title or a column's name."""
    if len(above.cells) == 1 and not (above.is_comment or request.delimiter):
        raise ValueError(
            f"line {above.line} could be a title, or name a single column whose cells hold "
            f"{dialect.delimiter!r}; use --skip-lines {above.line}, or else --delimiter tab"
        )

"""CSV, TSV and text that is split by white space."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..cells import Cells, Letters, Text
from ..spelling import level_key
from ..table import Table
from ..wording import counted
from .layout import Row, Sample, column_names, find_header
from .source import MAX_CELLS, Request
from .splitting import WHITESPACE, Dialect, Misfit, Split, cells_of, pieces, split, split_all

MAX_TEXT_BYTES = 25 * MAX_CELLS  # numpy.savetxt spends 25 on a cell
PIECE_LETTERS = 1 << 22  # and more for a wide table, since each piece costs time for each column
_TOP_LINES, _TOP_LETTERS, _FEWEST_LINES = 120, 60_000, 12
_BYTE = pa.binary(1)
_PLINK = ["FID", "IID", "PAT", "MAT", "SEX", "PHENOTYPE"]
_EXCEL_DELIMITER = re.compile(r'"?sep=(.)"?[,;\s]*', re.IGNORECASE)
_BASKETS = (
    "; if each line lists the items of a basket, make a column of each item first, as with "
    "pandas.Series(lines).str.get_dummies(',')"
)


def text_table(request: Request, format: str = "text") -> Table:
    if (size := request.path.stat().st_size) > MAX_TEXT_BYTES:
        raise ValueError(f"{size:,} bytes of text are past the limit of {MAX_TEXT_BYTES:,}")
    skip = _lines_to_skip(request, format)
    lines = _top_lines(request, skip)
    if lines and (declared := _EXCEL_DELIMITER.fullmatch(lines[0])):
        request = replace(request, delimiter=request.delimiter or declared[1])
        skip, lines = skip + 1, lines[1:]
    prepared: Callable[[str], str] = str
    if not request.delimiter and _are_bit_strings(lines):
        prepared = _spaced_bits
    dialect, width, rows = _top_rows(prepared("".join(lines)), skip + 1, request)
    request.check_shape((1, width))
    sample = Sample(rows, width, request.known)
    header, start = find_header(rows, sample, request.as_in_training("header", format))
    if start == len(rows):
        raise ValueError("the file has a header but no rows" + _BASKETS * sample.is_ragged)
    if width == 2 and start and not header and rows[start - 1].line == rows[start].line - 1:
        _ask_about_one_column(rows[start - 1], dialect, request)
    if header:
        request.notes.append(f"line {header[0].line} is the header")
    if titles := [row for row in rows[:start] if row.line not in {each.line for each in header}]:
        lines_skipped = counted(len(titles), "line")
        request.notes.append(f"skipped {lines_skipped} of text from line {titles[0].line}")

    body, first = _Body(dialect, sample, header, request), rows[start].line
    size = min(max(PIECE_LETTERS, 4096 * width), 8 * PIECE_LETTERS)
    texts = map(prepared, pieces(request.path, request.encoding, size, first - 1))
    for piece in split_all(texts, dialect, width, first):
        body.add(piece)
    table = body.table(format)
    if (table.names or [])[:6] == _PLINK:
        table.format, table.ids = "genotypes", {*range(6)}
    return table


def _lines_to_skip(request: Request, format: str) -> int:
    """A later file may lack the training file's titles, and must not lose its header for that."""
    remembered, names = request.remembered.get("skip_lines"), request.known and request.known.names
    if request.skip_lines is None and remembered and names:
        for at, line in enumerate(_top_lines(request, 0)[:remembered]):
            if {*map(level_key, re.split(r'[,;\t|"]', line))} >= {*map(level_key, names)}:
                return at
    return request.as_in_training("skip_lines", format) or 0


def _top_lines(request: Request, skip: int) -> list[str]:
    lines, letters = list[str](), 0
    for line in pieces(request.path, request.encoding, 0, skip):
        lines, letters = [*lines, line], letters + len(line)
        is_enough = len(lines) >= (_FEWEST_LINES if letters > _TOP_LETTERS else _TOP_LINES)
        if is_enough and (len(lines) > 10 * _TOP_LINES or "".join(lines).count('"') % 2 == 0):
            break
    return lines


def _are_bit_strings(lines: list[str]) -> bool:
    """Whether each line is a row of bits with nothing between them, as in 0110."""
    rows = [line.strip() for line in lines if line.strip() and line[0] != "#"]
    return len({*map(len, rows)}) == 1 and all(re.fullmatch("[01]{2,}", row) for row in rows)


def _spaced_bits(text: str) -> str:
    return text.replace("0", "0 ").replace("1", "1 ")


def _top_rows(text: str, line: int, request: Request) -> tuple[Dialect, int, list[Row]]:
    """How the text is split, the number of cells in most lines, and its lines as rows."""
    usual = request.remembered.get("delimiter") or ""
    ways = [_split_top(text, line, each, request) for each in request.delimiter or usual + "\t;,| "]
    _, dialect, width, rows = max(ways, key=lambda way: way[0])  # the first wins a tie
    if not any(row.filled and not re.match(r"#\s", row.cells[0]) for row in rows):
        raise ValueError("the file holds no rows")
    if width == 1 and re.search(r"^[01]([^\w\s.,])[01](\1[01])+\s*\Z", text, re.MULTILINE):
        raise ValueError("its cells have an unusual separator; give it with --delimiter")
    return dialect, width, rows


def _split_top(
    text: str, line: int, delimiter: str, request: Request
) -> tuple[float, Dialect, int, list[Row]]:
    """A delimiter scores by the share of lines of one length, and by turning them into numbers."""
    dialect = Dialect(delimiter, blanks_before_quotes=bool(re.search(r'[,;|\t] +"', text[:9999])))
    if delimiter not in text and delimiter != "\t" and not request.delimiter:
        return -1, dialect, 1, []
    found = split(text, dialect, 1, line)
    plain = [each.width for each in found.misfits if not re.match(r"#\s|```", each.text)]
    plain += [1 for cell in found.rows[0].to_pylist() if cell.strip()[:1] not in ("", "#", "`")]
    widths = Counter(plain or [1])
    total = widths.total()
    if 2 * widths[1] <= total and delimiter != WHITESPACE:  # its rows may be ragged
        del widths[1]
    width = max(widths, key=lambda each: (widths[each], each))
    found = split(text, dialect, width, line) if width > 1 else found
    cells = zip(*(column.to_pylist() for column in found.rows.columns), strict=True)
    rows = [Row(int(at), [*row], request.gaps) for at, row in zip(found.lines, cells, strict=True)]
    are_numbers = bool(rows) and len(rows[-1].holding(str)) <= len(rows[-1].meanings) / 10
    others = [Row(each.line, cells_of(each, dialect)) for each in found.misfits]
    rows = sorted([*rows, *(row for row in others if row.filled)], key=lambda row: row.line)
    share = widths[width] / total
    if delimiter == WHITESPACE:  # which is also within names and levels
        share = share - 0.3 if are_numbers or share > 0.7 else 0
    return share + are_numbers if width > 1 else 0.001, dialect, width, rows


def _ask_about_one_column(above: Row, dialect: Dialect, request: Request) -> None:
    """A single name above cells such as 1,5 or Ann Lee."""
    if len(above.cells) == 1 and not (above.is_comment or request.delimiter):
        raise ValueError(
            f"line {above.line} could be a title, or name a single column whose cells hold "
            f"{dialect.delimiter!r}; use --skip-lines {above.line}, or else --delimiter tab"
        )


class _Body:
    """Gathers the rows below the header, piece by piece."""

    def __init__(
        self, dialect: Dialect, sample: Sample, header: list[Row], request: Request
    ) -> None:
        self.dialect, self.sample, self.header, self.request = dialect, sample, header, request
        self.chunks: list[list[pa.Array]] = [[] for _ in range(sample.width)]
        self.lines, self.rows, self.skipped = list[np.ndarray](), 0, Counter[str]()
        self.notes = list[Misfit]()  # which close the table, unless a row follows them
        self.last: Split | None = None  # held back, since notes may end it

    def add(self, piece: Split) -> None:
        self._keep_last()
        self.last = piece = self._without_comments(self._with_misfits(piece))
        self.rows += len(piece.lines)
        self.request.check_shape((max(1, self.rows), self.sample.width))

    def table(self, format: str) -> Table:
        assert self.last
        closing = [each.line for each in self.notes]
        for at in range(len(self.last.lines) - 1, max(0, len(self.last.lines) - 20), -1):
            if self.sample.is_note(row := _row(self.last, at)):
                closing.append(row.line)
            elif row.filled:
                break
        self.last = _only(self.last, ~np.isin(self.last.lines, closing))
        self._keep_last()
        lines = np.concatenate(self.lines)
        if not len(lines):
            raise ValueError("the file has a header but no rows")
        if self.notes and self.notes[0].line < lines[-1]:
            raise self._wrong_width(self.notes[0], lines)
        self.skipped["closing line"] = len(closing)
        self.request.notes += [f"skipped {counted(n, k)}" for k, n in self.skipped.items() if n]
        cells, header = [*map(_cells, self.chunks)], [row.cells for row in self.header]
        names = column_names(self.header) if header else None
        while names and not names[-1] and not "".join(cells[-1].tally.texts).strip():
            names, cells, header = names[:-1], cells[:-1], [line[:-1] for line in header]  # margin
        return Table(cells, len(lines), format, names, header, lines, self.dialect.delimiter)

    def _with_misfits(self, piece: Split) -> Split:
        """The piece with those of its odd lines that only lack a margin, or have one too many."""
        mended = list[Row]()
        for misfit in piece.misfits:
            row = Row(misfit.line, cells_of(misfit, self.dialect))
            if row.filled and self.sample.fits(row) and not self.sample.is_note(row):
                mended.append(row.fitted(self.sample.width))
            elif re.match(r"\s*(#(?!\w*\d)|```)", misfit.text):
                self.skipped["comment line"] += 1
            elif self.sample.is_note(row):
                self.notes.append(misfit)
            elif row.filled:
                raise self._wrong_width(misfit, np.concatenate([*self.lines, piece.lines]))
        if not mended:
            return piece
        columns = [*map(list, zip(*(row.cells for row in mended), strict=True))]
        rows = pa.concat_tables([piece.rows, pa.table(columns, piece.rows.column_names)])
        order = np.argsort(lines := np.append(piece.lines, [row.line for row in mended]))
        return piece._replace(rows=rows.take(order), lines=lines[order])

    def _without_comments(self, piece: Split) -> Split:
        """The piece without comments that have a row's width, and without repeats of the header."""
        is_row, firsts = np.ones(len(piece.lines), bool), piece.rows[0]
        for at in pc.indices_nonzero(pc.starts_with(firsts, "#")).to_pylist():
            if re.match(r"#(\s|$)", firsts[at].as_py()) and self.sample.is_note(_row(piece, at)):
                is_row[at] = False
                self.skipped["comment line"] += 1
        if self.header and self.sample.width > 1:
            repeats = is_row.copy()
            for column, name in zip(piece.rows.columns, self.header[0].cells, strict=True):
                if not (repeats := repeats & pc.equal(column, name).to_numpy()).any():
                    break
            if repeats.any() and self.sample.votes(self.header[0])[0]:
                is_row &= ~repeats
                self.skipped["repeated header"] += int(repeats.sum())
        return _only(piece, is_row)

    def _keep_last(self) -> None:
        if self.last:
            self.lines.append(self.last.lines)
            for chunks, column in zip(self.chunks, self.last.rows.columns, strict=True):
                chunks += _compact(column)

    def _wrong_width(self, misfit: Misfit, lines: np.ndarray) -> ValueError:
        row = 1 + int(np.searchsorted(lines, misfit.line))
        advice = f"; if it is not data, use --skip-lines {misfit.line}" * (row == 1)
        return ValueError(
            f"row {row}{f' (line {misfit.line})' * (row != misfit.line)} has "
            f"{counted(misfit.width, 'cell')} where the table has {self.sample.width:,}"
            + (_BASKETS if self.sample.is_ragged else advice)
        )


def _row(piece: Split, at: int) -> Row:
    return Row(int(piece.lines[at]), [column[at].as_py() for column in piece.rows.columns])


def _only(piece: Split, keep: np.ndarray) -> Split:
    if keep.all():
        return piece
    return piece._replace(rows=piece.rows.filter(keep), lines=piece.lines[keep])


def _compact(column: pa.ChunkedArray) -> Iterator[pa.Array]:
    """Cells of one byte each need no offsets, which would take four more."""
    for chunk in filter(len, column.chunks):
        if chunk.nbytes <= 5 * len(chunk) + 4:
            with suppress(pa.ArrowInvalid):
                chunk = chunk.cast(_BYTE)
        yield chunk


def _cells(chunks: list[pa.Array]) -> Cells:
    if all(chunk.type == _BYTE for chunk in chunks):
        views = (np.frombuffer(c.buffers()[1], np.uint8, len(c), c.offset) for c in chunks)
        letters = np.concatenate([*views])
        chunks.clear()
        return Letters(letters)
    return Text(pa.chunked_array([c.cast(pa.string()) if c.type == _BYTE else c for c in chunks]))

"""Gathers the rows of a text below its header. Only what cannot be a row is left out."""

import re
from collections import Counter
from typing import TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..cells import Cells, Letters, Text
from ..table import Table
from ..wording import counted
from .header import column_names
from .lines import Row, Sample
from .source import Request
from .splitting import Dialect, Misfit, Split, cells_of

Chunk: TypeAlias = pa.Array | np.ndarray  # a column of one piece


class Body:
    def __init__(
        self, dialect: Dialect, sample: Sample, header: list[Row], request: Request
    ) -> None:
        self.dialect, self.sample, self.header, self.request = dialect, sample, header, request
        self.chunks = list[list[Chunk]]()  # by piece, and then by column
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
        first = int(self.rows == len(self.last.lines))  # the table's first row is no closing note
        for at in reversed(range(first, len(self.last.lines))[-20:]):
            if self.sample.is_note(row := _row(self.last, at)):
                closing.append(row.line)
            elif row.filled:
                break
        self.last = self.last.only(~np.isin(self.last.lines, closing))
        self._keep_last()
        lines = np.concatenate(self.lines)
        if not len(lines):
            raise ValueError("the file has a header but no rows")
        if self.notes and self.notes[0].line < lines[-1]:
            raise self._wrong_width(self.notes[0], lines)
        self.skipped["closing line"] = len(closing)
        self.request.notes += [f"skipped {counted(n, k)}" for k, n in self.skipped.items() if n]
        cells = [*map(_cells, zip(*self.chunks, strict=True))]
        header = [row.cells for row in self.header]
        names = column_names(self.header) if header else None
        while names and not names[-1] and not "".join(cells[-1].tally.texts).strip():
            names, cells, header = names[:-1], cells[:-1], [line[:-1] for line in header]  # margin
        table = Table(cells, len(lines), format, names, header, lines, self.dialect.delimiter)
        if len(letters := [c.characters for c in cells if isinstance(c, Letters)]) == len(cells):
            digits = np.stack(letters).T - np.uint8(ord("0"))
            table.matrix = digits if digits.max() <= 9 else None
        return table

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
            if repeats.any() and self.sample.votes(self.header[0]).foreign:
                is_row &= ~repeats
                self.skipped["repeated header"] += int(repeats.sum())
        return piece.only(is_row)

    def _keep_last(self) -> None:
        if self.last:
            self.lines.append(self.last.lines)
            self.chunks += [_compact(self.last.rows)] if len(self.last.lines) else []

    def _wrong_width(self, misfit: Misfit, lines: np.ndarray) -> ValueError:
        row = 1 + int(np.searchsorted(lines, misfit.line))
        return ValueError(
            f"row {row}{f' (line {misfit.line})' * (row != misfit.line)} has "
            f"{counted(misfit.width, 'cell')} where the table has {self.sample.width:,}"
            + f"; if it is not data, use --skip-lines {misfit.line}"
            * (row == 1)
        )


def _row(piece: Split, at: int) -> Row:
    return Row(int(piece.lines[at]), piece.cells(at))


def _compact(rows: pa.Table) -> list[Chunk]:
    """The columns. One whose cells are a byte each needs no offsets, which would take four more."""
    one_apart = pa.py_buffer(np.arange(len(rows) + 1, dtype=np.int32))
    chunks = rows.combine_chunks().to_batches()[0].columns
    for at, chunk in enumerate(chunks):
        _, offsets, letters = chunk.buffers()
        if offsets[: one_apart.size].equals(one_apart):
            chunks[at] = np.frombuffer(letters, np.uint8, len(rows))
    return chunks


def _cells(chunks: tuple[Chunk, ...]) -> Cells:
    if all(isinstance(chunk, np.ndarray) for chunk in chunks):
        return Letters(np.concatenate(chunks))
    arrays = (
        pa.array(c.view("S1")).cast(pa.string()) if isinstance(c, np.ndarray) else c for c in chunks
    )
    return Text(pa.chunked_array(arrays))

"""Gathers the rows of a text below its header. Only what cannot be a row is left out."""

from collections import Counter

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..cells import Cells, Letters, Text
from ..wording import counted
from .lines import COMMENT, Row, Sample
from .source import Request
from .splitting import Dialect, Split, ragged_rows, split, split_all
from .text import PIECE_LETTERS, pieces


def read_body(
    request: Request, dialect: Dialect, sample: Sample, header: list[Row], first: int
) -> tuple[list[Cells], np.ndarray]:
    """The columns of the text from line `first` on, and the line where each row starts."""
    # A wide table is cut into larger pieces, since each costs time for each column.
    texts = pieces(request, int(PIECE_LETTERS * np.clip(sample.width / 100, 1, 32)), first - 1)
    parts = (_fitted(p, dialect, sample) for p in split_all(texts, dialect, sample.width, first))
    chunks, starts, count, skipped, notes = [], [], 0, Counter[str](), list[Row]()
    following = next(parts, None)
    while following:
        (rows, lines, misfits, _), following = following, next(parts, None)
        if kinds := _other_lines(rows, lines, sample, header, is_last=not following):
            skipped.update(kinds.values())
            is_row = ~np.isin(np.arange(len(lines)), [*kinds])
            rows, lines = rows.filter(is_row), lines[is_row]
        for line, misfit in misfits.items():
            if COMMENT.match(misfit.text):
                skipped["comment line"] += 1
            elif misfit.text.strip(dialect.delimiter + ' \t"'):
                notes.append(Row(line, ragged_rows(misfit.text + "\n", dialect, request)[0]))
            if notes and not sample.is_note(notes[-1]):
                break
        for note in notes:  # which must close the table
            if not sample.is_note(note) or (lines > note.line).any():
                raise _wrong_width(note, count + 1 + int((lines < note.line).sum()), sample.width)
        if len(lines):
            request.check_shape((count := count + len(lines), sample.width))
            chunks.append(_compact(rows))
            starts.append(lines)
    if not count:
        raise ValueError("the file has a header but no rows")
    skipped["closing line"] += len(notes)
    request.notes += [f"skipped {counted(times, kind)}" for kind, times in skipped.items() if times]
    return [*map(_joined, zip(*chunks, strict=True))], np.concatenate(starts)


def _fitted(piece: Split, dialect: Dialect, sample: Sample) -> Split:
    """The piece, whose rows now include the lines that differ from them only by an empty margin.

    If the last column has gaps, a line that is too long may have a stray delimiter within a cell.
    """
    texts = {}
    last = piece.rows[sample.extent - 1] if piece.misfits else None
    is_ambiguous = last is not None and pc.min(pc.binary_length(last)).as_py() == 0
    for line, misfit in [*piece.misfits.items()]:
        surplus = misfit.actual_columns - sample.width
        text, *margin = misfit.text.rsplit(dialect.delimiter, max(surplus, 0))
        is_margin = not "".join(margin).strip() and not (margin and is_ambiguous)
        if misfit.actual_columns >= sample.extent and is_margin:
            texts[line] = text + dialect.delimiter * -surplus + "\n"
            del piece.misfits[line]
    if not texts:
        return piece
    more = split("".join(texts.values()), dialect, sample.width).rows
    order = np.argsort(lines := np.append(piece.lines, [*texts]))
    return piece._replace(rows=pa.concat_tables([piece.rows, more]).take(order), lines=lines[order])


def _other_lines(
    rows: pa.Table, lines: np.ndarray, sample: Sample, header: list[Row], is_last: bool
) -> dict[int, str]:
    """What each line is that has a row's number of cells but is no row, by its index."""

    def row(at: int) -> Row:
        return Row(int(lines[at]), [column[at].as_py() for column in rows.columns])

    marked = pc.indices_nonzero(pc.starts_with(rows[0], "#")).to_pylist()
    comments = (at for at in marked if rows[0][at].as_py().split()[0] == "#")
    kinds = {at: "comment line" for at in comments if sample.is_note(row(at))}
    repeats = np.full(len(lines), bool(header) and sample.width > 1)
    for at, name in enumerate(header[0].cells if header else ()):
        if not (repeats := repeats & pc.equal(rows[at], name).to_numpy()).any():
            break
    if repeats.any() and sample.votes(header[0])["foreign"]:
        kinds |= dict.fromkeys(np.flatnonzero(repeats).tolist(), "repeated header")
    for at in reversed(range(len(lines))[-20:] if is_last else []):
        is_spacer = not (last := row(at)).filled and "closing line" in kinds.values()
        if is_spacer or sample.is_note(last):
            kinds[at] = "closing line"
        elif last.filled:
            break
    return kinds


def _wrong_width(misfit: Row, row: int, width: int) -> ValueError:
    place = f"row {row}" + (f" (line {misfit.line})" if row != misfit.line else "")
    advice = f"; if it is not data, use --skip-lines {misfit.line}" if row == 1 else ""
    cells = counted(len(misfit.cells), "cell")
    return ValueError(f"{place} has {cells} where the table has {width:,}{advice}")


def _compact(rows: pa.Table) -> list[pa.Array | np.ndarray]:
    """The columns. One whose cells are a byte each needs no offsets, which would take four more."""
    one_apart = pa.py_buffer(np.arange(len(rows) + 1, dtype=np.int32))
    chunks = rows.combine_chunks().to_batches()[0].columns
    for at, chunk in enumerate(chunks):
        _, offsets, letters = chunk.buffers()
        if offsets[: one_apart.size].equals(one_apart):
            chunks[at] = np.frombuffer(letters, np.uint8, len(rows))
    return chunks


def _joined(chunks: tuple[pa.Array | np.ndarray, ...]) -> Cells:
    if all(isinstance(chunk, np.ndarray) for chunk in chunks):
        return Letters(np.concatenate(chunks))
    arrays = (pa.array(c.view("S1"), "string") if isinstance(c, np.ndarray) else c for c in chunks)
    return Text(pa.chunked_array(arrays))

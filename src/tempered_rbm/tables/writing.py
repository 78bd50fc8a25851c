"""Results as CSV or FASTA. A cell that is not a gap goes out as it came in."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import IO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..columns import Column, Columns, Notation
from ..spreadsheets import as_text
from .cells import Tally, Typed, text_of
from .coding import Coded
from .decoding import Filling, drawn_picks, fillings, has_levels, with_changes
from .files.alignments import INSERTION
from .numerals import written
from .table import row_blocks

_NEEDS_QUOTES = re.compile('[",\r\n]')


def write_csv(stream: IO[bytes], header: Iterable[Sequence[str]], columns: Sequence[Tally]) -> None:
    """Write the header's lines and then the columns, so that no text is taken for a formula."""
    _write_lines(stream, ([*map(_field, line)] for line in header))
    fields = [np.array([*map(_field, column.texts)], object) for column in columns]
    for rows in row_blocks(len(columns[0].codes), len(columns)):
        pairs = zip(fields, columns, strict=True)
        cells = (texts.take(column.codes[rows]).tolist() for texts, column in pairs)
        _write_lines(stream, zip(*cells, strict=True))


def write_numbers(
    stream: IO[bytes], header: Iterable[Sequence[str]], ids: Sequence[Tally], numbers: np.ndarray
) -> None:
    """Write a matrix beside any ids. Arrow formats numbers many times faster than Python does."""
    _write_lines(stream, ([*map(_field, line)] for line in header))
    cells = pa.array(numbers.ravel()).cast(pa.string())
    starts = np.arange(0, numbers.size + 1, numbers.shape[1], dtype=np.int32)
    rows = pc.binary_join(pa.ListArray.from_arrays(starts, cells), ",")
    fields = (map(_field, column.by_row(column.texts, object)) for column in ids)
    _write_lines(stream, zip(*fields, rows.to_pylist(), strict=True))


def with_ids(
    coded: Coded, results: Mapping[str, np.ndarray], rows: slice = slice(None)
) -> tuple[list[list[str]], list[Tally]]:
    """The header and the columns of a CSV that has the table's ids and then these `results`."""
    table = coded.table
    # The corner of a transposed table names its rows, which are no longer the examples.
    names = [table.name(at) if table.names and not table.transposed else "id" for at in coded.ids]
    columns = [table.cells[at].tally.of_rows(rows) for at in coded.ids]
    return [[*names, *results]], [*columns, *map(_of_numbers, results.values())]


def sampled_columns(
    columns: Columns, units: np.ndarray, seed: int, held: Mapping[int, float]
) -> list[Tally]:
    """The texts of each column in these sampled rows of units."""
    found = []
    for place, picks in enumerate(drawn_picks(columns, units, seed, held)):
        column = columns.modelled[place]
        notation = column.notation._replace(decimal=".")
        found.append(_as_texts(column, picks, notation, exactly=place in held))
    return found


def write_filled(stream: IO[bytes], coded: Coded, units: np.ndarray, probabilities: bool) -> None:
    """Write the filled table as CSV, as it lay in its file, and then the columns that it lacked."""
    table = coded.table
    changes = [*fillings(coded, units, probabilities)]
    header = table.header
    if not header and any(each.at is None or each.probabilities is not None for each in changes):
        header = [[str(at + 1) for at in range(table.width)]]  # since the new columns have names
    headings = [[line[at] for line in header] for at in range(table.width)]

    def changed(filling: Filling) -> list[tuple[list[str], Tally]]:
        at, blanks = filling.at, [""] * (len(header) - 1)
        name = coded.columns.labels[filling.place] if at is None else table.name(at) or str(at + 1)
        if filling.probabilities is not None:
            pairs = zip(filling.column.levels, filling.probabilities.T.astype("f4"), strict=True)
            return [([f"{name}={level}", *blanks], _of_numbers(each)) for level, each in pairs]
        return [([name, *blanks] if at is None else headings[at], _filled(coded, filling))]

    before = zip(headings, (cells.tally for cells in table.cells), strict=True)
    after = with_changes(before, ((each.at, changed(each)) for each in changes))
    if table.transposed:
        lines = ([*heading, *column.by_row(column.texts, object)] for heading, column in after)
        _write_lines(stream, ([*map(_field, line)] for line in lines))
    else:
        header_lines = zip(*(heading for heading, _ in after), strict=True)
        write_csv(stream, header_lines, [column for _, column in after])


def write_fasta(stream: IO[bytes], names: Iterable[str], sequences: Iterable[str]) -> None:
    for name, sequence in zip(names, sequences, strict=True):
        stream.write(f">{name}\n{sequence}\n".encode())


def sequences_of(columns: Sequence[Tally]) -> Iterator[str]:
    """Each row's letters joined into a sequence."""
    letters = (column.by_row(column.texts).tolist() for column in columns)
    return map("".join, zip(*letters, strict=True))


def write_filled_fasta(stream: IO[bytes], coded: Coded, units: np.ndarray) -> None:
    """Write the alignment with its unknown letters filled, keeping its insertions and case."""
    table, sequences = coded.table, [*map(list, coded.table.sequences or ())]
    for filling in fillings(coded, units, probabilities=False):
        assert filling.at is not None
        for row, pick in zip(np.flatnonzero(filling.gaps), filling.picks, strict=True):
            letters, place = sequences[row], filling.at - 1
            if len(letters) != table.width - 1:  # it has insertions, which are no positions
                place = [at for at, each in enumerate(letters) if not INSERTION.match(each)][place]
            level = str(filling.column.levels[pick])
            letters[place] = level.lower() if letters[place].islower() else level
    ids = table.cells[0].tally
    write_fasta(stream, ids.by_row(ids.texts, object), map("".join, sequences))


def _filled(coded: Coded, filling: Filling) -> Tally:
    """The column with its gaps filled. New numbers are written as those beside them are."""
    column, at, gaps = filling.column, filling.at, filling.gaps
    if at is None:
        return _as_texts(column, filling.picks, column.notation)
    numbers = None if has_levels(column) or gaps.all() else coded.parsed.numbers(at)
    new = _as_texts(column, filling.picks, numbers.notation if numbers else column.notation)
    old = coded.table.cells[at].tally
    codes = old.codes.astype(np.int64)
    codes[gaps] = len(old.texts) + new.codes.astype(np.int64)
    return Tally(old.texts + new.texts, codes)


def _of_numbers(numbers: np.ndarray) -> Tally:
    """Each number as the shortest text that reads back as the same number."""
    return Typed(numbers).tally


def _as_texts(
    column: Column, picks: np.ndarray, notation: Notation, exactly: bool = False
) -> Tally:
    """The picks as cells. Numbers are rounded to the column's decimals unless wanted `exactly`."""
    if has_levels(column):
        return Tally([*map(text_of, column.levels)], picks)
    if not column.bins and not notation.unit and notation.decimal != ",":
        return _of_numbers(picks)
    distinct, codes = np.unique(picks, return_inverse=True)
    decimals = column.bins.decimals if column.bins else 6
    texts = [written(value, None if exactly else decimals, notation) for value in distinct.tolist()]
    return Tally(texts, codes)


def _field(text: str) -> str:
    text = as_text(text)
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def _write_lines(stream: IO[bytes], rows: Iterable[Sequence[str]]) -> None:
    lines = ((",".join(row) or '""') + "\n" for row in rows)  # a blank line would be no row
    stream.write("".join(lines).encode("utf-8", "backslashreplace"))

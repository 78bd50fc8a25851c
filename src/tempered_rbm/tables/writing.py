"""Results as CSV or FASTA. A cell that is not a gap goes out as it came in."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import IO

import numpy as np

from ..columns import Column, Columns, Notation
from ..spreadsheets import as_text
from .cells import Tally, Typed, text_of
from .coding import Coded
from .decoding import drawn_picks, fillings, has_levels
from .files.alignments import INSERTION
from .numerals import written
from .table import row_blocks

_NEEDS_QUOTES = re.compile('[",\r\n]')


def write_csv(stream: IO[bytes], header: Iterable[Sequence[str]], columns: Sequence[Tally]) -> None:
    """No text can be taken for a formula."""
    _write_lines(stream, ([*map(_field, line)] for line in header))
    fields = [np.array([*map(_field, column.texts)], object) for column in columns]
    for rows in row_blocks(len(columns[0].codes), len(columns)):
        cells = (
            texts.take(c.codes[rows]).tolist() for texts, c in zip(fields, columns, strict=True)
        )
        _write_lines(stream, zip(*cells, strict=True))


def of_numbers(numbers: np.ndarray) -> Tally:
    """Each number is as short as gives it back."""
    return Typed(numbers).tally


def with_ids(
    coded: Coded, results: Mapping[str, np.ndarray], rows: slice = slice(None)
) -> tuple[list[list[str]], list[Tally]]:
    """The header and the columns of a result for each row, which follows the table's ids."""
    table = coded.table
    # The corner of a transposed table names its rows, which are no longer the examples.
    names = [table.name(at) if table.names and not table.transposed else "id" for at in coded.ids]
    columns = [table.cells[at].tally.of_rows(rows) for at in coded.ids]
    return [[*names, *results]], [*columns, *map(of_numbers, results.values())]


def sampled_columns(
    columns: Columns, units: np.ndarray, seed: int, held: Mapping[int, float]
) -> list[Tally]:
    found = []
    for place, picks in enumerate(drawn_picks(columns, units, seed, held)):
        column = columns.modelled[place]
        notation = column.notation._replace(decimal=".")
        found.append(_as_texts(column, picks, notation, exactly=place in held))
    return found


def write_filled(stream: IO[bytes], coded: Coded, units: np.ndarray, probabilities: bool) -> None:
    """The table as CSV, as it lay in its file, and then the model's columns that it lacked."""
    table = coded.table
    parts = _filled_columns(coded, units, probabilities)
    names = [[line[at] for line in table.header] for at in range(table.width)]
    names += [[] for _ in parts[table.width :]]
    has_new_names = any(name is not None for part in parts for name, _ in part)
    height = len(table.header) or int(has_new_names)
    headings = [
        [*own, *[str(at + 1)] * (height - len(own))]
        if name is None
        else [name, *[""] * (height - 1)]
        for at, (own, part) in enumerate(zip(names, parts, strict=True))
        for name, _ in part
    ]
    columns = [column for part in parts for _, column in part]
    if table.transposed:
        pairs = zip(headings, columns, strict=True)
        lines = ([*heading, *column.by_row(column.texts, object)] for heading, column in pairs)
        _write_lines(stream, ([*map(_field, line)] for line in lines))
    else:
        write_csv(stream, zip(*headings, strict=True), columns)


def write_fasta(stream: IO[bytes], names: Iterable[str], sequences: Iterable[str]) -> None:
    for name, sequence in zip(names, sequences, strict=True):
        stream.write(f">{name}\n{sequence}\n".encode())


def sequences_of(columns: Sequence[Tally]) -> Iterator[str]:
    return map(
        "".join, zip(*(column.by_row(column.texts).tolist() for column in columns), strict=True)
    )


def write_filled_fasta(stream: IO[bytes], coded: Coded, units: np.ndarray) -> None:
    """The alignment with its unknown letters filled, and with its insertions and its case."""
    table, sequences = coded.table, [*map(list, coded.table.sequences or ())]
    for filling in fillings(coded, units, probabilities=False):
        assert filling.at is not None
        for row, pick in zip(np.flatnonzero(filling.gaps), filling.picks, strict=True):
            letters, place = sequences[row], filling.at - 1
            if len(letters) != table.width - 1:
                place = [at for at, each in enumerate(letters) if not INSERTION.match(each)][place]
            level = str(filling.column.levels[pick])
            letters[place] = level.lower() if letters[place].islower() else level
    ids = table.cells[0].tally
    write_fasta(stream, ids.by_row(ids.texts, object), map("".join, sequences))


def _filled_columns(
    coded: Coded, units: np.ndarray, probabilities: bool
) -> list[list[tuple[str | None, Tally]]]:
    """What stands for each column of the table. A new column has a name."""
    table = coded.table
    parts: list[list[tuple[str | None, Tally]]] = [[(None, cells.tally)] for cells in table.cells]
    for place, column, at, gaps, picks, chances in fillings(coded, units, probabilities):
        numbers = (
            None if at is None or has_levels(column) or gaps.all() else coded.cells.numbers(at)
        )
        new = _as_texts(column, picks, numbers.notation if numbers else column.notation)
        name = coded.columns.labels[place] if at is None else table.name(at) or str(at + 1)
        part: list[tuple[str | None, Tally]]
        if chances is not None:
            pairs = zip(column.levels, chances.T.astype(np.float32), strict=True)
            part = [(f"{name}={level}", of_numbers(each)) for level, each in pairs]
        elif at is None:
            part = [(name, new)]
        else:
            old = table.cells[at].tally
            codes = old.codes.astype(np.int64)
            codes[gaps] = len(old.texts) + new.codes.astype(np.int64)
            part = [(None, Tally(old.texts + new.texts, codes))]
        if at is None:
            parts.append(part)
        else:
            parts[at] = part
    return parts


def _as_texts(
    column: Column, picks: np.ndarray, notation: Notation, exactly: bool = False
) -> Tally:
    if has_levels(column):
        return Tally([*map(text_of, column.levels)], picks)
    if not column.bins and not any(notation[:2]) and notation.decimal != ",":
        return of_numbers(picks)
    distinct, codes = np.unique(picks, return_inverse=True)
    decimals = None if exactly else column.bins.decimals if column.bins else 6
    return Tally([written(value, decimals, notation) for value in distinct.tolist()], codes)


def _field(text: str) -> str:
    text = as_text(text)
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def _write_lines(stream: IO[bytes], rows: Iterable[Sequence[str]]) -> None:
    lines = ((",".join(row) or '""') + "\n" for row in rows)  # a blank line would be no row
    stream.write("".join(lines).encode("utf-8", "backslashreplace"))

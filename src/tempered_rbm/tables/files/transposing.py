"""A table that has one example in each column, turned so that it has one in each row."""

import re
from dataclasses import replace

import numpy as np
import pyarrow as pa

from ..cells import Cells, Text
from ..numerals import number
from ..spelling import is_gap, level_key, spelling
from ..table import Table
from ..wording import counted

_MOST_ANNOTATIONS, _ROWS_JUDGED, _FEW_LEVELS = 30, 500, 100
_ANNOTATION = re.compile(r"chr(om)?|pos(ition)?|start|end|length|\(?c\)?m", re.IGNORECASE)


def transposed(table: Table) -> Table:
    """The table turned: its first columns become the header, and its header the ids."""
    if len(table.row_shape) > 1:
        raise ValueError("--transpose needs a matrix, not a stack of images")
    table.notes.append("transposed the table, so rows and columns are counted after that")
    if table.matrix is not None and not table.names:
        return Table.of_matrix(table.matrix.T, notes=table.notes, transposed=True)
    skip = _annotations(table)
    if skip > 1:
        table.notes.append(f"left out {counted(skip - 1, 'column')} of annotation after the names")
    top = np.array(table.header, object).reshape(-1, table.width)
    body = [cells.tally.by_row(cells.tally.texts, object) for cells in table.cells]
    grid = np.vstack([top, np.column_stack(body)])
    columns: list[Cells] = [Text(pa.chunked_array([row[skip:]], pa.string())) for row in grid]
    header = grid[:, :skip].T.tolist()
    unique = [line for line in header if len({*line}) == len(line)]
    names = [*map(spelling, (unique or header)[0])] if header else None
    turned = Table(columns, table.width - skip, table.format, names, header, notes=table.notes)
    return replace(turned, ids={*range(len(top))}, transposed=True)


def _annotations(table: Table) -> int:
    """The number of columns at the left that hold names or annotation, and no example.

    They reach to the last column that is unlike those at the right, which surely are examples.
    """

    def known(at: int) -> list[str]:
        tally = table.cells[at].tally
        cells = (tally.texts[code] for code in tally.codes[:_ROWS_JUDGED])
        return [level_key(cell) for cell in cells if not is_gap(cell)]

    def shares(cells: list[str]) -> np.ndarray:
        """The share of these cells that are words, and the share that are fractions."""
        values = [*map(number, cells)]
        return np.mean([(value is None, bool(value and value % 1)) for value in values], axis=0)

    last = range(table.width - max(1, min(table.width // 4, 10)), table.width)
    usual = [cell for at in last for cell in known(at)] or ["0"]
    levels, usual_shares = {*usual, "0", "1"}, shares(usual)
    has_levels = len(levels) <= min(_FEW_LEVELS, 2 + len(usual) / 4)
    count = 0
    for at in range(min(last.start, _MOST_ANNOTATIONS)):
        if not (cells := known(at)):
            continue
        is_foreign = has_levels and 2 * sum(cell not in levels for cell in cells) > len(cells)
        are_names = at == 0 and len({*cells}) == len(cells) and shares(cells)[0] > 0.5
        is_other_kind = (abs(shares(cells) - usual_shares) > 0.7).any()
        if is_foreign or are_names or is_other_kind or _ANNOTATION.fullmatch(table.name(at)):
            count = at + 1
    return count

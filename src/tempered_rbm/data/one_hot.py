"""Finds categorical columns that were coded as bits: neighbours of which exactly one is on."""

import numpy as np

from .. import visible
from .dataset import Dataset

_ROUNDING = 1e-7  # the error allowed in a sum of means
_CONVINCING_ROWS = 15  # so many rows outside a group's commonest level rule out chance


def with_one_hot_groups(data: Dataset) -> tuple[int, ...]:
    """Return the data's widths, with each run of one-hot bits joined into one column.

    A bit that is never on joins a group only if it lies between two of the group's other bits.
    Nothing is joined unless at least one group has enough rows to rule out chance.
    """
    bits = ~visible.in_group(data.widths)
    edges = np.append(0, np.where(bits, data.means, 2).cumsum())
    is_first, free, convincing = np.zeros(data.units, bool), 0, False
    is_first[visible.firsts(data.widths)] = True
    for first in np.flatnonzero(bits & (data.means > 0) & (data.means < 1)).tolist():
        stop = int(np.searchsorted(edges, edges[first] + 1 - _ROUNDING))
        adds_up = stop <= data.units and edges[stop] < edges[first] + 1 + _ROUNDING
        if first >= free and adds_up and data.is_one_hot(range(first, stop)):
            is_first[first + 1 : stop], free = False, stop
            convincing |= (1 - data.means[first:stop].max()) * data.rows >= _CONVINCING_ROWS
    widths = np.diff(np.flatnonzero(is_first), append=data.units)
    return tuple(widths.tolist()) if convincing else data.widths


def groups(widths: tuple[int, ...]) -> list[range]:
    """Return the range of units of each categorical column."""
    columns = zip(visible.firsts(widths).tolist(), widths, strict=True)
    return [range(first, first + width) for first, width in columns if width > 1]

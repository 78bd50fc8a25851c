"""Finds categorical columns that were coded as bits: neighbours of which exactly one is on."""

import numpy as np

from .. import visible
from .dataset import Dataset

_ROUNDING = 1e-7  # of a sum of means
_TELLING_ROWS = 15  # off a group's commonest level, which chance would hardly leave whole


def with_one_hot_groups(data: Dataset) -> tuple[int, ...]:
    """The data's widths, with such bits joined. A bit that is never on joins only from within."""
    bits = ~visible.in_group(data.widths)
    edges = np.append(0, np.where(bits, data.means, 2).cumsum())
    is_first, free, telling = np.zeros(data.units, bool), 0, False
    is_first[visible.firsts(data.widths)] = True
    for first in np.flatnonzero(bits & (data.means > 0) & (data.means < 1)).tolist():
        stop = int(np.searchsorted(edges, edges[first] + 1 - _ROUNDING))
        adds_up = stop <= data.units and edges[stop] < edges[first] + 1 + _ROUNDING
        if first >= free and adds_up and data.is_one_hot(range(first, stop)):
            is_first[first + 1 : stop], free = False, stop
            telling |= (1 - data.means[first:stop].max()) * data.rows >= _TELLING_ROWS
    widths = np.diff(np.flatnonzero(is_first), append=data.units)
    return tuple(widths.tolist()) if telling else data.widths


def groups(widths: tuple[int, ...]) -> list[range]:
    """The units of each categorical column."""
    columns = zip(visible.firsts(widths).tolist(), widths, strict=True)
    return [range(first, first + width) for first, width in columns if width > 1]

"""Rows with weights, which are one observation each, and with counts, which stand for many."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import checks

_MOST_COPIED, _MOST_COUNTED = 2**25, 2**20  # limits on cells and on rows after repeating by counts


def weighted(
    array: Any, weights: ArrayLike | None, counts: ArrayLike | None
) -> tuple[Any, NDArray[np.float64] | None]:
    """Return the rows, repeated by their counts, and their weights from 0 to 1, or None if equal.

    Where the repeats would not fit in memory there are fewer, and weights make up the difference.
    """
    if weights is None and counts is None:
        return array, None
    rows = array.shape[0]
    values = np.ones(rows) if weights is None else checks.row_weights(weights, rows)
    repeats = np.ones(rows)
    if counts is not None:
        wanted = checks.row_weights(counts, rows, "counts")
        if len(wrong := np.flatnonzero(wanted != wanted.round())):
            raise ValueError(
                f"counts[{wrong[0]}] is {wanted[wrong[0]]}; a count is a whole number, so give "
                "these as weights"
            )
        room = max(min(_MOST_COUNTED, _MOST_COPIED / array.shape[1]), rows)
        repeats = np.ceil(wanted * min(1, room / math.fsum(wanted)))
        values = values * (wanted / np.maximum(repeats, 1))
    taken = np.arange(rows).repeat(np.where(values > 0, repeats, 0).astype(np.int64))
    if not len(taken):
        raise ValueError("every row has a weight or a count of 0, which leaves no row")
    if not np.array_equal(taken, np.arange(rows)):
        array, values = array[taken], values[taken]
    return array, None if values.min() == values.max() else values / values.max()

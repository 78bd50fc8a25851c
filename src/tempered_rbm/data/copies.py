"""Tells copies of a row, which are one observation, from rows that are equal by chance."""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from ..clusters import FEWEST_ROWS, fit_clusters, rows_to_fit

Rows = NDArray[np.intp]

_BY_CHANCE = 0.02  # a repeated row is a copy if it is expected less often than this
_ROWS_A_LEVEL = 2  # fewer distinct rows for each level of the widest column make a lookup table


def groups_of_copies(
    hashes: NDArray[np.uint64], take: Callable[[Rows], NDArray[np.float32]], widths: tuple[int, ...]
) -> Rows | None:
    """Return for each row the first row that it is a copy of, or None if there are no copies.

    Equal rows are copies if a mixture fitted to the distinct rows would seldom produce that row.
    A row that makes up a tenth of the table is never a copy. A lookup table, in which one column
    determines the row, has no copies either, since its frequencies are all there is to learn.
    `take` returns the rows with the given numbers.
    """
    _, firsts, kinds, counts = np.unique(hashes, True, True, True)
    repeated = np.flatnonzero((counts > 1) & (counts * FEWEST_ROWS < len(hashes)))
    if not len(repeated) or len(counts) < max(FEWEST_ROWS, _ROWS_A_LEVEL * max(widths)):
        return None
    size = rows_to_fit(len(counts), sum(widths))
    # The distinct rows are in the order of their hashes, so the first are a random choice.
    mixture = fit_clusters(take(np.sort(firsts[:size])), widths)
    is_copied = np.zeros(len(counts), bool)
    for some in np.split(repeated, range(size, len(repeated), size)):
        scores = mixture.log_likelihoods(take(firsts[some]))
        is_copied[some] = scores < math.log(_BY_CHANCE / len(counts))
    if not is_copied.any():
        return None
    return np.where(is_copied[kinds], firsts[kinds], np.arange(len(hashes)))

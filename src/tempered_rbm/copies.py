"""Tells copies of a row, which must not lie on both sides of a split, from repeats by chance."""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Rows = NDArray[np.intp]

_FEW_KINDS, _SOME_KINDS = 20, 64  # of distinct rows
_UNLIKELY = 15.0  # nats below one expected repeat, under independent units
_COMMON, _RARE = 0.05, 0.01  # shares of the table
_PROBES, _NEIGHBOURS, _CELLS = 200, 5, 2**22
_DENSER = 0.65  # the chance that a repeated row has nearer neighbours than a single one


def groups_of_copies(
    hashes: NDArray[np.uint64],
    take: Callable[[Rows], NDArray[np.float32]],
    scores: Callable[[NDArray[np.float32]], NDArray[np.float64]],
) -> Rows | None:
    """For each row the first that it is a copy of, or itself. None if there are hardly any copies.

    `take` gives some of the rows, and `scores` their log-likelihoods under independent units.
    """
    rows = len(hashes)
    _, firsts, kinds, counts = np.unique(hashes, True, True, True)
    repeated, single = (counts > 1) & (counts < _COMMON * rows), counts == 1
    if len(counts) < _FEW_KINDS or (counts[repeated] - 1).sum() < _RARE * rows:
        return None
    probes = take(_some(firsts[repeated], _PROBES))
    are_likely = np.median(scores(probes)) > -math.log(rows) - _UNLIKELY
    if np.bincount(counts)[2:].max() > len(counts) / 2:  # chance would scatter the counts
        by_chance = are_likely and len(counts) <= _SOME_KINDS
    elif are_likely or single.sum() < _RARE * rows:  # or new rows would be repeats too
        by_chance = True
    else:  # chance repeats the rows in the densest places
        others = take(_some(firsts, _CELLS // probes.shape[1]))
        near, far = (
            _reach(each, others) for each in (probes, take(_some(firsts[single], _PROBES)))
        )
        by_chance = (np.sign(far - near[:, None]).mean() + 1) / 2 > _DENSER
    return None if by_chance else np.where(repeated[kinds], firsts[kinds], np.arange(rows))


def _some(rows: Rows, count: int) -> Rows:
    """They are in the order of their hashes, so the first are a random choice."""
    return np.sort(rows[: max(count, _FEW_KINDS)])


def _reach(probes: NDArray[np.float32], others: NDArray[np.float32]) -> NDArray[np.float32]:
    """The summed distances to the nearest other rows. They are whole numbers, and so exact."""
    probes, others = np.nan_to_num(probes).round(), np.nan_to_num(others).round()
    distances = probes.sum(axis=1)[:, None] + others.sum(axis=1) - 2 * probes @ others.T
    distances[distances == 0] = probes.shape[1]
    return np.partition(distances, _NEIGHBOURS, axis=1)[:, :_NEIGHBOURS].sum(axis=1)

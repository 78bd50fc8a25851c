"""Weights for the sequences of an alignment, so that a crowd of near copies counts as one."""

import math

import numpy as np

from ..kernels.compiler import entry

IDENTITY_PERCENT = 80


def identity_weights(letters: np.ndarray) -> np.ndarray:
    """Each sequence's weight: 1/n if n sequences, itself included, agree with it at 80%."""
    distinct, which, copies = np.unique(letters, axis=0, return_inverse=True, return_counts=True)
    least = math.ceil(IDENTITY_PERCENT * letters.shape[1] / 100)  # positions that must agree
    near = copies.copy()
    for row in range(len(distinct)):  # in Python, so that Ctrl-C is heard
        _add_neighbours(distinct, row, copies, least, near)
    return 1 / near[which.ravel()]


@entry
def _add_neighbours(
    rows: np.ndarray, row: int, copies: np.ndarray, least: int, near: np.ndarray
) -> None:
    """Add to the counts in `near` for each earlier row that agrees with this `row`."""
    for other in range(row):
        same = 0
        for at in range(rows.shape[1]):
            same += rows[row, at] == rows[other, at]
        if same >= least:
            near[row] += copies[other]
            near[other] += copies[row]

"""Weights for the sequences of an alignment, so that a crowd of near copies counts as one."""

from typing import Any

import numpy as np

from ..kernels.compiler import entry
from .table import Table

IDENTITY_PERCENT = 80


def identity_weights(table: Table, columns: list[int], rows: Any) -> np.ndarray:
    """1 / the number of sequences, itself included, that agree with it at 80% of the positions."""
    letters = np.column_stack([table.tally(at).codes[rows].astype(np.uint8) for at in columns])
    distinct, which, copies = np.unique(letters, axis=0, return_inverse=True, return_counts=True)
    least, near = -(-IDENTITY_PERCENT * len(columns) // 100), copies.copy()
    for row in range(len(distinct)):  # in Python, so that Ctrl-C is heard
        _add_neighbours(distinct, row, copies, least, near)
    weights = 1 / near[which.ravel()]
    worth = f"they count as {weights.sum():,.1f}"
    table.notes.append(f"weighted the sequences at {IDENTITY_PERCENT}% identity: {worth}")
    return weights


@entry
def _add_neighbours(
    rows: np.ndarray, row: int, copies: np.ndarray, least: int, near: np.ndarray
) -> None:
    for other in range(row):
        same = 0
        for at in range(rows.shape[1]):
            same += rows[row, at] == rows[other, at]
        if same >= least:
            near[row] += copies[other]
            near[other] += copies[row]

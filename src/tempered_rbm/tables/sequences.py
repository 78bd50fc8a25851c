"""What is particular to an alignment: its alphabet, and the weights of its sequences."""

import math
from collections import Counter

import numpy as np

from ..kernels.compiler import entry
from .table import Table

IDENTITY_PERCENT = 80
PROTEIN = "ACDEFGHIKLMNPQRSTVWY"
_NUCLEIC = set("ACGTUNRYKMSWBDHVX-?")  # with IUPAC's codes for an ambiguous base


def alphabet(table: Table) -> str:
    """The letters of proteins, DNA or RNA, whichever the alignment holds."""
    counts = Counter[str]()
    for cells in table.cells[len(table.ids) :]:
        counts.update(dict(zip(cells.tally.texts, cells.tally.counts.tolist(), strict=True)))
    residues = sum(count for letter, count in counts.items() if letter.isalpha() and letter != "X")
    is_nucleic = counts.keys() <= _NUCLEIC
    if sum(counts[letter] for letter in "ACGTUN") < (0.7 if is_nucleic else 0.95) * residues:
        return PROTEIN
    return "ACGU" if counts["U"] > counts["T"] else "ACGT"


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

"""The paper's own numbers, from `quotations.yaml`."""

from pathlib import Path

import numpy as np
import yaml

QUOTED = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text("utf-8"))


def quoted_swaps(table: str) -> np.ndarray:
    """The paper's `table1` or `table2` as a symmetric matrix."""
    rows = QUOTED[table]
    upper = np.zeros((len(rows) + 1, len(rows) + 1))
    for cold, counts in enumerate(rows):
        upper[cold, cold + 1 : cold + 1 + len(counts)] = counts
    return upper + upper.T


def mismatch(ours: np.ndarray, table: str) -> float:
    """The sum of our counts' distances from the paper's, as a share of the paper's total."""
    quoted = quoted_swaps(table)
    return float(np.abs(ours - quoted).sum() / quoted.sum())

"""The paper's own numbers, from `quotations.yaml`, and how far ours are from them."""

import math
from pathlib import Path

import numpy as np
import pandas as pd
import yaml

from workflow.results.summaries import Results, require
from workflow.studies.paper import TOY
from workflow.studies.paper.swap_statistics import accepted_matrix

QUOTED = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text("utf-8"))


def quoted_swaps(table: str) -> np.ndarray:
    """The paper's `table1` or `table2` as a symmetric matrix."""
    rows = QUOTED[table]
    upper = np.zeros((len(rows) + 1, len(rows) + 1))
    for cold, counts in enumerate(rows):
        upper[cold, cold + 1 : cold + 1 + len(counts)] = counts
    return upper + upper.T


def mismatch(counts: np.ndarray, reference: np.ndarray) -> float:
    """The sum of the absolute differences of two sets of counts, over the reference's total."""
    return float(np.abs(counts - reference).sum() / reference.sum())


def swap_mismatch(swaps: pd.DataFrame, table: str) -> float:
    """The mismatch of some runs' mean swap counts with the paper's `table1` or `table2`."""
    if swaps.empty:
        return math.nan
    return mismatch(accepted_matrix(swaps, QUOTED["sweeps"]), quoted_swaps(table))


def beside_the_paper(results: Results, label: str, table: str) -> pd.DataFrame:
    """A row a pair, with chains counted from 1 as in the paper."""
    swaps = require(results.swaps_of(results.chosen(TOY, TOY, label)))
    ours = accepted_matrix(swaps, QUOTED["sweeps"])
    cold, hot = np.triu_indices(len(ours), 1)
    return pd.DataFrame(
        {
            "cold_chain": cold + 1,
            "hot_chain": hot + 1,
            "accepted": ours[cold, hot].round().astype(int),
            "quoted_from_paper": quoted_swaps(table)[cold, hot].astype(int),
        }
    )

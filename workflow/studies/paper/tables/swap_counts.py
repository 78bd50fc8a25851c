"""Accepted swaps of each pair of chains, ours beside the paper's."""

import numpy as np
import pandas as pd

from workflow.results.summaries import Results, require
from workflow.studies.paper import TOY
from workflow.studies.paper.quotations import QUOTED, quoted_swaps
from workflow.studies.paper.swap_statistics import accepted_matrix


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

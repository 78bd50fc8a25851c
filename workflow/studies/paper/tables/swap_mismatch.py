"""How far our swap counts are from the paper's Tables 1 and 2, in either order of the chains."""

import numpy as np
import pandas as pd

from workflow.present.tabulation import Tabulation
from workflow.results.summaries import Results, require
from workflow.studies.paper import TOY
from workflow.studies.paper.criteria import NOT_REPLICATED, REPLICATED
from workflow.studies.paper.quotations import QUOTED, mismatch, quoted_swaps
from workflow.studies.paper.swap_statistics import accepted_matrix

HEADINGS = {
    "mismatch": "Mismatch",
    "reversed_mismatch": "With our chains in reverse order",
    "between_seeds": "Largest between two of our seeds",
}


def tabulate(results: Results) -> Tabulation:
    records = []
    for table, label in ((1, "PT10"), (2, "PTEE10")):
        swaps = require(results.swaps_of(results.chosen(TOY, TOY, label)))
        seeds = [accepted_matrix(own, QUOTED["sweeps"]) for _, own in swaps.groupby("seed")]
        ours, quoted = np.mean(seeds, axis=0), quoted_swaps(f"table{table}")
        distance, noise = mismatch(ours, quoted), max(mismatch(a, b) for a in seeds for b in seeds)
        records.append(
            {
                "table": f"Table {table} ({label})",
                "mismatch": distance,
                "reversed_mismatch": mismatch(np.flip(ours), quoted),
                "between_seeds": noise,
                "verdict": REPLICATED if distance <= noise else NOT_REPLICATED,
            }
        )
    rows = pd.DataFrame(records)
    shares = {heading: rows[column].map("{:.0%}".format) for column, heading in HEADINGS.items()}
    cells = pd.DataFrame({"The paper's": rows["table"], **shares, "Verdict": rows["verdict"]})
    return Tabulation(rows, [cells])

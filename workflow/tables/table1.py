"""Table 1: accepted swaps of each pair under PT."""

import pandas as pd

from workflow.report.quotations import QUOTED
from workflow.report.results import Results
from workflow.tables.swap_counts import beside_the_paper
from workflow.tables.table import Table


def tabulate(results: Results) -> Table:
    pairs = beside_the_paper(results, "PT10", "table1")
    seen = pairs[(pairs["accepted"] > 0) | (pairs["quoted_from_paper"] > 0)]

    def with_share(count: int) -> str:
        return f"{count:,} ({count / QUOTED['sweeps']:.0%})"

    cells = pd.DataFrame(
        {
            "Chains": seen["cold_chain"].astype(str) + "–" + seen["hot_chain"].astype(str),
            "Ours": seen["accepted"].map(with_share),
            "Quoted from the paper": seen["quoted_from_paper"].map(with_share),
        }
    )
    return Table(pairs, [cells, "No other pair swaps."])

"""Table 1: accepted swaps of each pair under PT."""

import pandas as pd

from workflow.present.tabulation import Tabulation
from workflow.results.summaries import Results
from workflow.studies.paper.quotations import QUOTED, beside_the_paper


def tabulate(results: Results) -> Tabulation:
    pairs = beside_the_paper(results, "PT10", "table1")
    pairs["share"] = pairs["accepted"] / QUOTED["sweeps"]
    pairs["quoted_share"] = pairs["quoted_from_paper"] / QUOTED["sweeps"]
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
    return Tabulation(pairs, [cells, "No other pair swaps."])

"""How often each sampler learns a clustered set."""

import pandas as pd

from workflow.present.tabulation import Tabulation, number
from workflow.results.summaries import Results
from workflow.studies.clusters import recovery


def tabulate(results: Results) -> Tabulation:
    rows = recovery.training(recovery.few(results))
    cells = {
        "Sampler": rows["variant"],
        "Sets": rows["sets"].map(str),
        "Sound": rows["sound"].map("{:.0%}".format),
        "Sound on held-out rows": rows["sound_held_out"].map("{:.0%}".format),
        "Median shortfall": [number(shortfall, ".2f") for shortfall in rows["median_shortfall"]],
        "Worst shortfall": [number(shortfall, ",.2f") for shortfall in rows["worst_shortfall"]],
        "Worse than independent units": rows["worse_than_independent"].map(str),
    }
    return Tabulation(rows, [pd.DataFrame(cells)])

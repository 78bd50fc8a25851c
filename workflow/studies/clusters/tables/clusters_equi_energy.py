"""What equi-energy moves add to `auto`, set by set."""

from dataclasses import asdict

import pandas as pd

from workflow.present.tabulation import Tabulation, number
from workflow.results.summaries import Results
from workflow.studies.clusters import recovery

WORDS = {1: "better", 0: "unclear", -1: "worse"}


def tabulate(results: Results) -> Tabulation:
    models = recovery.models(results)
    plain, moved = recovery.pairs(models)
    rows, cells = [], []
    for measure, effect in recovery.equi_energy_effects(models).items():
        both = plain[measure].notna() & moved[measure].notna()  # round trips need a ladder
        without, with_moves = plain[measure][both].mean(), moved[measure][both].mean()
        digits = ",.0f" if measure == "round_trips" else ".3f"
        change = WORDS[recovery.direction(measure, effect)]
        means = {"measure": measure, "without": without, "with": with_moves}
        rows.append(means | asdict(effect) | {"change": change})
        cells.append(
            {
                "Measure": recovery.MEASURES[measure][0],
                "Without": number(without, digits),
                "With": number(with_moves, digits),
                "Difference": str(effect),
                "Change": change,
            }
        )
    return Tabulation(pd.DataFrame(rows), [pd.DataFrame(cells)])

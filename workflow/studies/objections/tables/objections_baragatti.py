"""The move of Baragatti et al., and the paper's, against PT on four small sets."""

import pandas as pd

from workflow.present.effects import paired_difference
from workflow.present.tabulation import Tabulation, number
from workflow.results.summaries import Results

SCORES = {"log_likelihood": "At the end", "mean_log_likelihood": "Averaged over training"}


def tabulate(results: Results) -> Tabulation:
    runs, rows, cells = results.of_experiment("baragatti"), [], []
    for (dataset, variant), own in runs.groupby(["dataset", "variant"]):
        if variant == "PT":
            continue
        pt = runs[(runs["dataset"] == dataset) & (runs["variant"] == "PT")]
        trips = {"round_trips": own["round_trips"].mean(), "pt_trips": pt["round_trips"].mean()}
        row, cell = {"dataset": dataset, "sampler": variant}, {"Data": dataset, "Sampler": variant}
        for column, title in SCORES.items():
            gain = paired_difference(own, pt, column)
            row |= {f"{column}_gain_{key}": value for key, value in vars(gain).items()}
            cell[title] = str(gain)
        rows.append(row | trips)
        cells.append(cell | {"Round trips (PT's)": "{} ({})".format(*map(number, trips.values()))})
    return Tabulation(pd.DataFrame(rows), [pd.DataFrame(cells)])

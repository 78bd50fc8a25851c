"""PT and PTEE on MNIST, with a ladder that states cross."""

import pandas as pd

from workflow.present.tabulation import Tabulation, number
from workflow.results.summaries import Results
from workflow.studies.objections.crossed import comparisons, crossed_runs
from workflow.studies.objections.tables.verdict_cells import verdict_columns, verdict_text


def tabulate(results: Results) -> Tabulation:
    against_pt = {each.variant: each for each in comparisons(results)}
    rows, cells = [], []
    for (label, variant), runs in crossed_runs(results).groupby(["label", "variant"], sort=False):
        trips, compared = runs["late_round_trips"], against_pt.get(str(variant))
        sizes = runs["effective_sample_size"]
        row = {
            "sampler": ", ".join(filter(None, [label, variant])),
            "fewest_late_round_trips": trips.min(),
            "most_late_round_trips": trips.max(),
            "log_likelihood": runs["log_likelihood"].mean(),
            "test_log_likelihood": runs["test_log_likelihood"].mean(),
            "lowest_effective_sample_size": sizes.min(),
            "highest_effective_sample_size": sizes.max(),
            "runs": " ".join(runs["run"]),
        }
        rows.append(row | verdict_columns([compared.verdict] if compared else []))
        cells.append(
            {
                "Sampler": row["sampler"],
                "Late round trips": f"{trips.min():,.0f} to {trips.max():,.0f}",
                "Training images": number(row["log_likelihood"], ".2f"),
                "Test images": number(row["test_log_likelihood"], ".2f"),
                "Effective AIS runs, of 100": f"{sizes.min():.0f} to {sizes.max():.0f}",
                "C10": verdict_text(compared.verdict) if compared else "",
            }
        )
    return Tabulation(pd.DataFrame(rows), [pd.DataFrame(cells)])

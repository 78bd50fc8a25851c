"""The facts that the paper's pages state."""

from functools import partial
from typing import Any

import pandas as pd

from workflow.present.effects import Effect, paired_difference
from workflow.present.settings import describe
from workflow.present.tabulation import markdown_table, number
from workflow.results.summaries import Results
from workflow.studies.paper import NOISY_TOY, TOY
from workflow.studies.paper.claims import judge_claims
from workflow.studies.paper.readings import readings
from workflow.studies.paper.swap_statistics import crossings, per_sweep


def scores(results: Results) -> str:
    """Each sampler's mean results at its chosen settings, on seeds that chose nothing."""
    runs = results.runs
    runs = runs[runs["experiment"].isin(["confirm", "mnist"]) & runs["chosen"]]
    order = {TOY: 0, NOISY_TOY: 1, "mnist": 2}
    runs = runs.assign(
        order=runs["dataset"].map(order),
        # MNIST's snapshots are too few, and start too late, to average over.
        mean_log_likelihood=runs["mean_log_likelihood"].where(runs["dataset"] != "mnist"),
    )
    cells = [
        {
            "Data": group["dataset"].iloc[0],
            "Setting": describe(group),
            "Seeds": len(group),
            "Final (standard deviation)": f"{number(group['log_likelihood'].mean(), '.3f')} "
            f"({number(group['log_likelihood'].std(), '.3f')})",
            "Averaged over training": number(group["mean_log_likelihood"].mean(), ".3f"),
            "Round trips": number(group["round_trips"].where(group["chains"].notna()).mean()),
        }
        for _, group in runs.groupby(["order", "sampler", "chains"], dropna=False)
    ]
    return markdown_table(pd.DataFrame(cells)) if cells else "No runs yet."


def difference(results: Results, dataset: str, of: str, against: str, column: str) -> Effect:
    """A comparison that the prose mentions and no claim judges."""
    experiment = "mnist" if dataset == "mnist" else "confirm"
    first, second = (results.chosen(experiment, dataset, label) for label in (of, against))
    return paired_difference(first, second, column)


def mixing(results: Results, experiment: str, dataset: str, label: str) -> dict | None:
    """How states move along one sampler's ladder, as means over its runs."""
    runs = results.chosen(experiment, dataset, label)
    swaps = results.swaps_of(runs)
    if swaps.empty:
        return None
    traffic = [crossings(swaps, gap).mean() for gap in range(int(runs["chains"].max()) - 1)]
    trips = results.curves_of(runs).groupby("update")["round_trips"].mean()
    return {
        "trips": runs["round_trips"].mean(),
        "late_trips": trips.iloc[-1] - trips[trips.index >= trips.index[-1] / 2].iloc[0],
        "offered": per_sweep(swaps, swaps["attempted"]).mean(),
        "accepted": per_sweep(swaps, swaps["accepted"]).mean(),
        "narrowest": min(traffic),
    }


def facts(results: Results) -> dict[str, Any]:
    return {
        "difference": partial(difference, results),
        "scores": scores(results),
        "claims": judge_claims(results),
        "readings": readings(results),
        "toy": [mixing(results, "confirm", TOY, label) for label in ("PT10", "PTEE10")],
        "mnist": [mixing(results, "mnist", "mnist", label) for label in ("PT10", "PTEE10")],
    }

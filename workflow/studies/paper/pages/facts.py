"""The facts that the paper's pages state."""

from typing import Any

import pandas as pd

from workflow.plan.catalogue import OUTPUTS
from workflow.plan.study import load
from workflow.present.settings import describe
from workflow.present.tabulation import markdown_table, number
from workflow.results.summaries import Results, if_any
from workflow.studies.paper import NOISY_TOY, TOY
from workflow.studies.paper.claims import judge_claims
from workflow.studies.paper.measurements.timing import least_seconds
from workflow.studies.paper.swap_statistics import per_sweep
from workflow.studies.paper.tables import log_z, readings, stability, swap_mismatch, table1, table2

FRESH = ["confirm", "ten-chains", "fewer-chains", "mnist"]


def facts(results: Results) -> dict[str, Any]:
    """A fact is None while its runs are missing."""
    tables = {"readings": readings, "mismatch": swap_mismatch, "table1": table1, "table2": table2}
    made = {name: if_any(module.tabulate, results) for name, module in tables.items()}
    return {name: table and table.rows for name, table in made.items()} | {
        "claims": judge_claims(results),
        "shares": if_any(stability.judged_on_shares, results),
        "checked": if_any(log_z.checked_runs, results),
        "checked_lead": if_any(log_z.checked_lead, results),
        "scores": scores(results),
        "acceptance": [acceptance(results, label) for label in ("PT10", "PTEE10")],
        "minutes": minutes_to_recompute(results),
        "run_files": results.runs[results.runs["run"].isin(load("paper").publish_runs)],
    }


def scores(results: Results) -> str:
    """A table of each sampler's mean results at its chosen settings, on fresh seeds."""
    runs = results.runs
    runs = runs[runs["experiment"].isin(FRESH) & runs["chosen"]]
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


def acceptance(results: Results, label: str) -> float:
    """The share of the swaps offered on the toy set that a sampler accepts."""
    swaps = results.swaps_of(results.chosen("confirm", TOY, label))
    return per_sweep(swaps, swaps["accepted"]).div(per_sweep(swaps, swaps["attempted"])).mean()


def minutes_to_recompute(results: Results) -> dict[str, float]:
    """For each output, the processor time of the published runs and timings that it needs."""
    study, cost = load("paper"), results.about["cost"]
    stages = [cost.get(stage, {}) for stage in ("training_seconds", "evaluation_seconds")]
    minutes = {}
    for output in (OUTPUTS[name] for name in study.outputs):
        shown = output.experiments if "runs" in output.reads else ()
        needed = {*shown, *(grid for name in shown for grid in study.experiments[name].tuned_on)}
        seconds = sum(stage.get(name, 0) for stage in stages for name in sorted(needed))
        if "timing" in output.reads:
            seconds += least_seconds(study.measurements["timing"])
        minutes[output.name] = seconds / 60
    return minutes

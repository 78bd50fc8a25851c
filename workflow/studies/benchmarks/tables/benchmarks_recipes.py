"""The settings that `auto` chose, for the seed with the median score."""

import pandas as pd

from workflow.present.tabulation import Tabulation, number
from workflow.results.summaries import Results, preset_choices, require
from workflow.studies.benchmarks.scores import scores

HEADINGS = {
    "hidden": ("Hidden", ",.0f"),
    "updates": ("Updates", ",.0f"),
    "learning_rate": ("Rate", "g"),
    "student": ("Student penalty", "g"),
    "student_scale": ("Its scale", "g"),
}


def tabulate(results: Results) -> Tabulation:
    runs = results.runs[results.runs["run"].isin(scores(results)["run"])]
    runs = require(runs[runs["sampler"] == "auto"]).sort_values("dataset")
    choices = pd.DataFrame([preset_choices(run) for _, run in runs.iterrows()], runs.index)
    rows = runs[["run", "dataset", "chains", "seconds"]].join(choices.reindex(columns=[*HEADINGS]))
    chains = ["none" if pd.isna(count) else f"{count:.0f} chains" for count in rows["chains"]]
    cells = {"Set": rows["dataset"], "Ladder": chains}
    for column, (heading, spec) in (HEADINGS | {"seconds": ("Seconds", ",.0f")}).items():
        cells[heading] = [number(value, spec) for value in rows[column]]
    return Tabulation(rows, [pd.DataFrame(cells)])

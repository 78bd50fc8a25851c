"""The settings behind the scores of `auto` and of the tuned recipes."""

import json

import pandas as pd

from workflow.present.tabulation import Tabulation, number
from workflow.results.summaries import Results, preset_choices
from workflow.studies.benchmarks.scores import chosen_runs

HEADINGS = {
    "hidden": ("Hidden", ",.0f"),
    "updates": ("Updates", ",.0f"),
    "learning_rate": ("Rate", "g"),
    "weight_decay": ("Weight decay", "g"),
    "l1": ("L1", "g"),
    "seconds": ("Seconds", ",.0f"),
}


def tabulate(results: Results) -> Tabulation:
    runs = chosen_runs(results)
    runs = runs[runs["model"].isin(["auto", "tuned"])].sort_values(["model", "dataset"])
    penalties = pd.DataFrame([_penalties(run) for _, run in runs.iterrows()], runs.index)
    names = ["run", "model", "dataset", "label", "chains", "steps"]
    rows = runs.join(penalties).reindex(columns=[*names, *HEADINGS])
    cells = {
        "Model": rows["model"],
        "Set": rows["dataset"],
        "Sampler": rows.apply(_sampler, axis=1),
    }
    for column, (heading, spec) in HEADINGS.items():
        cells[heading] = rows[column].map(lambda value, spec=spec: number(value, spec))
    return Tabulation(rows, [pd.DataFrame(cells)])


def _penalties(run: pd.Series) -> dict[str, float]:
    settings = preset_choices(run) | json.loads(run["options"])
    return {name: settings.get(name, 0.0) for name in ("weight_decay", "l1")}


def _sampler(row: pd.Series) -> str:
    if not row["label"].startswith("auto"):
        return row["label"]
    return "auto, no ladder" if pd.isna(row["chains"]) else f"auto, {row['chains']:.0f} chains"

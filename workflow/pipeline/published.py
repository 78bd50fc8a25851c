"""Read the runs that a study has published, and compare them with its plan."""

import json
from pathlib import Path
from typing import Any

import pandas as pd

from workflow.pipeline.plan import Plan
from workflow.pipeline.summaries import read_csv, settings_of


def published_runs(folder: Path) -> pd.DataFrame:
    return pd.concat([read_csv(folder / f"{stem}.csv", "runs") for stem in ("runs", "followups")])


def departure(row: dict[str, Any], plan: Plan) -> str | None:
    """How a row of runs.csv differs from what the study now asks for, if it does."""
    if row["run"] not in plan.runs:
        return "the study no longer has this run"
    planned, actual = plan.runs[row["run"]]["settings"], settings_of(row)
    # A tuned run also has the settings that it took from the grid.
    tuned = plan.study["experiments"][row["experiment"]]["tuned_on"]
    for key in [*planned, *([] if tuned else json.loads(row["options"]))]:
        if planned.get(key) != actual.get(key):
            return f"it has {key} {actual.get(key)} and the study now says {planned.get(key)}"
    return None

"""Read the runs that a study has published, and compare them with its plan."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from workflow.plan.plan import Plan
from workflow.plan.samplers import BUILT_IN
from workflow.results.schema import SETTING_COLUMNS
from workflow.results.summaries import preset_choices

SAMPLER_COLUMNS = ("chains", "rings", "steps")  # filled in from the sampler, given or not


@dataclass(frozen=True)
class RecordedRun:
    """What a row of runs.csv says of how to train its run again, and of what must come out."""

    id: str
    seed: int
    settings: Mapping[str, Any]
    digest: str
    verify_at: int | None
    verify_digest: str | None
    diverged: bool = False  # and so it has no digest


def recorded_runs(runs: pd.DataFrame) -> list[RecordedRun]:
    return [_recorded(row) for row in runs.to_dict("records")]


def mismatch_with_plan(run: RecordedRun, plan: Plan) -> str | None:
    """How a recorded run differs from what the study now asks for, if it does."""
    if run.id not in plan.runs:
        return "the study no longer has this run"
    planned, actual = plan.runs[run.id].point.settings, run.settings
    # A tuned run also has the settings that it took from the grid.
    tuned = plan.study.experiments[plan.runs[run.id].experiment].tuned_on
    for key in [*planned, *(key for key in actual if not tuned and key not in SETTING_COLUMNS)]:
        if planned.get(key) != actual.get(key):
            return f"it has {key} {actual.get(key)} and the study now says {planned.get(key)}"
    return None


def _recorded(row: dict[str, Any]) -> RecordedRun:
    # A user's sampler has all its options in `options`; the columns only repeat its size.
    repeated = () if row["sampler"] in BUILT_IN else SAMPLER_COLUMNS
    # The preset is to choose again, so that a change in its choices shows in the digest.
    left_open = preset_choices(row)
    columns = {
        key: int(row[key]) if kind == "integer" else row[key]
        for key, kind in SETTING_COLUMNS.items()
        if pd.notna(row[key]) and key not in (*repeated, *left_open)
    }
    diverged = pd.notna(row["diverged"])
    long = pd.notna(row["verify_at"]) and not diverged
    return RecordedRun(
        id=row["run"],
        seed=row["seed"],
        settings=columns | json.loads(row["options"]),
        digest=row["digest"],
        verify_at=int(row["verify_at"]) if long else None,
        verify_digest=row["verify_digest"] if long else None,
        diverged=diverged,
    )

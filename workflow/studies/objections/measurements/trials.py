"""Runs of the toy trainer, whose samplers are not the library's, and how `verify` checks them."""

import json
import math
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from workflow.datasets import kinds
from workflow.jobs.evaluate import Rows
from workflow.plan.measurements import Given, Needs
from workflow.plan.study import Study
from workflow.plan.study_file import closed
from workflow.results.files import files_of, read_table
from workflow.studies.objections.toy_trainer import jobs

_SEEDS = closed({"first": {"$ref": "#/$defs/whole"}, "count": {"$ref": "#/$defs/count"}})
_TRIAL = {
    "datasets": {"$ref": "#/$defs/texts"},
    "settings": {"type": "object"},
    "samplers": {"type": "object", "additionalProperties": {"type": "object"}},
    "seeds": _SEEDS | {"required": ["first", "count"]},
}
KEYS = {"named": {"type": "object", "additionalProperties": closed(_TRIAL, tuple(_TRIAL))}}
REQUIRED = ("named",)


def needs(options: dict[str, Any]) -> Needs:
    datasets = [name for each in options["named"].values() for name in each["datasets"]]
    return Needs(datasets=datasets, seconds=250)  # the sum of `seconds` in the published table


def measure(options: dict[str, Any], given: Given) -> Iterator[dict[str, Any]]:
    for planned in planned_trials(options["named"]):
        yield trial_row(planned, jobs.data_in(given.datasets, planned["dataset"]))


def planned_trials(named: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    """The cells of trials.csv that say what each of its runs is."""
    for name, trial in named.items():
        first, count = trial["seeds"]["first"], trial["seeds"]["count"]
        for sampler, own in trial["samplers"].items():
            grid = {"dataset": trial["datasets"]} | own.get("grid", {})
            for settings in jobs.grid_points(trial["settings"] | own | {"grid": grid}):
                shared = {"trial": name, "dataset": settings["dataset"], "sampler": sampler}
                shared["settings"] = json.dumps(settings, sort_keys=True)
                yield from (shared | {"seed": seed} for seed in range(first, first + count))


def trial_row(planned: dict[str, Any], data: Rows) -> dict[str, Any]:
    found = jobs.run(json.loads(planned["settings"]), planned["seed"], data)
    return planned | {
        key: jobs.in_one_cell(value) if np.ndim(value) else value for key, value in found.items()
    }


def faults(
    study: Study, folder: Path, count: int | None, seed: int | None
) -> list[tuple[str, str]]:
    """The faults of trials.csv, each as a subject and a reason.

    The sample takes a run of each setting in turn, since a verdict rests on a setting's mean.
    """
    rows = read_table("trials", files_of("trials", folder))
    planned = pd.DataFrame(planned_trials(study.measurements["trials"]["named"]))
    if sorted(rows[list(planned)].values.tolist()) != sorted(planned.values.tolist()):
        return [(str(folder / "trials.csv"), "its rows are not the study's trials")]
    rows = rows.sample(frac=1, random_state=seed)
    turns = rows.groupby(["trial", "settings"]).cumcount().sort_values(kind="stable")
    found = []
    for name, own in rows.loc[turns.index[:count]].groupby("dataset"):
        source = study.datasets[str(name)]
        data = Rows(kinds.module(source.kind).generate(source.options)[0]["train"])
        for row in own.to_dict("records"):
            again = trial_row({key: row[key] for key in planned}, data)
            del again["seconds"]
            if wrong := [key for key in again if not _same(again[key], row[key])]:
                subject = f"trial '{row['trial']}', {row['sampler']}, seed {row['seed']}"
                found.append((subject, f"its {wrong[0]} is {again[wrong[0]]}, not {row[wrong[0]]}"))
    return found


def _same(again: object, published: object) -> bool:
    if isinstance(again, float) and isinstance(published, float):
        return math.isclose(again, published, rel_tol=1e-6)
    return again == published

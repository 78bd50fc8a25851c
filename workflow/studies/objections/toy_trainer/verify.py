"""Check a study's trials.csv against its plan, and train a sample of its rows again."""

import math
from pathlib import Path

import pandas as pd

from workflow.datasets import kinds
from workflow.jobs.evaluate import Rows
from workflow.plan.study import Study
from workflow.results.files import files_of, read_table
from workflow.studies.objections.toy_trainer import jobs


def faults(
    study: Study, folder: Path, count: int | None, seed: int | None
) -> list[tuple[str, str]]:
    """The faults of trials.csv, each as a subject and a reason.

    The sample takes a run of each setting in turn, since a verdict rests on a setting's mean.
    """
    rows = read_table("trials", files_of("trials", folder))
    planned = pd.DataFrame(jobs.planned_trials(study.measurements["trials"]["named"]))
    if sorted(rows[list(planned)].values.tolist()) != sorted(planned.values.tolist()):
        return [(str(folder / "trials.csv"), "its rows are not the study's trials")]
    rows = rows.sample(frac=1, random_state=seed)
    turns = rows.groupby(["trial", "settings"]).cumcount().sort_values(kind="stable")
    found = []
    for name, own in rows.loc[turns.index[:count]].groupby("dataset"):
        source = study.datasets[str(name)]
        data = Rows(kinds.module(source.kind).generate(source.options)[0]["train"])
        for row in own.to_dict("records"):
            again = jobs.trial_row({key: row[key] for key in planned}, data)
            del again["seconds"]
            if wrong := [key for key in again if not _same(again[key], row[key])]:
                subject = f"trial '{row['trial']}', {row['sampler']}, seed {row['seed']}"
                found.append((subject, f"its {wrong[0]} is {again[wrong[0]]}, not {row[wrong[0]]}"))
    return found


def _same(again: object, published: object) -> bool:
    if isinstance(again, float) and isinstance(published, float):
        return math.isclose(again, published, rel_tol=1e-6)
    return again == published

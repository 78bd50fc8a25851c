"""Join the summaries of a study's experiments and data sets, and say what they cost."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas as pd

from workflow.jobs.summarise import Frames
from workflow.plan import origin
from workflow.results.files import read_table, write_table
from workflow.results.schema import DATASET_TABLES, DETAILS, RUN_TABLES

Place = Callable[[str], Path]  # where to write the file of some name


def write_study(place: Place, tables: Frames, follow_ups: list[str], about: dict[str, Any]) -> None:
    runs = tables["runs"]
    later = runs["experiment"].isin(follow_ups)
    write_table("runs", runs[~later], place("runs.csv"))
    write_table("runs", runs[later], place("followups.csv"))
    for stem in DETAILS:
        write_table(stem, tables[stem], place(f"{stem}.csv"))
    place("study.json").write_text(json.dumps(about | {"cost": _cost(runs)}, indent=1) + "\n")


def write_dataset_tables(place: Place, parts: Path, datasets: list[str]) -> None:
    for stem in DATASET_TABLES:
        write_table(stem, _parts(stem, parts, datasets), place(f"{stem}.csv"))


def _parts(stem: str, parts: Path, names: list[str]) -> pd.DataFrame:
    return read_table(stem, [parts / name / f"{stem}.csv" for name in names])


def _cost(runs: pd.DataFrame) -> dict[str, Any]:
    """Measured processor seconds. Variants that come to the same run train it once."""
    repeated = runs.duplicated(["experiment", "digest"]) & runs["digest"].notna()
    training = runs[~repeated].groupby("experiment")["seconds"].sum()
    evaluation = runs.groupby("experiment")["evaluation_seconds"].sum()
    return {
        "cpu": ", ".join(sorted(set(runs["processor"]))),
        "training_seconds": training.round(1).to_dict(),
        "evaluation_seconds": evaluation.round(1).to_dict(),
        "total_seconds": round(float(training.sum() + evaluation.sum()), 1),
    }


def main(
    folder: Path,
    parts: Path,
    dataset_folder: Path,
    *,
    experiments: list[str],
    expected: list[dict[str, Any]],
    datasets: list[str],
    follow_ups: list[str],
    about: dict[str, Any],
) -> None:
    tables = {stem: _parts(stem, parts, experiments) for stem in RUN_TABLES}
    origins: dict[str, str] = {}
    for each in expected:
        origins |= origin.Expected(**each).origins(dataset_folder)
    origin.check(tables["runs"][["run", "origin"]].itertuples(index=False), origins)
    folder.mkdir(exist_ok=True)
    write_study(folder.joinpath, tables, follow_ups, about | {"missing": []})
    write_dataset_tables(folder.joinpath, parts, datasets)

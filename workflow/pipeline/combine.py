"""Join the summaries of a study's experiments and data sets, and say what they cost."""

import json
from pathlib import Path
from typing import Any

import pandas as pd

from workflow.pipeline.summaries import COLUMNS, DETAILS, Tables, read_csv, write_csv

DATASET_TABLES = ("datasets", "examples")


def write_study(folder: Path, tables: Tables, follow_ups: list[str], about: dict[str, Any]) -> None:
    runs = tables["runs"]
    later = runs["experiment"].isin(follow_ups)
    write_csv(runs[~later], folder / "runs.csv")
    write_csv(runs[later], folder / "followups.csv")
    for stem in DETAILS:
        write_csv(tables[stem], folder / f"{stem}.csv")
    (folder / "study.json").write_text(json.dumps(about | {"cost": _cost(runs)}, indent=1) + "\n")


def join_text(paths: list[Path]) -> pd.DataFrame:
    """The rows of these CSV files, cell for cell as they were written."""
    return pd.concat([pd.read_csv(path, dtype=str, keep_default_na=False) for path in paths])


def _cost(runs: pd.DataFrame) -> dict[str, Any]:
    """Measured processor seconds. Variants that come to the same run train it once."""
    training = runs.drop_duplicates(["experiment", "digest"]).groupby("experiment")["seconds"].sum()
    evaluation = runs.groupby("experiment")["evaluation_seconds"].sum()
    return {
        "cpu": ", ".join(sorted(set(runs["processor"]))),
        "training_seconds": training.round(1).to_dict(),
        "evaluation_seconds": evaluation.round(1).to_dict(),
        "total_seconds": round(float(training.sum() + evaluation.sum()), 1),
    }


def main(
    folder: Path,
    *,
    experiments: list[str],
    datasets: list[str],
    follow_ups: list[str],
    about: dict[str, Any],
) -> None:
    parts = folder / "parts"
    tables = {
        stem: pd.concat([read_csv(parts / name / f"{stem}.csv", stem) for name in experiments])
        for stem in COLUMNS
    }
    write_study(folder, tables, follow_ups, about | {"missing": []})
    for stem in DATASET_TABLES:
        joined = join_text([parts / name / f"{stem}.csv" for name in datasets])
        write_csv(joined, folder / f"{stem}.csv")

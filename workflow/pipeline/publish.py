"""Add the runs that are finished here to those already published, and say what is missing."""

import shutil
import tempfile
from pathlib import Path

import pandas as pd

from workflow.pipeline import final_model
from workflow.pipeline.combine import DATASET_TABLES, join_text, write_study
from workflow.pipeline.plan import Plan
from workflow.pipeline.published import departure, published_runs
from workflow.pipeline.study import MEASUREMENTS, load
from workflow.pipeline.summaries import (
    DETAILS,
    Tables,
    condense,
    read_csv,
    read_evaluations,
    write_csv,
)

MAX_BYTES_WITH_SNAPSHOTS = 1_000_000
MAX_TARGETS_SHOWN = 12
BEST_MNIST = "best-mnist.h5"


def merged_tables(source: Path, target: Path, plan: Plan) -> Tables:
    files = [source / "evaluations" / f"{job}.h5" for job in plan.evaluation]
    new = _as_planned(read_evaluations(file for file in files if file.exists())[0], plan, source)
    old = {stem: read_csv(target / f"{stem}.csv", stem) for stem in DETAILS}
    old = _as_planned(old | {"runs": published_runs(target)}, plan, target)
    if new["runs"].empty:
        raise ValueError(f"{source} holds no finished run to publish; run the study first")
    print(f"{len(new['runs'])} runs are finished here; {len(old['runs'])} were published before.")
    replaced = new["runs"]["run"]
    tables = {
        stem: pd.concat([old[stem][~old[stem]["run"].isin(replaced)], new[stem]]) for stem in new
    }
    return condense(tables, plan.runs, plan.study["experiments"])


def _as_planned(tables: Tables, plan: Plan, place: Path) -> Tables:
    stale = []
    for row in tables["runs"].to_dict("records"):
        if reason := departure(row, plan):
            print(f"Leaving out {row['run']} in {place}: {reason}.")
            stale.append(row["run"])
    return {stem: table[~table["run"].isin(stale)] for stem, table in tables.items()}


def _stage_others(source: Path, target: Path, staging: Path, plan: Plan) -> list[str]:
    """Stage the summaries that are not of runs; return the targets of those still missing."""
    missing = []
    for stem in DATASET_TABLES:
        parts = [source / "parts" / name / f"{stem}.csv" for name in plan.study["datasets"]]
        write_csv(join_text(parts), staging / f"{stem}.csv")
    for name in (f"{stem}.csv" for stem in MEASUREMENTS if stem in plan.study):
        if (source / name).exists():
            shutil.copyfile(source / name, staging / name)
        elif not (target / name).exists():
            missing.append(str(source / name))
    for name in plan.study["publish_runs"]:
        file = source / plan.run_file(name)
        if file.exists() and file.stat().st_size > MAX_BYTES_WITH_SNAPSHOTS:
            final_model.main(staging / file.name, file)
        elif file.exists():
            shutil.copyfile(file, staging / file.name)
    return missing


def _report(missing: list[str], targets: list[str], source: Path, plan: Plan) -> None:
    print(f"Published {len(plan.runs) - len(missing)} of {len(plan.runs)} runs.")
    absent = set(missing)
    for name in plan.study["experiments"]:
        if count := sum(plan.runs[run]["experiment"] == name for run in missing):
            print(f"Missing: {count} runs of {name} (study.json names them).")
    targets = targets + [
        f"{source}/evaluations/{job}.h5"
        for job, runs in plan.evaluation.items()
        if any(run["run"] in absent for run in runs)
    ]
    if targets:
        more = ["..."] if len(targets) > MAX_TARGETS_SHOWN else []
        print("Missing targets, to build on any machine and then publish from there:")
        print(*(f"  {line}" for line in targets[:MAX_TARGETS_SHOWN] + more), sep="\n")


def main(source: Path, target: Path, *, study: str) -> None:
    plan = Plan(load(study))
    tables = merged_tables(source, target, plan)
    done = set(tables["runs"]["run"])
    missing = [name for name in plan.runs if name not in done]
    target.mkdir(parents=True, exist_ok=True)
    # All is written beside the published files first, so that a failure leaves them as they were.
    with tempfile.TemporaryDirectory(dir=target) as folder:
        staging = Path(folder)
        write_study(staging, tables, plan.follow_ups(), plan.about() | {"missing": missing})
        targets = _stage_others(source, target, staging, plan)
        for file in staging.iterdir():
            if file.suffix == ".h5":
                (target / "runs").mkdir(exist_ok=True)
                file.replace(target / "runs" / file.name)
            elif file.suffix in (".csv", ".json"):
                file.replace(target / file.name)
    if plan.study["name"] == "beyond" and (source / BEST_MNIST).exists():
        final_model.main(target.parent / BEST_MNIST, source / BEST_MNIST)
    _report(missing, targets, source, plan)

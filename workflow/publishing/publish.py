"""Add the runs that are finished here to those already published, and say what is missing.

The rule `publish` calls `python -m workflow.publishing.publish STUDY SOURCE TARGET`.
"""

import shutil
import sys
from contextlib import ExitStack
from pathlib import Path

import h5py

from tempered_rbm import load_run
from tempered_rbm.atomic import replacing
from workflow.jobs import final_model
from workflow.jobs.combine import Place, write_dataset_tables, write_study
from workflow.jobs.summarise import Frames, condense, read_evaluations
from workflow.plan.plan import Plan
from workflow.plan.study import PUBLISHED, load
from workflow.publishing.published import mismatch_with_plan, recorded_runs
from workflow.results.files import files_of, joined, read_table
from workflow.results.schema import RUN_TABLES

MAX_BYTES_WITH_SNAPSHOTS = 1_000_000
MAX_TARGETS_SHOWN = 12
BEST_MNIST = "best-mnist.h5"


def merged_tables(source: Path, target: Path, plan: Plan) -> Frames:
    files = [source / "evaluations" / f"{job}.h5" for job in plan.evaluation]
    origins: dict[str, str] = {}
    for name in plan.study.experiments:
        origins |= plan.expected(name).origins(source / "datasets")
    new = read_evaluations(file for file in files if file.exists())[0]
    new = _as_planned(new, plan, origins, source)
    old = {stem: read_table(stem, files_of(stem, target)) for stem in RUN_TABLES}
    old = _as_planned(old, plan, origins, target)
    if new["runs"].empty:
        raise ValueError(f"{source} holds no finished run to publish; run the study first")
    print(f"{len(new['runs'])} runs are finished here; {len(old['runs'])} were published before.")
    replaced = new["runs"]["run"]
    tables = {
        stem: joined(stem, [old[stem][~old[stem]["run"].isin(replaced)], new[stem]]) for stem in new
    }
    return condense(tables, plan.runs, plan.study.experiments)


def _as_planned(tables: Frames, plan: Plan, origins: dict[str, str], place: Path) -> Frames:
    stale = []
    for run, origin in zip(recorded_runs(tables["runs"]), tables["runs"]["origin"], strict=True):
        reason = mismatch_with_plan(run, plan)
        # The oldest published rows have no origin.
        if not reason and isinstance(origin, str) and origin != origins[run.id]:
            reason = "it is from other settings or data than the study's"
        if reason:
            print(f"Leaving out {run.id} in {place}: {reason}.")
            stale.append(run.id)
    return {stem: table[~table["run"].isin(stale)] for stem, table in tables.items()}


def _copy_measurements(source: Path, target: Path, place: Place, plan: Plan) -> list[str]:
    """Copy the measured tables, and return the targets of those that are still missing."""
    missing = []
    for table in plan.study.measurements:
        name, origin = f"{table}.csv", source / "measured" / f"{table}.origin"
        stale = origin.exists() and origin.read_text().strip() != plan.origin_of_measurement(table)
        if stale:
            print(f"Leaving out {source / name}: it is from other settings or data.")
        if (source / name).exists() and not stale:
            shutil.copyfile(source / name, place(name))
        elif stale or not (target / name).exists():
            missing.append(str(source / name))
    return missing


def _copy_models(source: Path, place: Place, plan: Plan, digests: dict[str, str]) -> None:
    def is_published(file: Path, run: str) -> bool:
        return file.exists() and load_run(file).digest == digests.get(run)

    study = plan.study
    evaluation_of = {run.id: job for job, each in plan.evaluation.items() for run in each.runs}
    for name in study.publish_runs:
        file = source / "runs" / plan.runs[name].job / f"{name}.h5"
        if not is_published(file, name):
            continue
        if file.stat().st_size > MAX_BYTES_WITH_SNAPSHOTS:
            final_model.main(place(f"runs/{file.name}"), file)
        else:
            shutil.copyfile(file, place(f"runs/{file.name}"))
        if (evaluation := source / "evaluations" / f"{evaluation_of[name]}.h5").exists():
            target = place(f"evaluations/{file.name}")
            with h5py.File(evaluation) as of_job, h5py.File(target, "w") as of_run:
                of_job.copy(name, of_run)
    if study.best_mnist and is_published(source / BEST_MNIST, study.best_mnist):
        # The studies that share the folder of figures have one best model, at the top.
        on_top = study.publication.figures == PUBLISHED != study.publication.data
        shutil.copyfile(source / BEST_MNIST, place(f"../{BEST_MNIST}" if on_top else BEST_MNIST))


def _report(missing: list[str], targets: list[str], source: Path, plan: Plan) -> None:
    print(f"Published {len(plan.runs) - len(missing)} of {len(plan.runs)} runs.")
    absent = set(missing)
    for name in plan.study.experiments:
        if count := sum(plan.runs[run].experiment == name for run in missing):
            print(f"Missing: {count} runs of {name} (study.json names them).")
    targets = targets + [
        f"{source}/evaluations/{job.name}.h5"
        for job in plan.evaluation.values()
        if any(run.id in absent for run in job.runs)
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
    # No file is replaced until all are written, so that a failure leaves them as they were.
    with ExitStack() as drafts:

        def place(name: str) -> Path:
            (target / name).parent.mkdir(parents=True, exist_ok=True)
            return drafts.enter_context(replacing(target / name))

        write_study(place, tables, plan.study.follow_ups, plan.about() | {"missing": missing})
        write_dataset_tables(place, source / "parts", list(plan.study.datasets))
        targets = _copy_measurements(source, target, place, plan)
        _copy_models(source, place, plan, tables["runs"].set_index("run")["digest"].to_dict())
    _report(missing, targets, source, plan)


if __name__ == "__main__":
    try:
        main(Path(sys.argv[2]), Path(sys.argv[3]), study=sys.argv[1])
    except (ValueError, OSError) as error:
        sys.exit(f"error: {error}")

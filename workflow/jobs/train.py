"""Train a job's runs in one process.

Snakemake deletes the output of a job that fails or is rerun, so a run trains in a checkpoint
folder, under a name made from all that decides its content, and is then linked into the
output. A rerun job therefore trains only what is new or unfinished. The check at the end of
training goes into the output alone, so an edit of the check retrains nothing.
"""

import json
import os
import re
import shutil
import sys
import time
import warnings
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from functools import lru_cache, partial
from itertools import count, groupby
from pathlib import Path
from typing import Any

import h5py

from tempered_rbm.atomic import sole_writer
from tempered_rbm.samplers import describe
from workflow.datasets.rows import to_learn_from
from workflow.plan import checkpoints
from workflow.plan.origin import stamp
from workflow.plan.runs import GridPoint, PlannedRun, TrainedRun, write_index
from workflow.plan.samplers import make_sampler, train_with

# A study compares the samplers that it names, so the advice to take another does not suit it.
_ADVICE_TO_USE_AUTO = re.compile(r"(Try|Train) .*'auto'")


def with_chosen(run: PlannedRun, chosen: list[GridPoint]) -> PlannedRun:
    """Fill what a run leaves open from the best grid point of the same sampler and size."""
    point, own = run.point, run.point.settings
    wanted = own["dataset"], point.tuned_as or own["sampler"], point.size
    matches = [
        best
        for best in chosen
        if (best.settings["dataset"], best.settings["sampler"], best.size) == wanted
    ]
    matches = [best for best in matches if best.variant == point.variant] or matches
    matches = [best for best in matches if best.own_rule == point.own_rule] or matches
    if len(matches) != 1:
        raise ValueError(
            f"tuned_on has {len(matches)} variants with this data set, sampler and size; "
            "it needs just one, or one of the same name"
        )
    (best,) = matches
    taken = {axis: best.settings[axis] for axis in best.axes}
    own_code = point.own_code + best.own_code * (best.own_code != point.own_code)
    settled = replace(point, settings={**taken, **own}, own_code=own_code)
    as_chosen = not point.tuned_as and not taken.keys() & own.keys()
    return replace(run, point=settled, as_chosen=as_chosen)


@lru_cache(maxsize=2)
def _read(dataset: Path) -> tuple[Any, Any, dict[str, str]]:
    """The rows to train on and to validate on, and the file's digests."""
    with h5py.File(dataset) as file:
        return to_learn_from(file, "train"), to_learn_from(file, "validation"), dict(file.attrs)


def _train_one(
    run: PlannedRun,
    datasets: Path,
    folder: Path,
    output: Path,
    code: dict[str, str],
    study_folder: Path,
    **how: Any,
) -> TrainedRun:
    started, point = time.process_time(), run.point
    data, validation, about = _read(datasets / f"{run.dataset}.h5")
    rows = about["digest"] + about["validation_digest"] * point.settings.get("validation", False)
    rows += about["coding"]
    # The library refuses a checkpoint whose sampler it describes otherwise.
    sampler = describe(make_sampler(point.settings, study_folder))
    identity = stamp(checkpoints.inputs_of(point, code, rows), sampler, run.seed)
    checkpoint, copy = folder / f"{identity}.h5", folder / "delivery.h5"
    how |= {"seed": run.seed, "snapshots": point.snapshots_asked, "validation": validation}
    train = partial(train_with, point.settings, data, study_folder, **how)

    found: dict[str, Any] = {}
    copy.unlink(missing_ok=True)
    try:
        done = train(path=checkpoint)
    except FloatingPointError as error:
        print(f"warning: {run.id}: {error}", file=sys.stderr)
        found["diverged"] = str(error)
    else:
        print(f"{run.id}: {done.seconds:.2f} s, {done.digest}", flush=True)
        try:
            os.link(checkpoint, copy)
        except OSError:  # a file system without hard links
            shutil.copyfile(checkpoint, copy)
        if point.check:
            found["findings"] = _findings(partial(train, path=copy, check=True, progress=False))
        shutil.move(copy, output / f"{run.id}.h5")
        if point.verify_at:
            found["verify_digest"] = train(stop_after=point.verify_at, progress=False).digest
    return TrainedRun(run, checkpoint, time.process_time() - started, about["content"], **found)


def _findings(check: Callable[[], Any]) -> str:
    """Run the check, and return the advice that it warns of; the rest is about the ladder."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        advice = [line for line in check().advice if not _ADVICE_TO_USE_AUTO.match(line)]
    return " ".join(line for line in advice if any(line in str(each.message) for each in caught))


def _lock(folder: Path) -> ExitStack:
    """Lock some checkpoints: a job can outlive a killed Snakemake and meet its successor."""
    folder.mkdir(parents=True, exist_ok=True)
    lock = ExitStack()
    for waited in count():
        try:
            lock.enter_context(sole_writer(folder / "job"))
            break
        except BlockingIOError:
            if not waited:
                print(f"Waiting for an earlier job that still trains in {folder}", file=sys.stderr)
            time.sleep(0.2)
    return lock


def main(
    output: Path,
    checkpoint_folders: Path,
    datasets: Path,
    *chosen_files: Path,
    runs: list[dict[str, Any]],
    code: dict[str, str],
    study_folder: str,
    progress: bool,
) -> None:
    chosen = [GridPoint(**point) for path in chosen_files for point in json.loads(path.read_text())]
    how = {"threads": int(os.environ.get("NUMBA_NUM_THREADS", 1)), "progress": progress}

    def train(run: PlannedRun, folder: Path) -> TrainedRun:
        try:
            run = with_chosen(run, chosen) if chosen_files else run
            if progress:
                print(f"Training {run.id}", file=sys.stderr)
            return _train_one(run, datasets, folder, output, code, Path(study_folder), **how)
        except Exception as error:
            error.add_note(run.id)
            raise

    def entry(run: PlannedRun, done: TrainedRun) -> dict[str, Any]:
        source = _read(datasets / f"{run.dataset}.h5")[2]["source"]
        return {"file": done.file.name, "inputs": checkpoints.inputs_of(run.point, code, source)}

    output.mkdir(exist_ok=True)
    trained = []
    for name, alike in groupby(map(PlannedRun.from_plain, runs), lambda run: run.checkpoints):
        entries = {}
        with _lock(folder := checkpoint_folders / name):
            for run in alike:
                trained.append(train(run, folder))
                entries[run.id] = entry(run, trained[-1])
            checkpoints.keep(folder, entries)
    write_index(output, trained)

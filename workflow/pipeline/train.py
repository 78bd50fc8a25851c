"""Train a job's runs in one process.

Snakemake deletes the output of a job that fails or is rerun, so a run trains in a checkpoint
folder, under a name made from all that decides its content, and is then linked into the
output. A rerun job therefore trains only what is new or unfinished.
"""

import hashlib
import json
import os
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
import numpy as np

from tempered_rbm.atomic import sole_writer
from tempered_rbm.runs.file import save_run
from tempered_rbm.samplers import describe
from workflow.pipeline.runs import GridPoint, PlannedRun, TrainedRun, write_index
from workflow.pipeline.samplers import make_sampler, may_validate, schedule_of, train_with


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
def training_data(path: Path) -> tuple[np.ndarray, str]:
    with h5py.File(path) as file:
        return file.get("probabilities", file["train"])[()], file.attrs["digest"]


@lru_cache(maxsize=2)
def _validation_data(path: Path) -> tuple[np.ndarray, str]:
    with h5py.File(path) as file:
        return file["validation"][()], file.attrs["validation_digest"]


@lru_cache(maxsize=2)
def _content(path: Path) -> str:
    with h5py.File(path) as file:
        return file.attrs["content"]


def _train_one(
    run: PlannedRun,
    datasets: Path,
    folder: Path,
    code: str,
    check_code: str,
    study_folder: Path,
    **how: Any,
) -> TrainedRun:
    started = time.process_time()
    content = _content(dataset := datasets / f"{run.dataset}.h5")
    data, data_digest = training_data(dataset)
    if run.point.settings.get("validation"):
        how["validation"], validation_digest = _validation_data(dataset)
        data_digest += validation_digest
    point, snapshots = schedule_of(run.point, data.shape)
    # The library refuses a checkpoint whose sampler it describes otherwise.
    sampler = describe(make_sampler(point.settings, study_folder, data.shape))
    identity = json.dumps(
        [point.settings, sampler, run.seed, snapshots, data_digest, code, point.own_code],
        sort_keys=True,
    )
    path = folder / f"{hashlib.sha256(identity.encode()).hexdigest()[:16]}.h5"
    how |= {"seed": run.seed, "snapshots": snapshots, "path": path}
    train = partial(train_with, point.settings, data, study_folder, **how)
    run = replace(run, point=point)
    try:
        done = train()
    except FloatingPointError as error:
        print(f"warning: {run.id}: {error}", file=sys.stderr)
        return TrainedRun(run, path, time.process_time() - started, content, str(error))
    if done.updates != snapshots[-1]:
        raise ValueError(f"the preset made {done.updates} updates, not the {snapshots[-1]} planned")
    if point.check and done.metadata.get("check") != check_code:
        _check_afresh(done, train, path, check_code)
    print(f"{run.id}: {done.seconds:.2f} s, {done.model.digest}", flush=True)
    return TrainedRun(run, path, time.process_time() - started, content)


def _check_afresh(done: Any, train: Callable[..., Any], path: Path, check_code: str) -> None:
    """Resuming a finished run only checks it, so an edit of the check retrains nothing."""
    if done._check:
        save_run(replace(done, _check=None), path)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # the findings go into runs.csv
        checked = train(check=True, progress=False)
    save_run(replace(checked, metadata={"check": check_code}), path)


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


def _deliver(runs: list[TrainedRun], folder: Path, output: Path) -> None:
    """Link these runs of a checkpoint folder into the output, and clear it of any others."""
    for run in runs:
        target = output / f"{run.plan.id}.h5"
        target.unlink(missing_ok=True)
        if run.diverged:
            continue
        try:
            os.link(run.file, target)
        except OSError:  # a file system without hard links
            shutil.copyfile(run.file, target)
    for superseded in set(folder.glob("*.h5")) - {run.file for run in runs}:
        superseded.unlink()


def main(
    output: Path,
    checkpoints: Path,
    datasets: Path,
    *chosen_files: Path,
    runs: list[dict[str, Any]],
    code: str,
    check_code: str,
    study_folder: str,
    progress: bool,
    validation_code: str = "",
) -> None:
    chosen = [GridPoint(**point) for path in chosen_files for point in json.loads(path.read_text())]
    how = {"threads": int(os.environ.get("NUMBA_NUM_THREADS", 1)), "progress": progress}

    def train(run: PlannedRun, folder: Path) -> TrainedRun:
        try:
            run = with_chosen(run, chosen) if chosen_files else run
            if progress:
                print(f"Training {run.id}", file=sys.stderr)
            its_code = validation_code if may_validate(run.point) else code
            return _train_one(
                run, datasets, folder, its_code, check_code, Path(study_folder), **how
            )
        except Exception as error:
            error.add_note(run.id)
            raise

    output.mkdir(exist_ok=True)
    trained = []
    for name, alike in groupby(map(PlannedRun.from_plain, runs), lambda run: run.checkpoints):
        with _lock(folder := checkpoints / name):
            done = [train(run, folder) for run in alike]
            _deliver(done, folder, output)
        trained += done
    write_index(output, trained)

"""Train a job's runs in one process.

Snakemake deletes the output of a job that fails or is rerun, so a run trains in a checkpoint
folder, under a name made from all that decides its content, and is linked into the output at the
end. A rerun job therefore trains only what is new or unfinished.
"""

import dataclasses
import hashlib
import inspect
import json
import os
import shutil
import sys
import time
from functools import lru_cache
from pathlib import Path
from typing import Any

import h5py
import numpy as np
from filelock import FileLock, Timeout

from tempered_rbm import train
from tempered_rbm.samplers import SAMPLERS


def train_with(settings: dict[str, Any], data: np.ndarray, **options: Any) -> Any:
    """Train with a study's flat settings, sorted into the sampler's and train()'s."""
    kind = SAMPLERS[settings["sampler"]]
    own = {field.name for field in dataclasses.fields(kind)}
    rest = {k: v for k, v in settings.items() if k not in (*own, "sampler", "dataset")}
    if stray := sorted(rest.keys() - inspect.signature(train).parameters.keys()):
        raise ValueError(f"the sampler '{settings['sampler']}' has no setting '{stray[0]}'")
    sampler: Any = kind(**{key: value for key, value in settings.items() if key in own})
    return train(data, sampler, **rest, **options)


def with_chosen(run: dict[str, Any], chosen: list[dict[str, Any]]) -> dict[str, Any]:
    """Fill what a run leaves open from the best grid point of the same sampler and size."""
    own = run["settings"]
    wanted = own["dataset"], run["tuned_as"] or own["sampler"], run["size"]
    alike = [
        point
        for point in chosen
        if (point["settings"]["dataset"], point["settings"]["sampler"], point["size"]) == wanted
    ]
    matches = [point for point in alike if point["variant"] == run["variant"]] or alike
    if len(matches) != 1:
        raise ValueError(
            f"tuned_on has {len(matches)} variants with this data set, sampler and size; "
            "it needs just one, or one of the same name"
        )
    best = {axis: matches[0]["settings"][axis] for axis in matches[0]["axes"]}
    as_chosen = not run["tuned_as"] and not best.keys() & own.keys()
    return run | {"settings": best | own, "as_chosen": as_chosen}


@lru_cache(maxsize=2)
def training_data(path: Path) -> tuple[np.ndarray, str]:
    with h5py.File(path) as file:
        return file.get("probabilities", file["train"])[()], file.attrs["digest"]


def _train_one(run: dict[str, Any], datasets: Path, folder: Path, code: str, **how: Any) -> Path:
    data, data_digest = training_data(datasets / f"{run['settings']['dataset']}.h5")
    snapshots = sorted({*run["snapshots"], run["verify_at"]} - {None})
    identity = json.dumps(
        [run["settings"], run["seed"], snapshots, data_digest, code], sort_keys=True
    )
    path = folder / f"{hashlib.sha256(identity.encode()).hexdigest()[:16]}.h5"
    done = train_with(
        run["settings"], data, seed=run["seed"], snapshots=snapshots, path=path, **how
    )
    print(f"{run['run']}: {done.seconds:.2f} s, {done.model.digest}", flush=True)
    return path


def _lock(folder: Path) -> FileLock:
    """Lock a job's checkpoints: a job can outlive a killed Snakemake and meet its successor."""
    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / "job.lock")
    try:
        lock.acquire(timeout=0)
    except Timeout:
        print(f"Waiting for an earlier job that still trains in {folder}", file=sys.stderr)
        lock.acquire()
    return lock


def _deliver(files: dict[str, Path], runs: list[dict[str, Any]], output: Path) -> None:
    output.mkdir(parents=True, exist_ok=True)
    for name, checkpoint in files.items():
        target = output / f"{name}.h5"
        target.unlink(missing_ok=True)
        try:
            os.link(checkpoint, target)
        except OSError:  # a file system without hard links
            shutil.copyfile(checkpoint, target)
    (output / "runs.json").write_text(json.dumps(runs))


def main(
    output: Path,
    checkpoints: Path,
    datasets: Path,
    *chosen_files: Path,
    runs: list[dict[str, Any]],
    code: str,
    progress: bool,
) -> None:
    chosen = [point for path in chosen_files for point in json.loads(path.read_text())]
    threads = int(os.environ.get("NUMBA_NUM_THREADS", 1))
    files, settled = {}, []
    lock = _lock(checkpoints)
    for run in runs:
        try:
            settled.append(with_chosen(run, chosen) if chosen_files else run)
            if progress:
                print(f"Training {run['run']}", file=sys.stderr)
            started = time.process_time()
            files[run["run"]] = _train_one(
                settled[-1], datasets, checkpoints, code, threads=threads, progress=progress
            )
            settled[-1]["call_seconds"] = time.process_time() - started  # with its checkpoints
        except Exception as error:
            error.add_note(run["run"])
            raise
    _deliver(files, settled, output)
    for superseded in set(checkpoints.glob("*.h5")) - set(files.values()):
        superseded.unlink()
    lock.release()

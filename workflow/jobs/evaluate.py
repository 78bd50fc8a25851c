"""Score every snapshot of some runs, and gather all that the summaries need in one HDF5 file.

The file has a group a run, with the tables `curves`, `swaps` and `energies` and the JSON
attributes `plan` (the run as the study states it) and `result`. One that diverged has no tables.
"""

import json
import os
import sys
import time
import warnings
import zlib
from collections.abc import Callable, Mapping
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import h5py
import numpy as np

from tempered_rbm import ais, exact_log_z, load_run, log_likelihood, reverse_ais
from tempered_rbm.annealing import check_gap
from tempered_rbm.annealing.interval import Estimate
from tempered_rbm.data.unseen import unseen_penalties
from tempered_rbm.exact import is_enumerable
from tempered_rbm.runs.options import OPTIONS
from tempered_rbm.samplers import Tempered, describe
from workflow.datasets.rows import columns_in
from workflow.jobs.choose import average, rounded
from workflow.machine import processor
from workflow.plan.origin import origin_of
from workflow.plan.runs import GridPoint, PlannedRun, TrainedRun, trained_runs
from workflow.plan.samplers import AUTO, BUILT_IN, preset_of
from workflow.results.schema import PASSED

NARROW = 32  # rows this short repeat often, so each distinct one is scored once
SCORED = {
    "train": "log_likelihood",
    "test": "test_log_likelihood",
    "validation": "validation_log_likelihood",
}


class Rows:
    """Rows of units, perhaps with gaps, to take a model's mean log-likelihood over."""

    def __init__(
        self,
        rows: np.ndarray,
        weights: np.ndarray | None = None,
        penalties: Callable[[Any], np.ndarray] | None = None,
    ) -> None:
        """`penalties` gives what a model adds to each row's score for its unseen levels."""
        self.all = self.distinct = rows
        self.counts, self.penalties = weights, penalties
        if rows.shape[1] <= NARROW and rows.dtype.kind != "f" and not penalties:
            codes = rows @ (1 << np.arange(rows.shape[1]))
            _, first, which = np.unique(codes, return_index=True, return_inverse=True)
            self.distinct, self.counts = rows[first], np.bincount(which, weights)

    def score(self, model: Any, log_z: float) -> float:
        scores = log_likelihood(model, self.distinct, log_z)
        scores = scores + self.penalties(model) if self.penalties else scores
        return float(np.average(scores, weights=self.counts))


def scored_rows(arrays: Any) -> dict[str, Rows]:
    """The rows of each split, from a dictionary of a data set's arrays or from their HDF5 file."""
    found = {}
    for split in filter(arrays.__contains__, SCORED):
        rows, weights, penalties = arrays[split][()], arrays.get(f"{split}_weights"), None
        if f"{split}_unseen" in arrays:
            marks = {at: own for at, own in enumerate(arrays[f"{split}_unseen"][()].T) if own.any()}
            penalties = partial(
                unseen_penalties, columns=columns_in(arrays), all_units=rows, unseen=marks
            )
        found[split] = Rows(rows, None if weights is None else weights[()], penalties)
    return found


@lru_cache(maxsize=2)
def _scored_rows(path: Path) -> tuple[dict[str, Rows], str]:
    """Each split's rows, and the data set's `content`."""
    with h5py.File(path) as file:
        return scored_rows(file), file.attrs["content"]


def _table(**columns: Any) -> np.ndarray:
    arrays = {name: np.asarray(values) for name, values in columns.items()}
    return np.rec.fromarrays(arrays.values(), [(name, a.dtype) for name, a in arrays.items()])


def likelihoods(
    run: Any, plan: PlannedRun, rows: dict[str, Rows], evaluation: dict[str, Any]
) -> tuple[np.ndarray, dict[str, Any]]:
    """The learning curve, and the scores of the run's model, which may be an earlier one."""
    method = evaluation["method"]
    if method == "auto":
        method = "exact" if is_enumerable(run.model) else "ais"
    options = {key: value for key, value in evaluation.items() if key not in ("method", "reverse")}
    options |= {"base": rows["train"].all, "threads": int(os.environ.get("NUMBA_NUM_THREADS", 1))}

    def scored(model: Any, update: int) -> tuple[Estimate, dict[str, float]]:
        if method == "exact":
            log_z = float(exact_log_z(model))
            estimate = Estimate(log_z, log_z, log_z, 0.0, np.nan, np.empty(0))
        else:
            label = f"{plan.id} at update {update}"
            print(f"AIS: {label} of {run.updates}", file=sys.stderr)
            # A seed of its own for each estimate keeps their errors independent.
            estimate = ais(model, seed=zlib.crc32(label.encode()), **options)
        scores = {
            column: rows[split].score(model, estimate.log_z) if split in rows else np.nan
            for split, column in SCORED.items()
        }
        return estimate, scores | {"log_likelihood_se": estimate.standard_error}

    first = 0 if 0 in plan.point.snapshots else 1
    snapshots = [each for each in run.snapshots if each.update >= first] or run.snapshots
    points = {snapshot.update: scored(snapshot.model, snapshot.update) for snapshot in snapshots}
    kept = [points[each.update] for each in snapshots if each.model.digest == run.digest]
    estimate, scores = kept[-1] if kept else scored(run.model, run.best_update)
    curve = _table(
        update=list(points),
        **{column: [each[column] for _, each in points.values()] for column in scores},
        round_trips=[snapshot.round_trips for snapshot in snapshots],
        seconds=[snapshot.seconds for snapshot in snapshots],
    )
    test = scores["test_log_likelihood"] + estimate.log_z  # unnormalised
    final = scores | _interval("test", test, estimate) | {"mean_log_likelihood": average(curve)}
    final |= {"log_z": estimate.log_z, "effective_sample_size": estimate.effective_sample_size}
    if method == "ais" and evaluation["reverse"]:
        starts, seed = rows.get("test", rows["train"]).all, zlib.crc32(plan.id.encode())
        reverse = reverse_ais(run.model, starts, seed=seed, **options)
        check_gap(estimate, reverse)
        final |= {"reverse_log_z": reverse.log_z, "reverse_log_z_se": reverse.standard_error}
        final |= _interval("reverse_test", test, reverse)
        final["reverse_test_log_likelihood"] = test - reverse.log_z
    known = {"method": method, "best_update": run.best_update}
    return curve, {column: rounded(value) for column, value in final.items()} | known


def _interval(name: str, unnormalised: float, of_log_z: Estimate) -> dict[str, float]:
    return {
        f"{name}_low": unnormalised - of_log_z.high,
        f"{name}_high": unnormalised - of_log_z.low,
    }


def swaps(run: Any) -> np.ndarray:
    pairs = np.triu_indices(len(run.swaps_attempted), k=1)
    return _table(
        cold=pairs[0],
        hot=pairs[1],
        attempted=run.swaps_attempted[pairs],
        accepted=run.swaps_accepted[pairs],
        probability=run.swap_probability[pairs],
        energy_gap=run.swap_energy_gap[pairs],
    )


def energies(run: Any) -> np.ndarray:
    rows = [
        (each.update, chain, beta, each.energies[chain], each.rings[chain])
        for each in run.snapshots
        if each.update > 0
        for chain, beta in enumerate(each.betas)
    ]
    return np.array(
        rows, [("update", int), ("chain", int), ("beta", float), ("energy", float), ("ring", int)]
    )


def _sampler_options(run: Any, point: GridPoint) -> dict[str, Any]:
    """All the options of a built-in sampler. For a user's, or a diverged run, just its size."""
    if run and point.settings["sampler"] in BUILT_IN:
        return describe(run.sampler)
    return {point.size_option: point.size} if point.size_option else {}


def _preset_choices(run: Any, given: Mapping[str, Any]) -> dict[str, Any]:
    """What the run took for the settings that were left to a preset or to `init`."""
    taken = {}
    if preset_of(given) or "init" in given:
        taken = {key: getattr(run.settings, key) for key in OPTIONS.keys() - {"seed", "preset"}}
        taken |= {"held_out": run.settings.held_out} if run.settings.held_out else {}
    is_tempered_preset = (
        preset_of(given) and given["sampler"] in BUILT_IN and isinstance(run.sampler, Tempered)
    )
    if is_tempered_preset or given["sampler"] == AUTO:
        taken |= describe(run.sampler)
        taken["sampler_name"] = taken.pop("name")
    return {key: value for key, value in taken.items() if key not in given}


def _record(
    group: h5py.Group, trained: TrainedRun, datasets: Path, evaluation: dict[str, Any]
) -> None:
    started, plan = time.process_time(), trained.plan
    rows, content = _scored_rows(datasets / f"{plan.dataset}.h5")
    if trained.diverged:
        result: dict[str, Any] = {"diverged": trained.diverged, "seconds": trained.call_seconds}
        result["sampler_options"] = _sampler_options(None, plan.point)
    else:
        result = _results(group, load_run(trained.file), plan, rows, evaluation)
        result["check"] = (trained.findings or PASSED) if plan.point.check else None
        result["verify_digest"] = trained.verify_digest
    result |= {
        "origin": origin_of(plan.asked, trained.data, content, evaluation),
        "call_seconds": trained.call_seconds,
        "evaluation_seconds": time.process_time() - started,
        "processor": processor(),
    }
    group.attrs["plan"] = json.dumps(plan.as_plain())
    group.attrs["result"] = json.dumps(result)


def _results(
    group: h5py.Group, run: Any, plan: PlannedRun, rows: dict[str, Rows], evaluation: dict[str, Any]
) -> dict[str, Any]:
    """Write a finished run's tables into its group, and return its row."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        group["curves"], result = likelihoods(run, plan, rows, evaluation)
    for warning in caught:
        print(f"warning: {plan.id}: {warning.message}", file=sys.stderr)
    if len(run.swaps_attempted) > 1:
        group["swaps"], group["energies"] = swaps(run), energies(run)
        result |= {"round_trips": int(run.round_trips), "barrier": float(run.barrier)}
    if statistics := run.statistics:
        result["statistics"] = json.dumps({k: rounded(v) for k, v in statistics.items()})
    return result | {
        "sampler_options": _sampler_options(run, plan.point),
        "preset_choices": _preset_choices(run, plan.point.settings),
        "digest": run.model.digest,
        "seconds": float(run.seconds),
        "warnings": len(caught),
    }


def main(output: Path, datasets: Path, *folders: Path, evaluation: dict[str, Any]) -> None:
    with h5py.File(output, "w") as file:
        for run in trained_runs(folders):
            _record(file.create_group(run.plan.id), run, datasets, evaluation)

"""Pick the best grid point of each data set, variant, sampler and size."""

import json
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from statistics import fmean
from typing import Any

import h5py
import numpy as np


def rounded(value: float) -> float:
    """Seven digits, as in the summaries, so that a choice made from those is the same."""
    return float(f"{value:.7g}")


def scores(curve: np.ndarray) -> dict[str, float]:
    """A run's final scores, and its trapezoid average from the first snapshot to the last."""
    updates, values = curve["update"], curve["log_likelihood"]
    span = updates[-1] - updates[0]
    finals = ("log_likelihood", "log_likelihood_se", "test_log_likelihood")
    average = np.trapezoid(values, updates) / span if span else values[-1]
    found = {key: curve[key][-1] for key in finals} | {"mean_log_likelihood": average}
    return {key: rounded(value) for key, value in found.items()}


def contest(run: dict[str, Any]) -> tuple[Any, ...]:
    """What the grid points that compete with each other have in common."""
    settings = run["settings"]
    return run["experiment"], settings["dataset"], run["variant"], settings["sampler"], run["size"]


def grid_point(run: dict[str, Any]) -> str:
    return run["run"].rpartition(".s")[0]


def winners(scored: Iterable[tuple[dict[str, Any], float]]) -> set[str]:
    """The grid point of each contest with the best mean over seeds; the first name on a tie."""
    contests: dict[tuple[Any, ...], dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for run, score in scored:
        if np.isnan(score):
            raise ValueError(f"{run['run']} has no held-out rows for choose_by to score")
        contests[contest(run)][grid_point(run)].append(score)
    return {
        min((-fmean(values), point) for point, values in points.items())[1]
        for points in contests.values()
    }


def main(output: Path, *evaluations: Path, score: str) -> None:
    scored = []
    for path in evaluations:
        with h5py.File(path) as file:
            for group in file.values():
                scored.append((json.loads(group.attrs["plan"]), scores(group["curves"][()])[score]))
    runs = {grid_point(run): run for run, _ in scored}
    keys = ("variant", "size", "settings", "axes")
    chosen = [{key: runs[point][key] for key in keys} for point in sorted(winners(scored))]
    output.write_text(json.dumps(chosen, indent=1))

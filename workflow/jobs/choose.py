"""Pick the best grid point of each data set, variant, sampler and size."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from pathlib import Path
from statistics import fmean
from typing import Any

import h5py
import numpy as np

from workflow.plan import origin
from workflow.plan.runs import PlannedRun


def rounded(value: float) -> float:
    """The value to seven digits, as in the summaries, so that they lead to the same choice."""
    return float(f"{value:.7g}")


def average(curve: np.ndarray) -> float:
    """The trapezoid average of the likelihood, from the first snapshot to the last."""
    updates, values = curve["update"], curve["log_likelihood"]
    span = updates[-1] - updates[0]
    return np.trapezoid(values, updates) / span if span else values[-1]


def score_of(row: Mapping[str, Any], column: str) -> float:
    return -np.inf if isinstance(row.get("diverged"), str) else rounded(row[column])


def winners(scored: Iterable[tuple[PlannedRun, float]]) -> set[str]:
    """The id of each grid point that beats its rivals' means over seeds; the first on a tie.

    A seed that diverged scores -inf. A point with more such seeds loses, whatever its mean.
    """
    groups: dict[tuple[Any, ...], dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for run, score in scored:
        if np.isnan(score):
            raise ValueError(f"{run.id} has no held-out rows for choose_by to score")
        groups[run.rivals][run.point_id].append(score)
    return {
        min((values.count(-np.inf), -fmean(values), point) for point, values in points.items())[2]
        for points in groups.values()
    }


def main(
    output: Path, datasets: Path, *evaluations: Path, score: str, expected: dict[str, Any]
) -> None:
    scored, origins = [], []
    for path in evaluations:
        with h5py.File(path) as file:
            for group in file.values():
                run = PlannedRun.from_plain(json.loads(group.attrs["plan"]))
                result = json.loads(group.attrs["result"])
                scored.append((run, score_of(result, score)))
                origins.append((run.id, result.get("origin")))
    origin.check(origins, origin.Expected(**expected).origins(datasets))
    points = {run.point_id: run.point for run, _ in scored}
    chosen = [asdict(points[name]) for name in sorted(winners(scored))]
    output.write_text(json.dumps(chosen, indent=1))

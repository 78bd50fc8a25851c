"""A study's settings for the toy trainer, and what one run with them gives."""

from collections.abc import Iterable, Mapping
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any

import h5py
import numpy as np

from tempered_rbm import exact_log_z
from workflow.jobs.evaluate import Rows
from workflow.studies.objections.toy_trainer.trainer import sampler_from, train

OF_TRAINING = ("hidden", "updates", "learning_rate", "weight_scale", "snapshots")


def grid_points(settings: Mapping[str, Any]) -> list[dict[str, Any]]:
    """The settings once for each combination of the values under `grid`."""
    fixed, grid = dict(settings), settings.get("grid", {})
    fixed.pop("grid", None)
    return [fixed | dict(zip(grid, values, strict=True)) for values in product(*grid.values())]


def in_one_cell(numbers: Iterable[float]) -> str:
    return " ".join(f"{number:.6g}" for number in numbers)


@cache
def data_in(folder: Path, name: str) -> Rows:
    with h5py.File(folder / f"{name}.h5") as file:
        return Rows(file["train"][()])


def run(settings: Mapping[str, Any], seed: int, data: Rows) -> dict[str, Any]:
    """The exact scores and statistics of one run. Keys not in OF_TRAINING go to the sampler."""
    how = {key: value for key, value in settings.items() if key in OF_TRAINING}
    options = {key: value for key, value in settings.items() if key not in (*how, "dataset")}
    trained = train(data.all, sampler_from(options), seed=seed, **how)
    curve = [data.score(model, exact_log_z(model)) for model in trained.models]
    return trained.statistics | {
        "log_likelihood": curve[-1],
        "mean_log_likelihood": np.trapezoid(curve) / (len(curve) - 1),
        "seconds": trained.seconds,
        "digest": trained.models[-1].digest,
    }

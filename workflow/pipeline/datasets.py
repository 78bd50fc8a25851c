"""Write a built-in data set as HDF5.

The file holds `train` (0/1), and perhaps `test` (0/1, held out) and `probabilities`, which
training then draws from afresh while `train`, one fixed draw, is what gets scored.
"""

import hashlib
from pathlib import Path
from typing import Any

import h5py
import numpy as np

from workflow.pipeline import mnist, synthetic


def generate(dataset: dict[str, Any]) -> tuple[dict[str, np.ndarray], float]:
    """A data set's arrays, and its generating distribution's mean log-likelihood or NaN."""
    kind, seed = dataset["kind"], dataset.get("seed", 0)
    if kind == "mnist":
        per_class, validation = dataset.get("per_class"), dataset.get("validation", 0)
        return mnist.split(per_class, validation, dataset.get("binarize", "sample"), seed), np.nan
    if kind == "toy":
        rows = synthetic.toy(dataset["flip"], dataset.get("rows", 10_000), seed)
        return {"train": rows}, synthetic.toy_log_likelihood(rows, dataset["flip"])
    rows = {"bars_and_stripes": synthetic.bars_and_stripes, "shifter": synthetic.shifter}[kind]()
    return {"train": rows}, synthetic.empirical_log_likelihood(rows)


def save(path: Path, arrays: dict[str, np.ndarray], best_log_likelihood: float) -> None:
    learnt = np.ascontiguousarray(arrays.get("probabilities", arrays["train"]))
    with h5py.File(path, "w") as file:
        file.update(arrays)
        file.attrs["best_log_likelihood"] = best_log_likelihood
        file.attrs["digest"] = f"{learnt.shape} {hashlib.sha256(learnt.data).hexdigest()}"


def main(output: Path, *, dataset: dict[str, Any]) -> None:
    save(output, *generate(dataset))

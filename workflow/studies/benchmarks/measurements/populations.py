"""Compare a model's shares of its data's k-means clusters with the data's own."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import h5py
import numpy as np
import scipy  # which imports its parts on first use; planning imports this module

from tempered_rbm import load_run, sample
from workflow.jobs import judge
from workflow.plan.measurements import Given, Needs

KEYS = {
    "experiments": {"$ref": "#/$defs/texts"},
    "clusters": {"$ref": "#/$defs/count"},
    "samples": {"$ref": "#/$defs/count"},  # of a model that is too large to enumerate
}
REQUIRED = tuple(KEYS)
RESTARTS = 20


def needs(options: dict[str, Any]) -> Needs:
    return Needs(experiments=options["experiments"], split=True)


def measure(options: dict[str, Any], given: Given) -> Iterator[dict[str, Any]]:
    for trained in given.runs:
        plan, run = trained.plan, load_run(trained.file)
        centres, of_data = _clusters(given.datasets / f"{plan.dataset}.h5", options["clusters"])
        if run.model.hidden <= judge.MOST_HIDDEN:
            method, rows, warned = "enumeration", judge.Enumerated(run.model).rows(), None
        else:
            method = "sample"
            rows, warned = judge.with_warnings(sample, run, "auto", options["samples"], plan.seed)
        shares = _shares(rows, centres)
        yield {
            "run": plan.id,
            "judged_by": method,
            "samples": len(rows),
            "data_shares": judge.as_text(of_data),
            "model_shares": judge.as_text(shares),
            "share_error": judge.total_variation(shares, of_data),
            "sample_warnings": warned,
        }


@cache
def _clusters(dataset: Path, count: int) -> tuple[np.ndarray, np.ndarray]:
    """The centres and their shares of the data, the largest first."""
    with h5py.File(dataset) as file:
        rows = file["train"][()].astype(np.float32)
    centres, _ = scipy.cluster.vq.kmeans(rows, count, iter=RESTARTS, seed=0)
    shares = _shares(rows, centres)
    order = np.argsort(-shares, kind="stable")
    return centres[order], shares[order]


def _shares(rows: np.ndarray, centres: np.ndarray) -> np.ndarray:
    nearest, _ = scipy.cluster.vq.vq(rows.astype(np.float32), centres)
    return np.bincount(nearest, minlength=len(centres)) / len(rows)

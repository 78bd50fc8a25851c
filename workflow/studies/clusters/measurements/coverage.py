"""Hold AIS's intervals against the exact log Z of trained models."""

import zlib
from collections.abc import Iterator
from typing import Any

import h5py

from tempered_rbm import ais, exact_log_z, load_run
from workflow.jobs.judge import with_warnings
from workflow.plan.measurements import Given, Needs

KEYS = {"jobs": {"$ref": "#/$defs/texts"}, "steps": {"$ref": "#/$defs/counts"}}
REQUIRED = ("jobs", "steps")
BASE_ROWS = 10_000  # enough for the units' means and the clusters


def needs(options: dict[str, Any]) -> Needs:
    return Needs(jobs=options["jobs"], split=True)


def measure(options: dict[str, Any], given: Given) -> Iterator[dict[str, Any]]:
    for run in given.runs:
        model = load_run(run.file).model
        with h5py.File(given.datasets / f"{run.plan.dataset}.h5") as file:
            base = file["train"][:BASE_ROWS]
        exact = exact_log_z(model)
        for steps in options["steps"]:
            seed = zlib.crc32(f"{run.plan.id} {steps}".encode())
            found, warned = with_warnings(ais, model, base, steps=steps, seed=seed)
            yield {
                "run": run.plan.id,
                "dataset": run.plan.dataset,
                "steps": steps,
                "error": found.log_z - exact,
                "low_error": found.low - exact,
                "high_error": found.high - exact,
                "standard_error": found.standard_error,
                "warnings": warned,
            }

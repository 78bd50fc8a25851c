"""Estimate the log Z of trained models again, from the modes that their data's rows lead to."""

import zlib
from collections.abc import Iterator
from typing import Any

import h5py

from tempered_rbm import ais, load_run
from workflow.jobs.judge import with_warnings
from workflow.plan.measurements import Given, Needs

KEYS = {"runs": {"$ref": "#/$defs/texts"}, "steps": {"$ref": "#/$defs/count"}}
REQUIRED = tuple(KEYS)


def needs(options: dict[str, Any]) -> Needs:
    return Needs(runs=options["runs"], split=True, seconds=options["steps"] / 1000)


def measure(options: dict[str, Any], given: Given) -> Iterator[dict[str, Any]]:
    for run in given.runs:
        with h5py.File(given.datasets / f"{run.plan.dataset}.h5") as file:
            rows = file["train"][()]
        model, seed = load_run(run.file).model, zlib.crc32(run.plan.id.encode())
        found, warned = with_warnings(ais, model, rows, steps=options["steps"], seed=seed)
        yield {
            "run": run.plan.id,
            "checked_log_z": found.log_z,
            "checked_standard_error": found.standard_error,
            "checked_warnings": warned,
        }

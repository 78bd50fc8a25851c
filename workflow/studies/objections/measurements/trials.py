"""Runs of the toy trainer, whose samplers are not the library's."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from workflow.plan.measurements import Given, Needs
from workflow.plan.study import Study
from workflow.plan.study_file import closed

_SEEDS = closed({"first": {"$ref": "#/$defs/whole"}, "count": {"$ref": "#/$defs/count"}})
_TRIAL = {
    "datasets": {"$ref": "#/$defs/texts"},
    "settings": {"type": "object"},
    "samplers": {"type": "object", "additionalProperties": {"type": "object"}},
    "seeds": _SEEDS | {"required": ["first", "count"]},
}
KEYS = {"named": {"type": "object", "additionalProperties": closed(_TRIAL, tuple(_TRIAL))}}
REQUIRED = ("named",)


def needs(options: dict[str, Any]) -> Needs:
    datasets = [name for each in options["named"].values() for name in each["datasets"]]
    return Needs(datasets=datasets, seconds=250)  # the sum of `seconds` in the published table


def measure(options: dict[str, Any], given: Given) -> Iterator[dict[str, Any]]:
    # Imported here, since every start of Snakemake reads this module.
    from workflow.studies.objections.toy_trainer import jobs

    for planned in jobs.planned_trials(options["named"]):
        yield jobs.trial_row(planned, jobs.data_in(given.datasets, planned["dataset"]))


def faults(
    study: Study, folder: Path, count: int | None, seed: int | None
) -> list[tuple[str, str]]:
    from workflow.studies.objections.toy_trainer import verify

    return verify.faults(study, folder, count, seed)

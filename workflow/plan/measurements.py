"""A module measurements/NAME.py in a study's folder lets any study have the top-level key NAME.

That adds the table NAME.csv to its summaries, with the columns of NAME.yaml. The module has:

KEYS, REQUIRED          the JSON schema of each of its options, and those that must be given
needs(options)          what must exist first, as `Needs`
measure(options, given) its rows
faults(study, folder, count, seed)  optional: what `verify` finds in a sample of its published rows
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from workflow.plan.catalogue import module_at
from workflow.plan.runs import TrainedRun
from workflow.results.schema import MEASUREMENTS


@dataclass(frozen=True)
class Needs:
    """Runs may be named singly, by training job or by experiment; their data sets come along."""

    runs: Sequence[str] = ()
    jobs: Sequence[str] = ()
    experiments: Sequence[str] = ()
    datasets: Sequence[str] = ()
    files: Sequence[str] = ()
    settings: Sequence[Mapping[str, Any]] = ()  # that it trains with itself, to be checked early
    reads_tables: bool = False  # with the library, so that an edit in its tables/ repeats it
    every_core: bool = False  # so that no other job disturbs it
    seconds: float = 0  # about how long each of its jobs takes; by default 2 for each run read
    split: bool = False  # measure the runs of each training job in a job of their own


@dataclass(frozen=True)
class Given:
    runs: Sequence[TrainedRun]
    datasets: Path  # the folder with NAME.h5 for each data set
    study_folder: Path


def module(table: str) -> ModuleType:
    return import_module(module_at(MEASUREMENTS[table]))

"""Processor time of an update: each sampler on each case, and its growth with each size."""

import sys
from collections.abc import Iterator, Mapping
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from operator import itemgetter
from typing import Any

import h5py
import numpy as np
from tqdm import tqdm

from tempered_rbm.samplers import Tempered
from workflow.machine import processor
from workflow.plan.grid import flattened
from workflow.plan.measurements import Given, Needs
from workflow.plan.samplers import train_with
from workflow.plan.study_file import closed

ROWS = 1000  # the cost of an update does not depend on how many rows there are
FEWEST_UPDATES = 4
SIZES = ("visible", "hidden", "chains")

_SETTINGS = {"$ref": "#/$defs/settings"}
_SEVERAL = {"type": "array", "minItems": 1, "items": _SETTINGS}
KEYS = {
    "repeats": {"$ref": "#/$defs/count"},
    "turns": {"$ref": "#/$defs/count"},
    "seconds": {"type": "number", "exclusiveMinimum": 0},
    "samplers": _SEVERAL,
    "cases": _SEVERAL,
    "growth": closed(
        {"case": _SETTINGS, "samplers": _SEVERAL}
        | {size: {"$ref": "#/$defs/counts"} for size in SIZES},
        required=("case", "samplers"),
    ),
}
REQUIRED = ("repeats", "seconds", "samplers", "cases")


class Case:
    """One sampler at one size, with enough updates to last about `seconds`."""

    def __init__(self, series: str, settings: dict[str, Any], given: Given, seconds: float) -> None:
        with h5py.File(given.datasets / f"{settings['dataset']}.h5") as file:
            data = file["train"][:ROWS]
        width = data.shape[1]
        visible = settings.get("visible", width)
        # Thinning or repeating columns changes the width and keeps the share of ones.
        self.data = np.ascontiguousarray(data[:, np.arange(visible) * width // visible])
        self.series = series
        self.study_folder = given.study_folder
        (self.settings,) = flattened([_for_training(settings)], given.study_folder)
        updates = FEWEST_UPDATES
        self.measure(0, updates)  # loads the compiled kernels
        while (taken := self.measure(0, updates)["seconds_per_update"] * updates) < seconds / 4:
            updates *= 4
        self.updates = max(FEWEST_UPDATES, round(updates * seconds / taken))

    def measure(self, repeat: int, updates: int) -> dict[str, Any]:
        settings = self.settings | {"updates": updates}
        run = train_with(settings, self.data, self.study_folder, seed=repeat, snapshots=1)
        tempered = isinstance(run.sampler, Tempered)
        return {
            "dataset": settings["dataset"],
            "sampler": settings["sampler"],
            "visible": self.data.shape[1],
            "hidden": settings["hidden"],
            "chains": run.sampler.chains if tempered else None,
            "steps": getattr(run.sampler, "steps", None),
            "batch_size": settings["batch_size"],
            "repeat": repeat,
            "seconds_per_update": float(f"{run.seconds / updates:.5g}"),
            "series": self.series,
            "processor": processor(),
        }


def planned_cases(timing: Mapping[str, Any]) -> Iterator[tuple[str, dict[str, Any]]]:
    for case in timing["cases"]:
        for sampler in timing["samplers"]:
            yield "table3", case | sampler
    growth = timing.get("growth", {})
    for size in SIZES:
        for value in growth.get(size, []):
            for sampler in growth["samplers"]:
                yield size, growth["case"] | sampler | {size: value}


def least_seconds(timing: Mapping[str, Any]) -> float:
    """The processor time of all the turns, leaving out the start of each process."""
    turns = sum(1 if name in SIZES else timing.get("turns", 1) for name, _ in planned_cases(timing))
    return timing["repeats"] * turns * timing["seconds"]


def _for_training(settings: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in settings.items() if key != "visible"}


def needs(options: dict[str, Any]) -> Needs:
    cases = [_for_training(settings) for _, settings in planned_cases(options)]
    datasets = [case.get("dataset", "") for case in cases]
    return Needs(datasets=datasets, settings=cases, every_core=True, seconds=least_seconds(options))


def measure(options: dict[str, Any], given: Given) -> Iterator[dict[str, Any]]:
    cases = [Case(*case, given, options["seconds"]) for case in planned_cases(options)]
    # Times may differ from process to process, so each repeat gets a fresh one.
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as fresh:
        repeats = range(options["repeats"])
        timed = fresh.map(partial(_one_repeat, cases, options.get("turns", 1)), repeats)
        for rows in tqdm(timed, "timing", len(repeats), file=sys.stderr, mininterval=10):
            yield from rows


def _one_repeat(cases: list[Case], turns: int, repeat: int) -> list[dict[str, Any]]:
    """The row of each case's fastest turn. All turns do the same work, and noise only adds time."""
    for case in {case.settings["sampler"]: case for case in cases[::-1]}.values():
        case.measure(repeat, FEWEST_UPDATES)  # loads the compiled kernels
    rows: dict[Case, list[dict[str, Any]]] = {case: [] for case in cases}
    for turn in range(turns):
        # Every other turn is reversed, so that a machine's drift falls on all cases alike.
        for case in cases[::-1] if (repeat + turn) % 2 else cases:
            # Samplers differ by a percent and sizes by a factor, so a size needs only one turn.
            if turn == 0 or case.series not in SIZES:
                rows[case].append(case.measure(repeat, case.updates))
    return [min(taken, key=itemgetter("seconds_per_update")) for taken in rows.values()]

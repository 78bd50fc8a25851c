"""Processor time of an update: each sampler on each case, and its growth with each size."""

import csv
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import h5py
import numpy as np
from tqdm import tqdm

from workflow.pipeline.machine import processor
from workflow.pipeline.train import train_with

ROWS = 1000  # the cost of an update does not depend on how many rows there are
FEWEST_UPDATES = 4
SIZES = ("visible", "hidden", "chains")


class Case:
    """One sampler at one size, with enough updates to last about `seconds`."""

    def __init__(self, series: str, settings: dict[str, Any], folder: Path, seconds: float) -> None:
        with h5py.File(folder / f"{settings['dataset']}.h5") as file:
            data = file["train"][:ROWS]
        width = data.shape[1]
        visible = settings.get("visible", width)
        # Thinning or repeating columns changes the width and keeps the share of ones.
        self.data = np.ascontiguousarray(data[:, np.arange(visible) * width // visible])
        self.series = series
        self.settings = {key: value for key, value in settings.items() if key != "visible"}
        self.updates = FEWEST_UPDATES
        self.measure(0)  # loads the compiled kernels
        while (taken := self.measure(0)["seconds_per_update"] * self.updates) < seconds / 4:
            self.updates *= 4
        self.updates = max(FEWEST_UPDATES, round(self.updates * seconds / taken))

    def measure(self, repeat: int) -> dict[str, Any]:
        settings = self.settings | {"updates": self.updates}
        run = train_with(settings, self.data, seed=repeat, snapshots=1)
        tempered = settings["sampler"] in ("pt", "ptee")
        return {
            "dataset": settings["dataset"],
            "sampler": settings["sampler"],
            "visible": self.data.shape[1],
            "hidden": settings["hidden"],
            "chains": run.sampler.chains if tempered else None,
            "steps": getattr(run.sampler, "steps", None),
            "batch_size": settings["batch_size"],
            "repeat": repeat,
            "seconds_per_update": float(f"{run.seconds / self.updates:.5g}"),
            "series": self.series,
            "processor": processor(),
        }


def planned_cases(timing: dict[str, Any]) -> Iterator[tuple[str, dict[str, Any]]]:
    for case in timing["cases"]:
        for sampler in timing["samplers"]:
            yield "table3", case | sampler
    growth = timing.get("growth", {})
    for size in SIZES:
        for value in growth.get(size, []):
            for sampler in growth["samplers"]:
                yield size, growth["case"] | sampler | {size: value}


def main(output: Path, datasets: Path, *, timing: dict[str, Any]) -> None:
    cases = [Case(*case, datasets, timing["seconds"]) for case in planned_cases(timing)]
    rows = []
    # Interleaved, and reversed every other time, so that a machine's drift falls on all alike.
    for repeat in tqdm(range(timing["repeats"]), desc="timing", file=sys.stderr, mininterval=10):
        rows += [case.measure(repeat) for case in (cases[::-1] if repeat % 2 else cases)]
    with output.open("w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)

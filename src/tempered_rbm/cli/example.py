"""``tempered-rbm example``: the table that the manual's examples use."""

import argparse
from importlib.resources import files
from pathlib import Path

from .output import Report

CREDIT = (
    "The data are by Gorman, Williams & Fraser (2014) and the Palmer Station LTER, as published "
    "by Horst, Hill & Gorman (2020), under CC0."
)


def run(options: argparse.Namespace, report: Report) -> None:
    path, table = Path(options.output), (files(__package__) / "penguins.csv").read_bytes()
    if path.exists() and path.read_bytes() != table:
        raise ValueError(f"{path} exists and holds something else; choose another name for -o")
    path.write_bytes(table)
    report.say(f"Wrote the Palmer penguins to {path}. {CREDIT}")
    report.record(output=str(path))

"""Group the runs of any study by setting, so that only the seed differs within a group."""

from collections.abc import Iterator

import pandas as pd

SETTING = [
    "experiment",
    "dataset",
    "label",
    "variant",
    "rings",
    "steps",
    "learning_rate",
    "options",
]


def by_setting(runs: pd.DataFrame) -> Iterator[pd.DataFrame]:
    for _, group in runs.groupby(SETTING, sort=False, dropna=False):
        yield group


def describe(runs: pd.DataFrame) -> str:
    """A setting in a few words, such as "PTEE10, 5 rings, rate 0.01"."""
    run = runs.iloc[0]
    words = [run["label"]]
    if run["variant"]:
        words.append(run["variant"])
    if pd.notna(run["rings"]):
        words.append(f"{run['rings']:.0f} rings")
    return ", ".join([*words, f"rate {run['learning_rate']:g}"])


def place(runs: pd.DataFrame) -> str:
    """The data set of some runs, and their experiment if it has a name of its own."""
    experiment, dataset = runs.iloc[0][["experiment", "dataset"]]
    return dataset if experiment == dataset else f"{experiment}: {dataset}"

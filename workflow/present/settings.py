"""Group the runs of any study by setting, so that only the seed differs within a group."""

import json

import pandas as pd

from workflow.plan.runs import OWN_OPTION
from workflow.results.summaries import own_name, points_of, preset_choices

SIZES = ["steps", "hidden", "batch_size", "updates"]


def by_setting(runs: pd.DataFrame) -> list[pd.DataFrame]:
    """The runs of each setting. Their ids group them, since a preset's choices vary by seed."""
    return [group for _, group in runs.groupby(points_of(runs), sort=False)]


def variant_of(runs: pd.DataFrame) -> tuple[str, ...]:
    """A key that is the same for all grid points of a variant: its label, then any other names."""
    run = runs.iloc[0]
    options = json.loads(run["options"])
    rules = [own_name(value) for key, value in options.items() if not key.startswith(OWN_OPTION)]
    return run["label"], run["variant"], *filter(None, [*rules, options.get("preset")])


def describe(runs: pd.DataFrame) -> str:
    """A setting in a few words, such as "PTEE10, 5 rings, rate 0.01"."""
    run = runs.iloc[0]
    words = list(filter(None, variant_of(runs)))
    for key, value in json.loads(run["options"]).items():
        if key.startswith(OWN_OPTION):
            words.append(f"{key.removeprefix(OWN_OPTION)} {value}")
    if pd.notna(run["rings"]):
        words.append(f"{run['rings']:.0f} rings")
    if pd.notna(run["learning_rate"]) and "learning_rate" not in preset_choices(run):
        words.append(f"rate {run['learning_rate']:g}")
    return ", ".join(words)


def distinguish(settings: list[pd.DataFrame]) -> list[str]:
    """Describe each setting, adding whatever else tells it from one described the same."""
    names = [describe(runs) for runs in settings]
    extras = [
        runs.iloc[0][SIZES].to_dict() | json.loads(runs["options"].iloc[0]) for runs in settings
    ]
    full = []
    for name, own in zip(names, extras, strict=True):
        alike = [other for twin, other in zip(names, extras, strict=True) if twin == name]
        differing = [key for key in own if any(str(x.get(key)) != str(own[key]) for x in alike)]
        full.append(", ".join([name, *(f"{key} {own[key]}" for key in differing)]))
    return full


def place(runs: pd.DataFrame) -> str:
    """The data set of some runs, and their experiment if it has a name of its own."""
    experiment, dataset = runs.iloc[0][["experiment", "dataset"]]
    return dataset if experiment == dataset else f"{dataset} ({experiment})"

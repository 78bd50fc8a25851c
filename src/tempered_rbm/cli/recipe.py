"""From flags to the sampler and the settings of a run. A flag that was not given is None."""

import argparse
import dataclasses
import os
import warnings
from typing import Any

from ..samplers.registry import PRESETS, SAMPLERS

SAMPLER_NAMES = (*PRESETS, *SAMPLERS)
SAMPLER_FLAGS = ("chains", "rings", "steps")
TRAINING_FLAGS = (
    "hidden",
    "updates",
    "batch_size",
    "learning_rate",
    "seed",
    "centred",
    "optimizer",
    "weight_decay",
    "l1",
)
DEFAULTS: dict[str, Any] = {  # for every sampler but auto, which chooses its own
    "chains": 10,
    "hidden": 64,
    "updates": 10_000,
    "batch_size": 32,
    "learning_rate": 0.1,
    "seed": 0,
}


def _given(options: argparse.Namespace, flags: tuple[str, ...]) -> dict[str, Any]:
    return {flag: value for flag in flags if (value := getattr(options, flag)) is not None}


def recipe(options: argparse.Namespace, rows: int, columns: int, init: Any) -> dict[str, Any]:
    """The sampler and the settings, as arguments of `train`. `init` is a run, or None."""
    from ..presets import resolved  # the parser imports this module, and must stay light
    from ..training.settings import carried_over

    given, sizes = _given(options, TRAINING_FLAGS), {}
    if init:
        given = {"hidden": init.model.hidden} | given
    if init and options.sampler is None and type(init.sampler) in SAMPLERS.values():
        name, source, given = init.sampler.name, init.sampler, carried_over(init, given) | given
    else:
        name = source = options.sampler or _default_sampler(options.output)
        if name != "auto":
            chains = options.chains or DEFAULTS["chains"]
            sizes = {"chains": chains, "rings": max(1, chains // 2)}
            given = _usual(rows, columns, given.get("optimizer")) | given
    sampler, settings = resolved(source, (rows, columns), **given)
    accepted = {field.name for field in dataclasses.fields(sampler)}
    asked = _given(options, SAMPLER_FLAGS)
    for flag in sorted(asked.keys() - accepted):
        warnings.warn(f"--{flag} does not apply to --sampler {name}; ignored", stacklevel=1)
    changes = {key: value for key, value in (sizes | asked).items() if key in accepted}
    return settings | {"sampler": dataclasses.replace(sampler, **changes), "init": init}


def _usual(rows: int, columns: int, optimizer: str | None) -> dict[str, Any]:
    return {
        "hidden": min(DEFAULTS["hidden"], columns),
        "updates": DEFAULTS["updates"],
        "batch_size": min(DEFAULTS["batch_size"], rows),
        "learning_rate": None if optimizer == "adam" else DEFAULTS["learning_rate"],
    }


def _default_sampler(run: str) -> str:
    """A run that release 1 began with no --sampler has that release's default."""
    from ..runs.file import load_run

    if os.path.isfile(run):
        saved = load_run(run)
        if (
            saved.settings.preset != "auto"
            and getattr(saved.sampler, "reference", "") == "base_rate"
        ):
            return "recommended"
    return "auto"

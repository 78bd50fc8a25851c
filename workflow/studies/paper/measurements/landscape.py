"""A trained toy model's energy along a path of single pixel flips through the four modes."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from tempered_rbm import RBM, load_run
from workflow.datasets.synthetic import TOY_MODES
from workflow.plan.measurements import Given, Needs

KEYS = {"run": {"type": "string"}}
REQUIRED = ("run",)
ROUTE = (0, 2, 1, 3)  # off, left, on, right: each leg flips half of the pixels


def path_through_modes() -> tuple[np.ndarray, dict[int, int]]:
    """The states on the path, and a map from the steps that reach a mode to that mode."""
    states = [TOY_MODES[ROUTE[0]]]
    modes = {0: ROUTE[0]}
    for mode in ROUTE[1:]:
        for pixel in np.flatnonzero(states[-1] != TOY_MODES[mode]):
            states.append(states[-1].copy())
            states[-1][pixel] ^= 1
        modes[len(states) - 1] = mode
    return np.array(states), modes


def lowest_energy(model: RBM, states: np.ndarray) -> np.ndarray:
    """The minimum of E(v, h) over h, at which a hidden unit is on if its input is positive."""
    inputs = states @ model.weights + model.hidden_bias
    return -(states @ model.visible_bias) - np.maximum(inputs, 0).sum(axis=1)


def needs(options: dict[str, Any]) -> Needs:
    return Needs(runs=[options["run"]])


def measure(options: dict[str, Any], given: Given) -> Iterator[dict[str, Any]]:
    (run,) = given.runs
    model = load_run(run.file).model
    states, modes = path_through_modes()
    if model.visible != states.shape[1]:
        raise ValueError(f"landscape needs a run on a toy data set, and {run.plan.id} is none")
    for step, energy in enumerate(lowest_energy(model, states)):
        yield {"run": run.plan.id, "step": step, "energy": energy, "mode": modes.get(step)}

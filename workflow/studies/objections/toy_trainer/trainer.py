"""Train or sample with batches of one row, as in the paper's toy experiment."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from itertools import pairwise
from typing import Any

import numba
import numpy as np

from tempered_rbm import RBM
from tempered_rbm.kernels.layout import Doubles, Integers
from tempered_rbm.kernels.randomness import Key, Stream, branch, fill_shuffled, stream_key
from tempered_rbm.training.start import random_model
from workflow.errors import unknown
from workflow.studies.objections.toy_trainer.floored import Floored
from workflow.studies.objections.toy_trainer.network import Network, learn, model_of, network_of
from workflow.studies.objections.toy_trainer.tempering import Tempering

SAMPLERS: dict[str, type[Tempering | Floored]] = {"tempering": Tempering, "floored": Floored}


@dataclass(frozen=True)
class Trained:
    models: list[RBM]  # at evenly spaced updates, from the first model to the last
    statistics: dict[str, Any]
    seconds: float


def sampler_from(settings: Mapping[str, Any]) -> Tempering | Floored:
    """The sampler that `kind` names, by default tempering, with the other keys as its options."""
    options = dict(settings)
    kind = options.pop("kind", "tempering")
    if kind not in SAMPLERS:
        raise unknown("kind of toy sampler", kind, SAMPLERS)
    known = [each.name for each in fields(SAMPLERS[kind])]
    if stray := [key for key in options if key not in known]:
        raise unknown(f"option of '{kind}':", stray[0], known)
    return SAMPLERS[kind](**options)


def train(
    data: np.ndarray,
    sampler: Tempering | Floored,
    *,
    hidden: int,
    updates: int,
    learning_rate: float,
    seed: int,
    weight_scale: float = 0.01,
    snapshots: int = 1,
) -> Trained:
    """The first weights and the order of the rows are those of the library's `train`."""
    network = network_of(random_model(data.shape[1], hidden, weight_scale, seed))
    order = np.empty(updates, np.int64)
    fill_shuffled(stream_key(seed, Stream.ORDER), len(data), 0, order)
    rows = (data.astype(np.int64) @ (1 << np.arange(data.shape[1])))[order]
    rates = learning_rate * (1 - np.arange(updates) / updates)
    state, key = sampler.start(), stream_key(seed, Stream.TRAIN)
    samples, models, seconds = np.empty(updates, np.int64), [model_of(network)], 0.0
    _advance(sampler.step, state, network, rows, rates, 0, 0, key, samples)  # compiles
    for start, stop in pairwise(updates * at // snapshots for at in range(snapshots + 1)):
        began = time.process_time()
        _advance(sampler.step, state, network, rows, rates, start, stop, key, samples)
        seconds += time.process_time() - began
        models.append(model_of(network))
    return Trained(models, sampler.statistics(state), seconds)  # type: ignore[arg-type]


def sample(model: RBM, sampler: Tempering | Floored, steps: int, seed: int) -> Integers:
    """The coldest chain's visible state after each step on a fixed model; bit j is unit j."""
    samples, rows, rates = np.empty(steps, np.int64), np.zeros(0, np.int64), np.zeros(0)
    key = stream_key(seed, Stream.SAMPLE)
    _advance(sampler.step, sampler.start(), network_of(model), rows, rates, 0, steps, key, samples)
    return samples


# Not cached on disk: Numba would miss an edit to a step, which lives in another file.
@numba.njit(_nrt=False, error_model="numpy")  # type: ignore[call-overload]
def _advance(
    step: Callable[..., None],
    state: Any,
    network: Network,
    rows: Integers,
    rates: Doubles,
    start: int,
    stop: int,
    key: Key,
    samples: Integers,
) -> None:
    for update in range(start, stop):
        step(state, network, update, branch(key, update))
        samples[update] = state.visible[0]
        if len(rows):
            learn(network, rows[update], samples[update], rates[update])

"""What `partial_fit` carries from one batch to the next."""

import copy
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..clusters import Clusters
from ..data.dataset import Dataset
from ..engine.loop import Loop
from ..model import Doubles
from ..samplers import Sampler
from ..samplers.contract import State


class _Progress(NamedTuple):
    """What `partial_fit` carries on from, beside the public attributes."""

    seed: int
    updates: int
    sampler: Sampler
    state: State
    rows: int  # seen so far
    means: Doubles  # of those rows
    clusters: Clusters | None = None  # fitted to the earliest rows, if anything needed them
    modes: NDArray[np.float32] | None = None  # of the model that `fit` ended with


def pooled(data: Dataset, past: _Progress | None) -> Dataset:
    """Return `data` with the number and the means of all rows seen so far.

    Centring on one batch's own means would bias the gradient, and the reference would jump about.
    """
    seen = copy.copy(data)
    if past and len(past.means) == data.units:
        seen.rows += past.rows
        seen.means = (data.means * data.rows + past.means * past.rows) / seen.rows
        if past.clusters:
            seen.clusters = past.clusters
    return seen


def restore(loop: Loop, sampler: Sampler, past: _Progress | None, h_samples: Any) -> None:
    """Load into `loop` whatever past state still fits, as the user may have changed parameters."""
    state = loop.saved()
    moments = state["moments"]
    if past and past.sampler == sampler and past.state["hidden"].shape == state["hidden"].shape:
        state = past.state | {"hidden": past.state["hidden"].copy()}
    elif past and past.state["hidden_means"].shape == state["hidden_means"].shape:
        state["hidden_means"] = past.state["hidden_means"]
    if past and np.shape(past.state.get("moments", 0)) == moments.shape:
        moments = past.state["moments"]
    state["moments"] = moments
    coldest, samples = state["rows"][:, 0], np.asarray(h_samples)
    if samples.shape == state["hidden"][coldest].shape:
        state["hidden"][coldest] = samples
    loop.restore(state, past.updates if past else 0)

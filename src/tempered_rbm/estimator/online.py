"""What `partial_fit` carries from one batch to the next."""

import copy
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..auto.recipe import online_options
from ..clusters import Clusters
from ..data.dataset import Dataset
from ..engine.loop import Loop
from ..kernels import layout
from ..model import RBM, Doubles
from ..samplers import CD, Sampler
from ..samplers.contract import State
from ..samplers.identity import is_own
from ..training.request import Request
from ..training.schedule import method
from ..training.settings import Plan, choices, planned


class _Progress(NamedTuple):
    """The state from which `partial_fit` continues, apart from the public attributes."""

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


def online_plan(data: Dataset, request: Request) -> Plan:
    """Return the plan for learning from one batch at a time, which has no rounds."""
    chosen = choices(data, request)
    if chosen.in_rounds:
        options = online_options(data, chosen.options.get("batch_size")) | chosen.options
        chosen = chosen._replace(options=options, in_rounds=False)
    return planned(chosen, request)


class OnlineLoop(Loop):
    """A loop that makes one update from each batch of `rows` rows, at a constant rate."""

    def __init__(self, model: RBM, plan: Plan, seed: int, rows: int) -> None:
        sampler, settings = plan.sampler, plan.settings
        # A sampler of one's own may start from the batch, as CD does.
        count = rows if isinstance(sampler, CD) or is_own(sampler) else settings.batch_size
        super().__init__(
            model, sampler, count, seed, plan.data, rows, settings.centred, method=method(settings)
        )
        self.plan, self.rows = plan, rows

    def carry_on(self, past: _Progress | None, h_samples: Any) -> None:
        """Load whatever past state still fits, as the user may have changed parameters."""
        state, old = self.saved(), past.state if past else {}
        fitting = {k: old[k] for k in old if k in state and old[k].shape == state[k].shape}
        moments = fitting.get("moments", state["moments"])
        if past and past.sampler == self.plan.sampler and "hidden" in fitting:
            state = old | {"hidden": old["hidden"].copy()}
        elif "hidden_means" in fitting:
            state["hidden_means"] = old["hidden_means"]
        coldest, samples = state["rows"][:, 0], np.asarray(h_samples)
        if samples.shape == state["hidden"][coldest].shape:
            state["hidden"][coldest] = samples
        self.restore(state | {"moments": moments}, past.updates if past else 0)

    def update(self, batch: Dataset, means: Doubles) -> None:
        """Learn from the batch. A centred gradient is centred on the `means` of all rows so far."""
        if self._gradient.centred:
            layout.untiled(self._gradient.visible_means, len(means))[:] = means
        self.learn(batch, np.array([self.plan.settings.learning_rate]))

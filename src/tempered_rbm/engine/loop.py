"""Runs the compiled loop some updates at a time, and lets the sampler adapt in between."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import checks
from ..data.dataset import Dataset
from ..data.summary import Summary
from ..kernels import layout
from ..kernels.compiler import entry_for
from ..kernels.gaps import Gaps
from ..kernels.randomness import Stream, stream_key
from ..kernels.rounding import coarsest_step
from ..kernels.threads import Threads
from ..model import RBM
from ..modes import Components
from ..samplers.contract import Sampler, State
from ..samplers.own import new_state
from ..samplers.persistent import Gibbs
from ..samplers.state import Setup
from ..samplers.tempering import Tempered
from ..samplers.tempering.mixture_path import MixturePath
from ..samplers.tempering.swaps import Tally
from .gradient import new_gradient
from .optimisers import Method, new_optimiser
from .rounded_step import MOST_SAMPLES, Rounding, new_rounding
from .update import run_updates

DIVERGED = 1e4  # no useful parameter is this large, and float32 soon ignores its updates
_ADDITIONS_AT_ONCE = 5e8  # about a tenth of a second, after which Python sees signals again
_CELLS_AT_ONCE = 2**22
_NOT_TAKEN_OVER = {*Tally._fields, "last_end", "adapted_rejection", "moments"}
_NO_BATCHES = np.zeros((0, 0, 0), np.uint16)
_NO_LEARNING = _NO_BATCHES, np.zeros(0, np.float32)  # batches and rates


class Loop:
    """A model, `count` chains or ladders on it, and the number of updates made.

    With a `batch_size` it can `learn`; without, it can `move` the chains. Results do not depend
    on how the updates are divided among calls.
    """

    def __init__(
        self,
        model: RBM,
        sampler: Sampler,
        count: int,
        seed: int,
        base: Summary | None = None,
        batch_size: int = 0,
        centred: bool = False,
        threads: int = 1,
        mixture: Components | None = None,
        method: Method | None = None,
    ) -> None:
        self.updates = 0
        self.network = layout.new_network(model)
        method = method or Method()
        setup = Setup(self.network, count, seed, base, batch_size > 0, mixture, method.rounded)
        self.sampler = new_state(sampler, setup)
        self._seed, self._batch_size = seed, batch_size
        self._key = stream_key(seed, Stream.TRAIN if batch_size else Stream.SAMPLE)
        means = base.means if base and centred else None
        negatives = self.sampler.negatives.rows.size
        self._gradient = new_gradient(self.network, batch_size, negatives, means)
        self._hidden_means = layout.untiled(self._gradient.hidden_means, model.hidden)
        self._no_gaps = Gaps(_NO_BATCHES, 0, layout.new_chains(self.network, batch_size))
        self._optimiser = self._new_optimiser(sampler, method)
        self._is_rounded = False  # whether the rounded weights, if any, are those of the model
        self._compiled = entry_for(run_updates, (*self.sampler.kinds(), type(self._optimiser)))

        rows, samples = self.sampler.rows.size, len(self._gradient.weights)
        room = max(rows, samples, self._gradient.by_unit.shape[1])
        threads = checks.whole("threads", threads, 1, checks.MAX_THREADS)
        self._team = Threads(threads, self.network, rows, room)
        products = self.sampler.products + 2 * samples
        additions = products * (self.network.hidden.weights.size // layout.LANES + 500)
        by_memory = _CELLS_AT_ONCE // max(1, batch_size * model.visible)
        self._updates_at_once = max(1, min(int(_ADDITIONS_AT_ONCE / additions), by_memory))

    @property
    def model(self) -> RBM:
        return layout.model_of(self.network)

    def go_back_to(self, model: RBM) -> None:
        """Change the parameters, and leave the chains as they are."""
        for layer, new in zip(self.network, layout.new_network(model), strict=True):
            layer.weights[:], layer.bias[:] = new.weights, new.bias
        self._is_rounded = False

    def next_stop(self, goal: int) -> int:
        """Return the update, at most `goal`, at which the compiled loop must next pause."""
        stop = min(goal, self.updates + self._updates_at_once)
        if interval := self.sampler.interval:
            return min(stop, (self.updates // interval + 1) * interval)
        return stop

    def learn(self, data: Dataset, rates: NDArray[np.floating]) -> None:
        """Make one update for each learning rate."""
        which = self._seed, self.updates, len(rates), self._batch_size
        batches, gaps = data.batches(*which), None
        if data.gap_steps:
            gaps = self._no_gaps._replace(units=data.gaps_of_batches(*which), steps=data.gap_steps)
        if isinstance(self._optimiser, Rounding) and not self._is_rounded:
            self.compile()
        self.sampler.before(self.updates, batches[0])
        self._run(self.updates + len(rates), batches, rates.astype(np.float32), gaps)
        visible, hidden = self.network
        widest = max(DIVERGED, 20 * visible.units)  # a hidden bias may cancel all its weights
        for values, limit in (
            (hidden.weights, DIVERGED),
            (hidden.bias, widest),
            (visible.bias, DIVERGED),
        ):
            if not (values.min() > -limit and values.max() < limit):  # NaN fails both
                raise FloatingPointError(
                    f"training diverged: by update {self.updates:,} a parameter had passed "
                    f"±{limit:,.0f}; lower the learning rate"
                )
        self.sampler.after(self.updates, self._hidden_means)

    def move(self, goal: int) -> None:
        """Run the chains up to update `goal`, leaving the model as it is."""
        while self.updates < goal:
            self.sampler.before(self.updates, None)
            self._run(self.next_stop(goal), *_NO_LEARNING)
            self.sampler.after(self.updates, None)

    def compile(self) -> None:
        """Compile the loop, or load it from the cache, by running no updates."""
        self._run(self.updates, *_NO_LEARNING)

    def saved(self) -> State:
        """Return all that resuming needs, apart from the model and the number of updates."""
        own = {"hidden_means": self._hidden_means, "moments": self._optimiser.moments}
        return self.sampler.saved() | {name: array.copy() for name, array in own.items()}

    def restore(self, saved: State, updates: int) -> None:
        self.updates = updates
        self._hidden_means[:] = saved["hidden_means"]
        if len(self._optimiser.moments):
            self._optimiser.moments[:] = saved["moments"]
        self.sampler.restore(saved)

    def take_over(self, saved: State) -> None:
        """Start from another run's chains and ladder, but not its swap counts or its momentum."""
        own = self.saved()
        self.restore(saved | {name: own[name] for name in own.keys() & _NOT_TAKEN_OVER}, 0)

    def _new_optimiser(self, sampler: Sampler, method: Method) -> Any:
        is_few = len(self._gradient.weights) <= MOST_SAMPLES
        reads_floats = not isinstance(sampler, Gibbs | Tempered)
        if method.rounded and method.optimizer == "sgd" and is_few and not reads_floats:
            coarsest = coarsest_step(*(layer.units for layer in self.network))
            return new_rounding(self.network, self._gradient, method, coarsest)
        if not self._batch_size and MixturePath in self.sampler.kinds():
            # Sampling needs no optimiser. This type reuses the loop that "auto" has compiled.
            return new_rounding(self.network, self._gradient, method, coarsest=0.0)
        return new_optimiser(self.network, method)

    def _run(
        self, stop: int, batches: layout.States, rates: layout.Floats, gaps: Gaps | None = None
    ) -> None:
        arrays = self.network, self.sampler.arrays, self._gradient, self._optimiser
        stretch = batches, gaps or self._no_gaps, rates, (self.updates, stop)
        self._team.run(self._compiled, *arrays, *stretch, self._key)
        self.updates, self._is_rounded = stop, True

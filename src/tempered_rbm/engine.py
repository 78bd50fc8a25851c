"""Drives the compiled loop a stretch at a time, and adapts the ladder in between."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import checks, ladders
from .data import Dataset, log_odds
from .kernels import layout
from .kernels.gradient import Gradient
from .kernels.loop import advance
from .kernels.randomness import Stream, stream_key
from .kernels.team import run_together
from .model import RBM
from .population import RULE_FAULTS, model_of, new_network, new_sampling, set_betas
from .samplers import AnySampler, Tempered

State = dict[str, NDArray[Any]]

DIVERGED = 1e4  # no useful parameter is this large, and float32 soon ignores its updates
_ADDITIONS_AT_ONCE = 5e8  # about a tenth of a second, after which Python sees signals again
_CELLS_AT_ONCE = 2**21
_NO_LEARNING = np.zeros((0, 0, 0), np.uint16), np.zeros(0, np.float32)  # batches and rates


class Engine:
    """A model, `count` chains or ladders on it, and the number of updates made.

    With a `batch_size` it can `learn`; without, it can `move` the chains. Results do not depend
    on how the updates are divided among calls.
    """

    def __init__(
        self,
        model: RBM,
        sampler: AnySampler,
        count: int,
        seed: int,
        base: Dataset | None = None,
        batch_size: int = 0,
        centred: bool = False,
        threads: int = 1,
    ) -> None:
        reference = sampler.reference if isinstance(sampler, Tempered) else "uniform"
        if reference != "uniform" and base is None:
            raise ValueError(f"reference={reference!r} needs base, the data to take its means from")
        base_rates = base.base_rates if base and reference != "uniform" else None
        self.updates = 0
        self.network = new_network(model, base_rates)
        self.sampling = new_sampling(self.network, sampler, count, seed)
        self.adaptive = isinstance(sampler, Tempered) and sampler.adaptive
        self._matched = reference == "matched" and batch_size > 0
        self._seed, self._batch_size = seed, batch_size
        self._key = stream_key(seed, Stream.TRAIN if batch_size else Stream.SAMPLE)
        self._gradient = self._new_gradient(centred, base)
        self._adapted_rejection = np.zeros_like(self.sampling.tally.rejection)
        self._adaptation_interval = max(20, 1000 // count)

        rows, samples = len(self.sampling.chains.betas), len(self._gradient.weights)
        room = max(rows, samples, self._gradient.by_unit.shape[1])
        self._team = layout.new_team(checks.whole("threads", threads, 1, checks.MAX_THREADS), room)
        products = rows * sampler.steps + 2 * samples + len(self.sampling.marginal.cumulative) * 8
        additions = products * (self.network.hidden.weights.size // layout.LANES + 500)
        by_memory = _CELLS_AT_ONCE // max(1, batch_size * model.visible)
        self._stretch = max(1, min(int(_ADDITIONS_AT_ONCE / additions), by_memory))

    @property
    def model(self) -> RBM:
        return model_of(self.network)

    def next_stop(self, goal: int) -> int:
        """How far towards update `goal` one call of `learn` or `move` may go."""
        stop = min(goal, self.updates + self._stretch)
        if self.adaptive or self._matched:
            interval = self._adaptation_interval
            return min(stop, (self.updates // interval + 1) * interval)
        return stop

    def learn(self, data: Dataset, rates: NDArray[np.floating]) -> None:
        """Make one update for each learning rate."""
        batches = data.batches(self._seed, self.updates, len(rates), self._batch_size)
        self._advance(self.updates + len(rates), batches, rates.astype(np.float32))
        visible, hidden = self.network
        for values in hidden.weights, hidden.bias, visible.bias:
            if not (values.min() > -DIVERGED and values.max() < DIVERGED):  # NaN fails both
                raise FloatingPointError(
                    f"training diverged: by update {self.updates:,} a parameter had passed "
                    f"±{DIVERGED:,.0f}; lower the learning rate"
                )

    def move(self, goal: int) -> None:
        """Run the chains up to update `goal`, leaving the model as it is."""
        while self.updates < goal:
            self._advance(self.next_stop(goal), *_NO_LEARNING)

    def compile(self) -> None:
        """Compile the loop, or load it from the cache, by running no updates."""
        self._run_loop(self.updates, *_NO_LEARNING)

    def cold_states(self) -> NDArray[np.uint8]:
        """The visible state at β = 1 of each chain or ladder."""
        bits = self.sampling.chains.visible[:, self.sampling.ladders.rows[:, 0]]
        return layout.unpack(bits, self.network.visible.units)

    def state(self) -> State:
        """All that a resume needs beside the model and the number of updates."""
        hidden = layout.unpack(self.sampling.chains.hidden, self.network.hidden.units)
        return {"hidden": hidden} | {name: array.copy() for name, array in self._carried().items()}

    def restore(self, state: State, updates: int) -> None:
        self.updates = updates
        self.sampling.chains.hidden[:] = layout.pack(state["hidden"]).T
        for name, array in self._carried().items():
            array[:] = state[name]
        set_betas(self.sampling, state["betas"])

    def _carried(self) -> State:
        hidden = self.network.hidden
        return {
            "betas": self.sampling.ladders.betas,
            "rows": self.sampling.ladders.rows,
            "last_end": self.sampling.ladders.last_end,
            "hidden_means": self._gradient.hidden_means.reshape(-1)[: hidden.units],
            "hidden_reference": hidden.reference.reshape(-1)[: hidden.units],
            "adapted_rejection": self._adapted_rejection,
            **self.sampling.tally._asdict(),
        }

    def _run_loop(self, stop: int, batches: layout.States, rates: layout.Floats) -> None:
        arrays = self.network, self.sampling, self._gradient, batches, rates
        run_together(self._team, advance, *arrays, (self.updates, stop), self._key)

    def _advance(self, stop: int, batches: layout.States, rates: layout.Floats) -> None:
        self._run_loop(stop, batches, rates)
        self.updates = stop
        if fault := self.sampling.pairing.failed[0]:
            raise ValueError(f"the pairing rule {RULE_FAULTS[fault]}")
        if stop % self._adaptation_interval == 0:
            self._adapt()

    def _adapt(self) -> None:
        sampling = self.sampling
        if self.adaptive:
            sweeps = self._adaptation_interval * sampling.steps * len(sampling.ladders.rows)
            rates = (sampling.tally.rejection - self._adapted_rejection) / sweeps
            self._adapted_rejection[:] = sampling.tally.rejection
            set_betas(sampling, ladders.equalised(sampling.ladders.betas, rates))
        if self._matched:
            carried = self._carried()
            carried["hidden_reference"][:] = log_odds(carried["hidden_means"].clip(1e-3, 1 - 1e-3))

    def _new_gradient(self, centred: bool, base: Dataset | None) -> Gradient:
        visible, hidden = self.network
        samples = self._batch_size + self.sampling.negatives.rows.size
        checks.fits_in_memory("a batch", samples * (visible.units + hidden.units))
        weights = np.zeros(samples, np.float32)
        weights[: self._batch_size] = 1 / max(1, self._batch_size)
        return Gradient(
            centred=centred,
            visible_means=layout.tiled(base.means if base and centred else np.zeros(visible.units)),
            hidden_means=layout.tiled(np.full(hidden.units, 0.5)),
            batch_means=layout.floats(*hidden.bias.shape),
            terms=layout.floats(
                len(hidden.bias), layout.paired_tiles(samples) * layout.LANES, layout.LANES
            ),
            samples=layout.states(visible.units, samples),
            by_unit=layout.states(samples, visible.bias.size),
            weights=weights,
        )

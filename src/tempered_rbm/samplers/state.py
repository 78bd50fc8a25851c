"""The state of a running sampler, as the training loop sees it."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from .. import checks
from ..data import draw_rows
from ..data.summary import Summary
from ..kernels import layout
from ..kernels.layout import Floats, Network
from ..kernels.randomness import Key, Stream, stream_key
from ..kernels.team import Worker
from ..modes import Components
from .contract import Sampler, State

MAX_STEPS = 1_000_000


@dataclass(frozen=True)
class Setup:
    """What a sampler is started on."""

    network: Network
    count: int  # the number of negative samples in each update
    seed: int
    data: Summary | None
    learning: bool  # whether the model's parameters will change
    mixture: Components | None  # for the reference "mixture", if it has been fitted already
    rounded: bool = False  # whether its components may be rounded, for speed


def adaptation_interval(setup: Setup) -> int:
    """The number of updates between two adaptations of a ladder or of its reference."""
    return max(20, 1000 // setup.count)


def sampler_step(
    arrays: Any, worker: Worker, network: Network, data_fields: Floats, update: int, key: Key
) -> None:
    """Move `arrays.chains`, and leave the fields of `arrays.negatives` for the gradient.

    Each sampler `implements` this for its own named tuple of arrays, and ends synchronised.
    `data_fields` is b + vW of the batch, and empty outside training.
    """
    raise NotImplementedError


class SamplerState:
    """`count` sets of `size` chains, started at random. The first `used` of each give samples."""

    arrays: Any  # for `sampler_step`
    interval: int | None = None  # `before` and `after` must be called every so many updates

    def __init__(self, setup: Setup, steps: int, size: int = 1, used: int = 1) -> None:
        self.network, count = setup.network, setup.count
        visible, hidden = (layer.units for layer in self.network)
        checks.fits_in_memory("the chains", count * size * (visible + hidden))
        self.chains = layout.new_chains(self.network, count * size)
        coins = np.broadcast_to(np.float32(0.5), (count * size, hidden))
        first = draw_rows(coins, stream_key(setup.seed, Stream.START), 0)
        self.chains.hidden[:] = layout.pack(first).T
        self.rows = np.arange(count * size, dtype=np.int64).reshape(count, size)
        weights = np.full((count, used), 1 / count, np.float32)
        self.negatives = layout.Negatives(self.rows[:, :used].copy(), weights)
        self.products = count * size * steps  # row-by-weights products in each update

    def kinds(self) -> tuple[type, ...]:
        """The named tuples that decide which code is compiled."""
        return (type(self.arrays),)

    def before(self, update: int, batch: layout.States | None) -> None:
        """Called in Python before the compiled loop makes some updates, starting with this one."""

    def after(self, updates: int, hidden_means: Floats | None) -> None:
        """Called in Python after `updates` updates. Outside training `hidden_means` is None."""

    def freeze(self) -> None:
        """Stop adapting, so that the chains from here on keep the model's distribution exactly."""

    def records(self) -> State:
        """Return the ladder's temperatures and swap counts, uncopied. Here it has one chain."""
        counts, sums = np.zeros((1, 1), np.int64), np.zeros((1, 1))
        return {
            "betas": np.ones(1),
            "rows": self.rows,
            "attempted": counts,
            "accepted": counts,
            "probability": sums,
            "energy_gap": sums,
            "rejection": np.zeros(0),
            "round_trips": np.zeros(1, np.int64),
            "energies": np.full(1, np.nan),
            "rings": np.zeros(1, np.int64),
        }

    def saved(self) -> State:
        """A copy of all that a resume needs."""
        hidden = layout.unpack(self.chains.hidden, self.network.hidden.units)
        return {"hidden": hidden} | {name: live.copy() for name, live in self.records().items()}

    def restore(self, saved: State) -> None:
        self.chains.hidden[:] = layout.pack(saved["hidden"]).T
        for name, live in self.records().items():
            live[:] = saved[name]

    def samples(self) -> NDArray[np.uint8]:
        """The visible state at β = 1 of each chain or ladder."""
        return layout.unpack(self.chains.visible[:, self.rows[:, 0]], self.network.visible.units)


@dataclass(frozen=True)
class Compiled(Sampler):
    """A built-in sampler, whose step runs inside the compiled loop."""

    name: ClassVar[str]

    def new_state(self, setup: Setup) -> SamplerState:
        raise NotImplementedError

    def _set(self, **values: Any) -> None:
        for name, value in values.items():
            object.__setattr__(self, name, value)

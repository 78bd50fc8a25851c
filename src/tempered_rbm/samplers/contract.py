"""The base class of all samplers, including those that users write."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..model import RBM

State = dict[str, NDArray[Any]]
Statistics = Mapping[str, float]


@dataclass(frozen=True)
class Sampler:
    """A source of negative samples. For one of your own, subclass it as a frozen dataclass.

    The fields are its options. All that changes lives in the state, a dictionary of arrays that
    the library carries and checkpoints. `rng` is made from the seed and the update, so a resumed
    run equals an unbroken one. `tempered_rbm.plain` has the paper's samplers in this form.

    Examples
    --------
    >>> from tempered_rbm import plain, train
    >>> @dataclass(frozen=True)
    ... class Restarting(Sampler):
    ...     chance: float = 0.01
    ...
    ...     def start(self, model, count, rng):
    ...         return {"h": rng.random((count, model.hidden)) < 0.5}
    ...
    ...     def step(self, model, state, batch, rng):
    ...         restart = rng.random((len(state["h"]), 1)) < self.chance
    ...         h = np.where(restart, rng.random(state["h"].shape) < 0.5, state["h"])
    ...         v, h = plain.gibbs_step(model, h, rng)
    ...         return {"h": h}, v
    >>> train([[0, 0, 1], [1, 1, 0]], Restarting(), hidden=2, updates=50, stop_after=9).updates
    9
    """

    size_option: ClassVar[str | None] = (
        None  # the option that the number in a name like "PT10" sets
    )

    def start(self, model: RBM, count: int, rng: np.random.Generator) -> State:
        """The first state, for `count` negative samples an update."""
        raise NotImplementedError("it has no start(model, count, rng) of its own")

    def step(
        self, model: RBM, state: State, batch: NDArray[np.float64], rng: np.random.Generator
    ) -> tuple[State, ArrayLike] | tuple[State, ArrayLike, Statistics]:
        """The next state, and the negative samples: (count, visible) values of 0 or 1.

        `batch` is this update's training rows. Outside training it is the last samples. In each
        categorical column of `model.widths` one unit must be on, as `plain.gibbs_step` leaves it.

        It may also return statistics of this update, such as {"acceptance": 0.4}. The run keeps
        the mean of each over the updates that reported it, where NaN counts as not reported.
        """
        raise NotImplementedError("it has no step(model, state, batch, rng) of its own")

    @property
    def gibbs_steps(self) -> int:
        """About how many Gibbs steps one negative sample takes, for estimates of cost."""
        return 1

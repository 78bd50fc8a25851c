"""The paper's four samplers in plain NumPy, to be read beside it and copied.

Equation numbers are those of Ji & Zhang (2014). These train like any other `Sampler`. Their
compiled namesakes in `tempered_rbm` are many times faster, and have more options.

>>> from tempered_rbm import train
>>> train([[0, 0, 1], [1, 1, 0]], PTEE(chains=4, rings=3), hidden=2, updates=50, stop_after=9).model
<RBM, 3 visible × 2 hidden units>
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from . import visible
from .model import RBM
from .samplers.contract import Sampler, State
from .visible import sigmoid

__all__ = ["CD", "PCD", "PT", "PTEE", "draw", "gibbs_step"]


def draw(probabilities: ndarray, rng: Generator) -> ndarray:
    """Turn each unit on with its probability."""
    return (rng.random(probabilities.shape) < probabilities).astype(np.float64)


def gibbs_step(
    model: RBM, h: ndarray, rng: Generator, beta: float | ndarray = 1.0
) -> tuple[ndarray, ndarray]:
    """v given h, then h given v, at inverse temperature β."""
    fields = beta * (h @ model.weights.T + model.visible_bias)
    means = visible.mean(fields, model.widths)  # equation 7
    v = visible.draw(means, rng.random(means.shape), model.widths).astype(np.float64)
    h = draw(sigmoid(beta * (v @ model.weights + model.hidden_bias)), rng)  # equation 6
    return v, h


@dataclass(frozen=True)
class PCD(Sampler):
    """Persistent contrastive divergence: Gibbs steps on chains that are never reset."""

    steps: int = 10

    def start(self, model: RBM, count: int, rng: Generator) -> State:
        return {"h": draw(np.full((count, model.hidden), 0.5), rng)}

    def step(
        self, model: RBM, state: State, batch: ndarray, rng: Generator
    ) -> tuple[State, ndarray]:
        h = state["h"]
        for _ in range(self.steps):
            v, h = gibbs_step(model, h, rng)
        return {"h": h}, v


@dataclass(frozen=True)
class CD(PCD):
    """Contrastive divergence: the same steps, but from the training rows."""

    def step(
        self, model: RBM, state: State, batch: ndarray, rng: Generator
    ) -> tuple[State, ndarray]:
        return super().step(model, {"h": draw(model.hidden_probabilities(batch), rng)}, batch, rng)


@dataclass(frozen=True)
class PT(Sampler):
    """Parallel tempering. Each negative sample has a ladder of chains; chain 0 is at β = 1."""

    chains: int = 10

    def start(self, model: RBM, count: int, rng: Generator) -> State:
        return {"h": draw(np.full((count, self.chains, model.hidden), 0.5), rng)}

    def step(
        self, model: RBM, state: State, batch: ndarray, rng: Generator
    ) -> tuple[State, ndarray]:
        betas = np.linspace(1, 0, self.chains)
        v, h = gibbs_step(model, state["h"], rng, betas[:, None])  # each chain samples equation 8
        fields = v @ model.weights + model.hidden_bias
        energies = -(fields * h).sum(axis=-1) - v @ model.visible_bias  # equation 3
        for ladder, energy in enumerate(energies):
            for r, s in list(self.pairs(energy)):
                log_ratio = (betas[r] - betas[s]) * (energy[r] - energy[s])
                if rng.random() < np.exp(min(0, log_ratio)):  # equations 9 and 13
                    for values in v[ladder], h[ladder], energy:
                        values[[r, s]] = values[[s, r]]
        return {"h": h}, v[:, 0]

    def pairs(self, energies: ndarray) -> Iterator[tuple[int, int]]:
        """Each chain with the next colder one, from hottest to coldest."""
        for hot in reversed(range(1, self.chains)):
            yield hot - 1, hot


@dataclass(frozen=True)
class PTEE(PT):
    """Parallel tempering with equi-energy moves: the paper's contribution."""

    rings: int = 5

    def pairs(self, energies: ndarray) -> Iterator[tuple[int, int]]:
        """Each chain with the next colder one in its own energy ring."""
        levels = np.linspace(energies.min(), energies.max(), self.rings)  # equation 10
        ring = np.searchsorted(levels, energies, side="right")  # equation 12
        for hot in reversed(range(1, self.chains)):
            if len(colder := np.flatnonzero(ring[:hot] == ring[hot])):
                yield colder[-1], hot

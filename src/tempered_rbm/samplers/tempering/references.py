"""The distribution at β = 0, and what a ladder needs to know of the path from it to the model.

Each kind of reference has a named tuple of arrays that `implements` the three functions here.
"""

from typing import Any, NamedTuple

from ...kernels import gibbs, layout, portable
from ...kernels.compiler import implements, inlined
from ...kernels.elementary import exp
from ...kernels.layout import Chains, Floats, Network
from ...kernels.randomness import Key
from ...kernels.team import Worker
from ...kernels.vectors import first, splat
from ..contract import State
from ..state import Setup


def local_move(path: Any, worker: Worker, network: Network, chains: Chains, key: Key) -> None:
    """One Gibbs step of every chain, at its own β."""
    raise NotImplementedError


def energy(path: Any, network: Network, chains: Chains, row: int) -> float:
    """E(v, h), less the reference's energy, after a local move."""
    raise NotImplementedError


def swap_chance(
    path: Any, betas: tuple[float, float], rows: tuple[int, int], energy_gap: float
) -> float:
    """The chance of accepting a swap. Pairs and the difference in energy are colder chain first."""
    raise NotImplementedError


@inlined
def acceptance(log_ratio: float) -> float:
    return first(exp(splat(min(log_ratio, 0.0))))


class IndependentUnits(NamedTuple):
    """The path from independent units, whose log-odds are the layers' `reference`."""

    components: int = 1


@implements(local_move, IndependentUnits)
def _local_move(path: Any, worker: Worker, network: Network, chains: Chains, key: Key) -> None:
    gibbs.gibbs_step(worker, network, chains, key)


@implements(energy, IndependentUnits)
def _energy(path: Any, network: Network, chains: Chains, row: int) -> float:
    return gibbs.energy(network, chains, row)


@implements(swap_chance, IndependentUnits)
def _swap_chance(
    path: Any, betas: tuple[float, float], rows: tuple[int, int], energy_gap: float
) -> float:
    """Equations 9 and 13: min(1, exp((β_r - β_s)(E_r - E_s)))."""
    return acceptance((betas[0] - betas[1]) * energy_gap)


class Uniform:
    """The paper's reference: every unit is a fair coin."""

    learns = False  # whether it follows the model in training
    path: Any = IndependentUnits()

    def __init__(self, setup: Setup, chains: Chains) -> None:
        hidden = setup.network.hidden
        self._hidden_odds = layout.untiled(hidden.reference, hidden.units)

    def follow(self, updates: int, hidden_means: Floats) -> None:
        """Catch up with the model."""

    def saved(self) -> State:
        return {"hidden_reference": self._hidden_odds.copy()}

    def restore(self, saved: State) -> None:
        self._hidden_odds[:] = saved["hidden_reference"]


class BaseRate(Uniform):
    """Visible units with the data's means."""

    def __init__(self, setup: Setup, chains: Chains) -> None:
        super().__init__(setup, chains)
        if setup.data is None:
            raise ValueError("this reference needs base, the data to take its means from")
        setup.network.visible.reference[:] = layout.tiled(setup.data.base_rates)


class Matched(BaseRate):
    """Those, and hidden units with their running means."""

    learns = True

    def follow(self, updates: int, hidden_means: Floats) -> None:
        self._hidden_odds[:] = portable.log_odds(hidden_means.clip(1e-3, 1 - 1e-3))

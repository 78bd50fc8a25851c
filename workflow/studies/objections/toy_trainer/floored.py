"""The equi-energy sampler of Kou, Zhou & Wong (2006), with its floors and its history.

Chain i samples exp(-β_i max(E, H_i)). The floors H_i also bound the energy rings, in which each
chain keeps its past states. A step is a local move, or a jump to a past state of the next hotter
chain from the same ring.

Their target stands still, and a model in training does not. So a ring keeps only its latest states,
a past state's energy is computed afresh, and the floors follow the model.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from tempered_rbm.kernels.compiler import inlined, kernel
from tempered_rbm.kernels.layout import Doubles, Integers
from tempered_rbm.kernels.randomness import Key, branch, uniform
from tempered_rbm.kernels.vectors import LANES
from tempered_rbm.samplers.tempering import ladders
from tempered_rbm.samplers.tempering.references import acceptance
from workflow.studies.objections.toy_trainer.network import (
    Network,
    draw,
    energy,
    field,
    probabilities,
    values,
)

FLOOR_INTERVAL = 1000  # steps between two adjustments of the floors to the model


class Chains(NamedTuple):
    """Arrays are by chain, coldest first."""

    betas: Doubles
    visible: Integers
    hidden: Integers
    heights: Doubles  # of the levels, from 0 at the lowest energy to 1 at the mean for β = 0
    levels: Doubles
    floors: Doubles  # the levels, or -∞ where a chain has no floor
    floored: bool
    lowest: Doubles  # (1,): the lowest energy seen since the levels were set
    jump_chance: float
    history: Integers  # (chain, ring, slot): v and h in one integer
    stored: Integers  # (chain, ring): the number of states stored so far, overwritten or not
    draws: Integers  # (chain, 2): the numbers offered and accepted
    jumps: Integers  # the same for jumps


@kernel
def _step(chains: Chains, network: Network, update: int, key: Key) -> None:
    if update % FLOOR_INTERVAL == 0 and update > 0:
        _follow_model(chains, network)
    hottest = len(chains.betas) - 1
    for chain in range(hottest, -1, -1):
        own = branch(key, chain)
        if chain < hottest and uniform(branch(own, 0)) < chains.jump_chance:
            now = _jump(chains, network, chain, own)
        else:
            now = _local_move(chains, network, chain, own)
        ring = _ring(chains, now)
        slot = chains.stored[chain, ring] % chains.history.shape[2]
        chains.history[chain, ring, slot] = chains.visible[chain] << LANES | chains.hidden[chain]
        chains.stored[chain, ring] += 1
        chains.lowest[0] = min(chains.lowest[0], now)


@inlined
def _follow_model(chains: Chains, network: Network) -> None:
    uniform_mean = 0.0  # of the energy, when every unit is a fair coin
    for lane in range(LANES):
        uniform_mean -= (network.visible.bias[lane] + network.hidden.bias[lane]) / 2
        for unit in range(network.visible.units):
            uniform_mean -= network.hidden.weights[unit, lane] / 4
    lowest = min(chains.lowest[0], uniform_mean)
    for chain in range(1, len(chains.levels)):
        chains.levels[chain] = lowest + chains.heights[chain] * (uniform_mean - lowest)
        if chains.floored:
            chains.floors[chain] = chains.levels[chain]
    chains.lowest[0] = np.inf


@inlined
def _ring(chains: Chains, of_energy: float) -> int:
    ring = 0
    for chain in range(1, len(chains.levels)):
        ring += of_energy >= chains.levels[chain]
    return ring


@inlined
def _energy_of(network: Network, v: int, h: int) -> float:
    return energy(network, v, field(network.hidden, v), values(h))


@inlined
def _log_target(chains: Chains, chain: int, of_energy: float) -> float:
    return -chains.betas[chain] * max(of_energy, chains.floors[chain])


@inlined
def _local_move(chains: Chains, network: Network, chain: int, key: Key) -> float:
    """Propose a tempered Gibbs draw of each layer in turn. Returns the energy, as `_jump` does."""
    beta, v, h = chains.betas[chain], chains.visible[chain], chains.hidden[chain]
    inputs = field(network.hidden, v)
    now = energy(network, v, inputs, values(h))

    new_v = draw(probabilities(network.visible, field(network.visible, h), beta), branch(key, 1))
    new_inputs = field(network.hidden, new_v)
    then = energy(network, new_v, new_inputs, values(h))
    if _accepts_draw(chains, chain, now, then, branch(key, 2)):
        v, inputs, now = new_v, new_inputs, then

    new_h = draw(probabilities(network.hidden, inputs, beta), branch(key, 3))
    then = energy(network, v, inputs, values(new_h))
    if _accepts_draw(chains, chain, now, then, branch(key, 4)):
        h, now = new_h, then
    chains.visible[chain], chains.hidden[chain] = v, h
    return now


@inlined
def _accepts_draw(chains: Chains, chain: int, now: float, then: float, key: Key) -> bool:
    """The draw is exact for exp(-βE), so only the depth below the floor is left to correct for."""
    floor = chains.floors[chain]
    deeper = max(floor - then, 0.0) - max(floor - now, 0.0)
    accepted = deeper <= 0 or uniform(key) < acceptance(-chains.betas[chain] * deeper)
    chains.draws[chain, 0] += 1
    chains.draws[chain, 1] += accepted
    return accepted


@inlined
def _jump(chains: Chains, network: Network, chain: int, key: Key) -> float:
    now = _energy_of(network, chains.visible[chain], chains.hidden[chain])
    ring = _ring(chains, now)
    held = min(chains.stored[chain + 1, ring], chains.history.shape[2])
    if held == 0:
        return _local_move(chains, network, chain, key)
    past = chains.history[chain + 1, ring, int(uniform(branch(key, 1)) * held)]
    v, h = past >> LANES, past & (1 << LANES) - 1
    then = _energy_of(network, v, h)
    log_ratio = _log_target(chains, chain, then) - _log_target(chains, chain, now)
    log_ratio -= _log_target(chains, chain + 1, then) - _log_target(chains, chain + 1, now)
    chains.jumps[chain, 0] += 1
    # A state that learning has moved into another ring has no jump that leads back.
    if _ring(chains, then) != ring or uniform(branch(key, 2)) >= acceptance(log_ratio):
        return now
    chains.jumps[chain, 1] += 1
    chains.visible[chain], chains.hidden[chain] = v, h
    return then


@dataclass(frozen=True)
class Floored:
    chains: int = 10
    ladder: str | Sequence[float] = "even"
    jump_chance: float = 0.1
    memory: int = 100  # states that each ring of each chain keeps
    floors: bool = True  # without them the levels only bound the rings, and every draw is Gibbs's

    step = staticmethod(_step)

    def start(self) -> Chains:
        size, betas = self.chains, ladders.betas(self.ladder, self.chains)
        # The distance from each level to the next is in proportion to its temperature.
        rise = np.cumsum([0, *1 / betas[:-1]])
        return Chains(
            betas=betas,
            visible=np.zeros(size, np.int64),
            hidden=np.zeros(size, np.int64),
            heights=rise / rise[-1],
            levels=np.full(size, -np.inf),
            floors=np.full(size, -np.inf),
            floored=self.floors,
            lowest=np.full(1, np.inf),
            jump_chance=float(self.jump_chance),
            history=np.zeros((size, size, self.memory), np.int64),
            stored=np.zeros((size, size), np.int64),
            draws=np.zeros((size, 2), np.int64),
            jumps=np.zeros((size, 2), np.int64),
        )

    def statistics(self, chains: Chains) -> dict[str, Any]:
        """The shares accepted: of the Gibbs draws of all chains but the coldest, and of jumps."""
        draws, jumps = chains.draws[1:].sum(axis=0), chains.jumps.sum(axis=0)
        return {
            "draws_accepted": draws[1] / max(draws[0], 1),
            "jumps_accepted": jumps[1] / max(jumps[0], 1),
        }

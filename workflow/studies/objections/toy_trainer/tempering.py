"""PT and PTEE, with the departures from the exact move that an implementation might make."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from tempered_rbm.kernels.compiler import inlined, kernel
from tempered_rbm.kernels.layout import Doubles, Integers
from tempered_rbm.kernels.randomness import Key, branch, uniform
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


class Ladder(NamedTuple):
    """Arrays are by chain, coldest first, or by (colder chain, hotter chain)."""

    betas: Doubles
    visible: Integers
    hidden: Integers
    energies: Doubles
    rings: Integers
    ring_count: int
    expected_energy: bool
    mirrored: bool
    kept_energies: bool
    offered: Integers
    accepted: Integers
    probability: Doubles  # summed over the offers


@kernel
def _step(ladder: Ladder, network: Network, update: int, key: Key) -> None:
    for chain in range(len(ladder.betas)):
        beta, own = ladder.betas[chain], branch(key, 1 + chain)
        inputs = field(network.visible, ladder.hidden[chain])
        ladder.visible[chain] = draw(probabilities(network.visible, inputs, beta), branch(own, 0))
    for chain in range(len(ladder.betas)):
        beta, own, v = ladder.betas[chain], branch(key, 1 + chain), ladder.visible[chain]
        inputs = field(network.hidden, v)
        on = probabilities(network.hidden, inputs, beta)
        ladder.hidden[chain] = h = draw(on, branch(own, 1))
        ladder.energies[chain] = energy(
            network, v, inputs, on if ladder.expected_energy else values(h)
        )
    _sort_into_rings(ladder)
    for hot in range(len(ladder.betas) - 1, 0, -1):
        for cold in range(hot - 1, -1, -1):
            if ladder.rings[cold] == ladder.rings[hot]:
                _offer(ladder, cold, hot, uniform(branch(branch(key, 0), hot)))
                break


@inlined
def _sort_into_rings(ladder: Ladder) -> None:
    """Even levels from one extreme energy to the other, which is alone in the last ring."""
    start = end = ladder.energies[0]
    for each in ladder.energies:
        start, end = min(start, each), max(end, each)
    if ladder.mirrored:
        start, end = end, start
    for chain in range(len(ladder.rings)):
        along = (ladder.energies[chain] - start) / (end - start) if end != start else 0.0
        ladder.rings[chain] = int(along * (ladder.ring_count - 1))


@inlined
def _offer(ladder: Ladder, cold: int, hot: int, coin: float) -> None:
    betas, visible, hidden, energies = ladder.betas, ladder.visible, ladder.hidden, ladder.energies
    chance = acceptance((betas[cold] - betas[hot]) * (energies[cold] - energies[hot]))
    ladder.offered[cold, hot] += 1
    ladder.probability[cold, hot] += chance
    if coin < chance:
        ladder.accepted[cold, hot] += 1
        visible[cold], visible[hot] = visible[hot], visible[cold]
        hidden[cold], hidden[hot] = hidden[hot], hidden[cold]
        if not ladder.kept_energies:
            energies[cold], energies[hot] = energies[hot], energies[cold]


@dataclass(frozen=True)
class Tempering:
    """With one ring this is PT. With the flags off it is the library's exact sampler."""

    chains: int = 10
    ladder: str | Sequence[float] = "even"
    rings: int = 1
    # Biased: the energy takes the hidden units' probabilities in place of their states.
    expected_energy: bool = False
    # The lowest energy is alone in its ring, and the paper's tables count from the hottest chain.
    mirrored: bool = False
    # Biased: a swap moves the states, and leaves the energies as they were when the sweep began.
    kept_energies: bool = False

    step = staticmethod(_step)

    def start(self) -> Ladder:
        size, pairs = self.chains, (self.chains, self.chains)
        return Ladder(
            betas=ladders.betas(self.ladder, size),
            visible=np.zeros(size, np.int64),
            hidden=np.zeros(size, np.int64),
            energies=np.zeros(size),
            rings=np.zeros(size, np.int64),
            ring_count=self.rings,
            expected_energy=self.expected_energy,
            mirrored=self.mirrored,
            kept_energies=self.kept_energies,
            offered=np.zeros(pairs, np.int64),
            accepted=np.zeros(pairs, np.int64),
            probability=np.zeros(pairs),
        )

    def statistics(self, ladder: Ladder) -> dict[str, Any]:
        """Accepted swaps of each pair, row by row, and each chain's mean chance at an offer."""
        offered, probability = (
            (pairs + pairs.T).sum(axis=0) for pairs in (ladder.offered, ladder.probability)
        )
        return {
            "accepted": ladder.accepted[np.triu_indices(self.chains, 1)],
            "swap_probability": probability / np.where(offered > 0, offered, np.nan),
        }

"""The global move of a tempered sampler: rings, offers by a pairing rule, and acceptance."""

from typing import NamedTuple

import numpy as np

from .compiler import inlined
from .elementary import exp
from .gibbs import energy
from .layout import Chains, Doubles, Integers, Network
from .randomness import Key, branch, uniform
from .rules import call_rule
from .team import Worker, meet, share
from .vectors import first, splat

_FROM_HOT, _FROM_COLD = 1, 2  # the end that a state last touched, once it has touched the hot one


class Ladders(NamedTuple):
    """Independent copies of one ladder. A swap exchanges row numbers, not states."""

    betas: Doubles  # (chain,), coldest first
    rows: Integers  # (ladder, chain): the row of `Chains` at each temperature
    energies: Doubles  # (ladder, chain)
    last_end: Integers  # (row,)


class Pairing(NamedTuple):
    """A compiled pairing rule, with the rings it is shown and room for its answer."""

    address: int
    levels: Doubles  # where rings 1, 2, … start
    relative: bool  # levels are fractions of the way from the lowest energy to the highest
    rings: Integers
    uniforms: Doubles
    offers: Integers  # (offer, 2)
    failed: Integers  # (1,)


class Tally(NamedTuple):
    """What the sweeps have done. It is only ever written, so it cannot change a trajectory."""

    attempted: Integers  # (colder chain, hotter chain), as the next three
    accepted: Integers
    probability: Doubles
    energy_gap: Doubles
    rejection: Doubles  # (chain - 1,): of neighbours, whether or not the rule pairs them
    round_trips: Integers  # (1,)
    energies: Doubles  # (chain,): the first ladder before its latest sweep
    rings: Integers


@inlined
def swap_probability(beta_gap: float, energy_gap: float) -> float:
    """Equations 9 and 13: min(1, exp((β_r - β_s)(E_r - E_s)))."""
    return first(exp(splat(min(beta_gap * energy_gap, 0.0))))


@inlined
def assign_rings(energies: Doubles, pairing: Pairing) -> None:
    """Equation 12: a chain's ring is the number of levels at or below its energy."""
    origin, span = 0.0, 1.0
    if pairing.relative:
        origin = highest = energies[0]
        for value in energies:
            origin, highest = min(origin, value), max(highest, value)
        span = highest - origin
    for chain in range(len(energies)):
        ring = 0
        for level in pairing.levels:
            ring += energies[chain] - origin >= level * span
        pairing.rings[chain] = ring if span > 0 else 0


@inlined
def exchange(
    worker: Worker,
    network: Network,
    chains: Chains,
    ladders: Ladders,
    pairing: Pairing,
    tally: Tally,
    number: int,
    key: Key,
) -> None:
    """Sweep number `number` of swaps, in every ladder."""
    for ladder in share(worker, len(ladders.rows)):
        for chain in range(len(ladders.betas)):
            ladders.energies[ladder, chain] = energy(network, chains, ladders.rows[ladder, chain])
    meet(worker)
    if worker.rank == 0:
        for ladder in range(len(ladders.rows)):
            rows, energies = ladders.rows[ladder], ladders.energies[ladder]
            assign_rings(energies, pairing)
            _observe(ladders.betas, energies, pairing.rings, tally, ladder == 0)
            _sweep(ladders.betas, rows, energies, pairing, tally, number, branch(key, ladder))
            _count_round_trip(rows, ladders.last_end, tally)
            for chain in range(len(rows)):
                chains.betas[rows[chain]] = ladders.betas[chain]
    meet(worker)


@inlined
def _sweep(
    betas: Doubles,
    rows: Integers,
    energies: Doubles,
    pairing: Pairing,
    tally: Tally,
    number: int,
    key: Key,
) -> None:
    for i in range(len(pairing.uniforms)):
        pairing.uniforms[i] = uniform(branch(key, 2 * i + 1))
    offers = call_rule(
        pairing.address, number, energies, pairing.rings, pairing.uniforms, pairing.offers
    )
    if offers < 0:
        pairing.failed[0] = offers
    for offer in range(offers):
        cold, hot = np.uint64(pairing.offers[offer, 0]), np.uint64(pairing.offers[offer, 1])
        gap = energies[cold] - energies[hot]
        probability = swap_probability(betas[cold] - betas[hot], gap)
        tally.attempted[cold, hot] += 1
        tally.probability[cold, hot] += probability
        tally.energy_gap[cold, hot] += abs(gap)
        if uniform(branch(key, 2 * offer)) < probability:
            tally.accepted[cold, hot] += 1
            rows[cold], rows[hot] = rows[hot], rows[cold]
            energies[cold], energies[hot] = energies[hot], energies[cold]


@inlined
def _observe(betas: Doubles, energies: Doubles, rings: Integers, tally: Tally, keep: bool) -> None:
    for cold in range(len(betas) - 1):
        gap = energies[cold] - energies[cold + 1]
        tally.rejection[cold] += 1.0 - swap_probability(betas[cold] - betas[cold + 1], gap)
    if keep:
        for chain in range(len(betas)):
            tally.energies[chain], tally.rings[chain] = energies[chain], rings[chain]


@inlined
def _count_round_trip(rows: Integers, last_end: Integers, tally: Tally) -> None:
    coldest, hottest = rows[0], rows[-1]
    if last_end[coldest] == _FROM_HOT:
        last_end[coldest] = _FROM_COLD
    tally.round_trips[0] += last_end[hottest] == _FROM_COLD
    last_end[hottest] = _FROM_HOT

"""The global move of a tempered sampler: offers by a pairing rule, acceptance and counting."""

from typing import Any, NamedTuple

import numpy as np

from ...kernels.compiler import inlined
from ...kernels.layout import Chains, Doubles, Integers, Network
from ...kernels.randomness import Key, branch, uniform
from ...kernels.team import Worker, share, synchronise
from .references import energy, swap_chance
from .rules import call_rule

_FROM_HOT, _FROM_COLD = 1, 2  # the end that a state last touched, once it has touched the hot one


class Ladders(NamedTuple):
    """Independent copies of one ladder. A swap exchanges row numbers, not states."""

    betas: Doubles  # (chain,), coldest first
    rows: Integers  # (ladder, chain): the row of `Chains` at each temperature
    energies: Doubles  # (ladder, chain)
    last_end: Integers  # (row,)
    path: Any  # from the reference to the model


class Pairing(NamedTuple):
    """A compiled pairing rule, with the arrays that it sees and room for the pairs it yields."""

    address: int
    betas: Doubles  # a copy of the ladder's, so that a rule cannot change them
    levels: Doubles  # where rings 1, 2, … start
    rings: Integers
    uniforms: Doubles
    offers: Integers  # (offer, 2)
    failed: Integers  # (1,): the rule's error code, or 0


class Tally(NamedTuple):
    """Statistics of the swaps. None affects sampling, except `rejection` in an adaptive ladder."""

    attempted: Integers  # (colder chain, hotter chain), as the next three
    accepted: Integers
    probability: Doubles
    energy_gap: Doubles  # the sum of the absolute differences in energy
    rejection: Doubles  # (chain - 1,): of neighbours, whether or not the rule pairs them
    round_trips: Integers  # (1,)
    energies: Doubles  # (chain,): the first ladder before its latest sweep
    rings: Integers


def new_tally(chains: int) -> Tally:
    pairs = chains, chains
    return Tally(
        attempted=np.zeros(pairs, np.int64),
        accepted=np.zeros(pairs, np.int64),
        probability=np.zeros(pairs),
        energy_gap=np.zeros(pairs),
        rejection=np.zeros(chains - 1),
        round_trips=np.zeros(1, np.int64),
        energies=np.full(chains, np.nan),
        rings=np.zeros(chains, np.int64),
    )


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
    """Make one sweep of swaps in every ladder. `number` counts the sweeps from 0."""
    for ladder in share(worker, len(ladders.rows)):
        for chain in range(len(ladders.betas)):
            row = ladders.rows[ladder, chain]
            ladders.energies[ladder, chain] = energy(ladders.path, network, chains, row)
    synchronise(worker)
    if worker.rank == 0:
        for ladder in range(len(ladders.rows)):
            rows, ladder_key = ladders.rows[ladder], branch(key, ladder)
            offers = list_offers(pairing, ladders.energies[ladder], number, ladder_key)
            _observe(ladders, ladder, pairing.rings, tally)
            _sweep(ladders, ladder, pairing.offers, offers, tally, ladder_key)
            _count_round_trip(rows, ladders.last_end, tally)
            for chain in range(len(rows)):
                chains.betas[rows[chain]] = ladders.betas[chain]
    synchronise(worker)


@inlined
def list_offers(pairing: Pairing, energies: Doubles, number: int, key: Key) -> int:
    """Have the rule fill in the rings and the offers, and return the number of offers."""
    address, betas, levels, rings, uniforms, offers, failed = pairing
    for i in range(len(uniforms)):
        uniforms[i] = uniform(branch(key, 2 * i + 1))
    count = call_rule(address, number, energies, betas, levels, rings, uniforms, offers)
    if count < 0:
        failed[0] = count
    return count


@inlined
def chance_between(ladders: Ladders, ladder: int, cold: int, hot: int, state: int) -> float:
    """The chance that chains `cold` and `hot` swap, if `hot` held the state of chain `state`."""
    betas, rows, energies = ladders.betas, ladders.rows, ladders.energies
    difference = energies[ladder, cold] - energies[ladder, state]
    pair = rows[ladder, cold], rows[ladder, state]
    return swap_chance(ladders.path, (betas[cold], betas[hot]), pair, difference)


@inlined
def _sweep(
    ladders: Ladders, ladder: int, offers: Integers, count: int, tally: Tally, key: Key
) -> None:
    rows, energies = ladders.rows[ladder], ladders.energies[ladder]
    for offer in range(count):
        cold, hot = np.uint64(offers[offer, 0]), np.uint64(offers[offer, 1])
        probability = chance_between(ladders, ladder, cold, hot, hot)
        tally.attempted[cold, hot] += 1
        tally.probability[cold, hot] += probability
        tally.energy_gap[cold, hot] += abs(energies[cold] - energies[hot])
        if uniform(branch(key, 2 * offer)) < probability:
            tally.accepted[cold, hot] += 1
            rows[cold], rows[hot] = rows[hot], rows[cold]
            energies[cold], energies[hot] = energies[hot], energies[cold]


@inlined
def _observe(ladders: Ladders, ladder: int, rings: Integers, tally: Tally) -> None:
    for cold in range(len(rings) - 1):
        tally.rejection[cold] += 1.0 - chance_between(ladders, ladder, cold, cold + 1, cold + 1)
    if ladder == 0:
        for chain in range(len(rings)):
            tally.energies[chain], tally.rings[chain] = ladders.energies[0, chain], rings[chain]


@inlined
def _count_round_trip(rows: Integers, last_end: Integers, tally: Tally) -> None:
    coldest, hottest = rows[0], rows[-1]
    if last_end[coldest] == _FROM_HOT:
        last_end[coldest] = _FROM_COLD
    tally.round_trips[0] += last_end[hottest] == _FROM_COLD
    last_end[hottest] = _FROM_HOT

"""The pairing rules: who is offered a swap with whom, and in which order.

A rule keeps the chains' distribution exact if its pairs do not depend on the energies, or if
they depend only on the rings and stay inside one: such swaps leave the rings as they were.
The paper's own rule stands with its rings, in equi_energy.py.
"""

from .rules import Pairs, Sweep


def neighbours(sweep: Sweep) -> Pairs:
    """PT: each chain with the next colder one, from hottest to coldest."""
    for hot in range(len(sweep.rings) - 1, 0, -1):
        yield hot - 1, hot


def all_pairs(sweep: Sweep) -> Pairs:
    """The other reading of the paper's "each pair": every two chains of a ring, hottest first."""
    for hot in range(len(sweep.rings) - 1, 0, -1):
        for cold in range(hot - 1, -1, -1):
            if sweep.rings[cold] == sweep.rings[hot]:
                yield cold, hot


def even_odd(sweep: Sweep) -> Pairs:
    """Syed et al. 2022: ring neighbours whose colder chain is even, then odd, in turn.

    An accepted state then keeps its direction, and crosses N chains in N sweeps, not N².
    """
    for cold in range(sweep.number % 2, len(sweep.rings) - 1, 2):
        for hot in range(cold + 1, len(sweep.rings)):
            if sweep.rings[cold] == sweep.rings[hot]:
                yield cold, hot
                break


def random_pair(sweep: Sweep) -> Pairs:
    """Baragatti, Grimaud & Pommeret 2013: one random pair in one random ring of two or more."""
    rings = sweep.rings
    chosen, size, lowest_draw = 0, 0, 1.0
    for leader in range(len(rings)):
        members = earlier = 0
        for chain in range(len(rings)):
            members += rings[chain] == rings[leader]
            earlier += rings[chain] == rings[leader] and chain < leader
        # Each ring draws once, through its coldest chain; the lowest draw wins.
        if earlier == 0 and members > 1 and sweep.uniforms[leader] < lowest_draw:
            chosen, size, lowest_draw = rings[leader], members, sweep.uniforms[leader]
    pair = int(sweep.uniforms[-1] * (size * (size - 1) // 2))  # the hottest chain leads no pair
    for hot in range(len(rings)):
        for cold in range(hot):
            if size > 0 and rings[cold] == chosen and rings[hot] == chosen:
                if pair == 0:
                    yield cold, hot
                pair -= 1

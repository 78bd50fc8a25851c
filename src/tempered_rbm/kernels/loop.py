"""The main loop, for every sampler, with or without learning."""

from typing import NamedTuple

from .compiler import entry
from .gibbs import draw, fields, gibbs_step
from .gradient import Gradient, ascend
from .independent import Marginal, draw_independent
from .layout import Chains, Floats, Network, States
from .negatives import Negatives, choose_negatives
from .randomness import Key, branch
from .swaps import Ladders, Pairing, Tally, exchange
from .team import Worker, meet, share


class Sampling(NamedTuple):
    """A sampler at work."""

    steps: int
    from_data: bool
    chains: Chains
    ladders: Ladders
    pairing: Pairing
    tally: Tally
    negatives: Negatives
    marginal: Marginal


@entry
def advance(
    worker: Worker,
    network: Network,
    sampling: Sampling,
    gradient: Gradient,
    batches: States,
    rates: Floats,
    updates: tuple[int, int],
    key: Key,
) -> None:
    """Run range(*updates), with a batch and a rate for each. With no batches, only sample."""
    steps, from_data, chains, ladders, pairing, tally, negatives, marginal = sampling
    visible, hidden = network
    learning, tempered = len(batches) > 0, len(ladders.betas) > 1
    for i, update in enumerate(range(*updates)):
        update_key = branch(key, update)

        if learning:  # the positive phase
            for tile in share(worker, len(hidden.bias)):
                terms = gradient.terms[tile]
                fields(worker, hidden, tile, batches[i], visible.units, terms)
                if from_data:
                    draw(hidden, tile, terms, chains.betas, branch(update_key, 0), chains.hidden)
        if len(marginal.cumulative) > 0 and worker.rank == 0:
            draw_independent(network, marginal, chains, branch(update_key, 0), worker.table)
        meet(worker)

        for step in range(steps):  # the negative phase: local moves, then global ones
            step_key = branch(update_key, 1 + step)
            gibbs_step(worker, network, chains, step_key)
            if tempered:
                number, swap_key = update * steps + step, branch(step_key, 2)
                exchange(worker, network, chains, ladders, pairing, tally, number, swap_key)
        if tempered and worker.rank == 0:
            choose_negatives(ladders, negatives)
        meet(worker)

        if learning:
            ascend(worker, network, batches[i], chains, negatives, gradient, rates[i])

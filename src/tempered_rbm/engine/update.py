"""The compiled loop, for every sampler, with or without learning."""

from typing import Any

from ..kernels.bits import fields
from ..kernels.compiler import inlined
from ..kernels.gaps import Gaps, redraw_gaps
from ..kernels.layout import Floats, Network, States
from ..kernels.randomness import Key, branch
from ..kernels.team import Worker, share
from ..samplers.state import sampler_step
from . import gradient as slopes
from .gradient import Gradient
from .optimisers import finish, optimise

_GAPS_KEY = 2**40  # above any step's number, so that gaps and chains get different keys


def run_updates(
    worker: Worker,
    network: Network,
    sampler: Any,
    gradient: Gradient,
    optimiser: Any,
    batches: States,
    gaps: Gaps,
    rates: Floats,
    updates: tuple[int, int],
    key: Key,
) -> None:
    """Run range(*updates), with a batch and a rate for each. With no batches, only sample."""
    learning = len(batches) > 0
    data_fields = gradient.terms[: len(gradient.terms) if learning else 0]
    for i, update in enumerate(range(*updates)):
        if gaps.steps:
            redraw_gaps(
                worker, network, batches[i], gaps, i, branch(branch(key, update), _GAPS_KEY)
            )
        if learning:
            _positive_phase(worker, network, batches[i], data_fields)
        sampler_step(sampler, worker, network, data_fields, update, branch(key, update))
        if learning:
            slopes.gather(worker, network, batches[i], sampler.chains, sampler.negatives, gradient)
            optimise(optimiser, worker, network, gradient, rates[i], update)
            slopes.track_hidden_means(worker, gradient)
    finish(optimiser, worker, network)


@inlined
def _positive_phase(worker: Worker, network: Network, batch: States, out: Floats) -> None:
    tiles = share(worker, len(out))
    for tile in tiles:
        fields(worker, network.hidden, tile, tiles, batch, network.visible.units, out[tile])

"""Contrastive divergence (Hinton 2002)."""

from typing import NamedTuple

from ..kernels.bits import draw
from ..kernels.compiler import implements
from ..kernels.gibbs import gibbs_steps
from ..kernels.layout import Chains, Floats, Negatives, Network
from ..kernels.randomness import Key, branch
from ..kernels.team import Worker, share, synchronise
from .persistent import Gibbs
from .state import SamplerState, Setup, sampler_step


class Contrastive(NamedTuple):
    chains: Chains
    negatives: Negatives
    steps: int


class CD(Gibbs):
    """Contrastive divergence: `steps` Gibbs steps from each training row."""

    name = "cd"

    def new_state(self, setup: Setup) -> SamplerState:
        state = SamplerState(setup, self.steps)
        state.arrays = Contrastive(state.chains, state.negatives, self.steps)
        return state


@implements(sampler_step, Contrastive)
def _step(
    arrays: Contrastive,
    worker: Worker,
    network: Network,
    data_fields: Floats,
    update: int,
    key: Key,
) -> None:
    chains, hidden = arrays.chains, network.hidden
    for tile in share(worker, len(data_fields)):
        draw(hidden, tile, data_fields[tile], hidden, chains.betas, branch(key, 0), chains.hidden)
    synchronise(worker)
    gibbs_steps(worker, network, chains, arrays.steps, key)

"""The loops of annealed importance sampling, in either direction."""

from ..kernels.compiler import entry
from ..kernels.elementary import log
from ..kernels.gibbs import draw_hidden, log_ratio
from ..kernels.layout import Chains, Doubles, Network
from ..kernels.randomness import Key, branch
from ..kernels.team import Worker, share, synchronise
from ..kernels.vectors import first, splat
from ..kernels.visible import draw_visible
from ..samplers.tempering.mixture_path import MixturePath, measure, move_in_components, spread
from ..samplers.tempering.references import energy, local_move


@entry
def anneal_from_units(
    worker: Worker,
    network: Network,
    chains: Chains,
    betas: Doubles,
    steps: tuple[int, int],
    keep_start: bool,
    key: Key,
    log_weights: Doubles,
) -> None:
    """For k in range(*steps), move the chains from betas[k] to betas[k + 1] and weight them.

    The first v is drawn at betas[0] unless `keep_start`, which takes the chains' own.
    """
    for step in range(*steps):
        if step > 0 or not keep_start:
            draw_visible(worker, network, chains, network.visible, branch(key, 2 * step))
        for row in share(worker, len(log_weights)):
            chains.betas[row] = betas[step + 1]
        synchronise(worker)
        draw_hidden(worker, network, chains, network.hidden, branch(key, 2 * step + 1))
        for row in share(worker, len(log_weights)):
            log_weights[row] += log_ratio(
                network, chains, network, row, betas[step], betas[step + 1]
            )
        synchronise(worker)


@entry
def anneal_from_mixture(
    worker: Worker,
    path: MixturePath,
    network: Network,
    chains: Chains,
    betas: Doubles,
    steps: tuple[int, int],
    keep_start: bool,
    key: Key,
    log_weights: Doubles,
) -> None:
    """Like `anneal_from_units`, but the importance weights sum out the component and not h.

    A forward run starts from the component that `path.chosen` names.
    """
    for step in range(*steps):
        old, new = betas[step], betas[step + 1]
        if step > 0:
            local_move(path, worker, network, chains, branch(key, step))
        elif keep_start:
            draw_hidden(worker, network, chains, network.hidden, branch(key, step))
            measure(worker, path, chains, network.visible.units, network.hidden.units)
        else:
            move_in_components(path, worker, network, chains, branch(key, step))
        for row in share(worker, len(log_weights)):
            log_weights[row] += first(log(splat(spread(path, row, new) / spread(path, row, old))))
            log_weights[row] -= (new - old) * energy(path, network, chains, row)
            chains.betas[row] = new
        synchronise(worker)

"""The loops of annealed importance sampling, in either direction."""

from ..kernels.compiler import entry, inlined
from ..kernels.elementary import exp, log, minus_abs, positive_part
from ..kernels.gibbs import draw_hidden
from ..kernels.layout import Chains, Doubles, Network
from ..kernels.randomness import Key, branch
from ..kernels.team import Worker, share, synchronise
from ..kernels.vectors import first, load, splat, total, where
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
            log_weights[row] += _log_ratio(network, chains, row, betas[step], betas[step + 1])
        synchronise(worker)


@inlined
def _log_ratio(network: Network, chains: Chains, row: int, old: float, new: float) -> float:
    """log p*_new(v) - log p*_old(v), with h summed out.

    softplus(x) = max(x, 0) + log(1 + exp(-|x|)), and up to 64 factors share one log.
    """
    visible, hidden = network
    linear, ratios, logs = splat(0.0), splat(1.0), splat(0.0)
    for tile in range(len(visible.bias)):
        term = load(visible.bias, tile) - load(visible.reference, tile)
        linear = where(chains.visible[tile, row], linear + term, linear)
    for tile in range(len(hidden.bias)):
        reference = load(hidden.reference, tile)
        slope = load(chains.fields[tile], row) - reference
        after, before = reference + slope * new, reference + slope * old
        logs += positive_part(after) - positive_part(before)
        ratios *= (1.0 + exp(minus_abs(after))) / (1.0 + exp(minus_abs(before)))
        if tile % 64 == 63:
            logs, ratios = logs + log(ratios), splat(1.0)
    return (new - old) * total(linear) + total(logs + log(ratios))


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
    """The same on the mixture's path, where the weights sum out the component and not h.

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

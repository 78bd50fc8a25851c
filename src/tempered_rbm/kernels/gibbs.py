"""Block Gibbs sampling at each row's own inverse temperature.

A chain at β samples p(v, h) ∝ exp(-β E(v, h) + (1 - β)(r·v + s·h)), where r and s are the
layers' reference log-odds. They are 0 in the paper.
"""

from typing import Any

from . import bits
from .compiler import inlined
from .elementary import exp, log, minus_abs, positive_part
from .layout import Chains, Network
from .randomness import Key, branch
from .team import Worker, share, synchronise
from .vectors import load, splat, total, where
from .visible import draw_visible


@inlined
def gibbs_step(worker: Worker, network: Network, chains: Chains, key: Key) -> None:
    """Draw v given h, then h given v. This order leaves the fields that the gradient needs."""
    draw_visible(worker, network, chains, network.visible, branch(key, 0))
    draw_hidden(worker, network, chains, network.hidden, branch(key, 1))


@inlined
def gibbs_steps(worker: Worker, network: Network, chains: Chains, steps: int, key: Key) -> None:
    """Take `steps` Gibbs steps. Branch 0 of the key is left for whatever starts the chains."""
    for step in range(steps):
        gibbs_step(worker, network, chains, branch(key, 1 + step))


@inlined
def draw_hidden(worker: Worker, network: Network, chains: Chains, reference: Any, key: Key) -> None:
    layer, tiles = network.hidden, share(worker, len(network.hidden.bias))
    for tile in tiles:
        out = chains.fields[tile]
        bits.fields(worker, layer, tile, tiles, chains.visible, network.visible.units, out)
        bits.draw(layer, tile, out, reference, chains.betas, key, chains.hidden)
    synchronise(worker)


@inlined
def energy(network: Network, chains: Chains, row: int) -> float:
    """Return E(v, h) + r·v + s·h, the term that β multiplies, from the last step's fields."""
    visible, hidden = network
    terms = splat(0.0)
    for tile in range(len(visible.bias)):
        term = load(visible.reference, tile) - load(visible.bias, tile)
        terms = where(chains.visible[tile, row], terms + term, terms)
    for tile in range(len(hidden.bias)):
        term = load(hidden.reference, tile) - load(chains.fields[tile], row)
        terms = where(chains.hidden[tile, row], terms + term, terms)
    return total(terms)


@inlined
def log_ratio(
    network: Network, chains: Chains, references: Any, row: int, old: float, new: float
) -> float:
    """Return log p*(v) at β = `new` less that at β = `old`, where p* is unnormalised.

    The hidden units are summed out, and `references` has each layer's distribution at β = 0.

    softplus(x) = max(x, 0) + log(1 + exp(-|x|)), and up to 64 factors share one log.
    """
    visible, hidden = network
    linear, ratios, logs = splat(0.0), splat(1.0), splat(0.0)
    for tile in range(len(visible.bias)):
        term = load(visible.bias, tile) - bits.reference_odds(references[0], tile, row)
        linear = where(chains.visible[tile, row], linear + term, linear)
    for tile in range(len(hidden.bias)):
        reference = bits.reference_odds(references[1], tile, row)
        slope = load(chains.fields[tile], row) - reference
        after, before = reference + slope * new, reference + slope * old
        logs += positive_part(after) - positive_part(before)
        ratios *= (1.0 + exp(minus_abs(after))) / (1.0 + exp(minus_abs(before)))
        if tile % 64 == 63:
            logs, ratios = logs + log(ratios), splat(1.0)
    return (new - old) * total(linear) + total(logs + log(ratios))

"""Gibbs steps that change only the gaps (missing cells) of rows, for training and for AIS."""

from typing import Any, NamedTuple

from .bits import ByComponent
from .compiler import entry, inlined
from .gibbs import draw_hidden, log_ratio
from .layout import Chains, Doubles, Network, States
from .randomness import Key, branch
from .team import Worker, share, synchronise
from .visible import draw_visible


class Gaps(NamedTuple):
    """The missing cells of some consecutive batches, and chains with which to redraw them."""

    units: States  # (batch, tile, row): a bit is set where the unit is missing
    steps: int  # of Gibbs sampling for each batch; 0 if the data has no gaps
    chains: Chains


@entry
def redraw_gaps(
    worker: Worker, network: Network, rows: States, gaps: Gaps, batch: int, key: Key
) -> None:
    """Move the values in the rows' gaps, in place, towards a draw from p(gaps | known cells)."""
    filled = _with_visible(gaps.chains, rows)
    for step in range(gaps.steps):
        draw_hidden(worker, network, filled, network.hidden, branch(key, 2 * step))
        own_key = branch(key, 2 * step + 1)
        _draw_gaps(worker, network, gaps.chains, rows, gaps.units[batch], network.visible, own_key)


@entry
def anneal_gaps(
    worker: Worker,
    network: Network,
    chains: Chains,
    rows: States,
    gaps: States,
    references: tuple[ByComponent, ByComponent],
    betas: Doubles,
    key: Key,
    log_weights: Doubles,
) -> None:
    """Run AIS on one thread, from each row's own independent units to p(gaps, h | known cells)."""
    filled = _with_visible(chains, rows)
    chains.betas[:] = 0.0
    for step in range(len(betas) - 1):
        _draw_gaps(worker, network, chains, rows, gaps, references[0], branch(key, 2 * step))
        chains.betas[:] = betas[step + 1]
        draw_hidden(worker, network, filled, references[1], branch(key, 2 * step + 1))
        for row in range(len(log_weights)):
            old, new = betas[step], betas[step + 1]
            log_weights[row] += log_ratio(network, filled, references, row, old, new)


@inlined
def _with_visible(chains: Chains, rows: States) -> Chains:
    return Chains(rows, chains.hidden, chains.fields, chains.betas, chains.by_unit)


@inlined
def _draw_gaps(
    worker: Worker,
    network: Network,
    chains: Chains,
    rows: States,
    gaps: States,
    reference: Any,
    key: Key,
) -> None:
    draw_visible(worker, network, chains, reference, key)
    for tile in share(worker, len(rows)):
        for row in range(rows.shape[1]):
            rows[tile, row] ^= (rows[tile, row] ^ chains.visible[tile, row]) & gaps[tile, row]
    synchronise(worker)

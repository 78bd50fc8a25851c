"""The compiled path from a mixture to the model (after Surjanovic et al. 2022).

A chain at β samples exp(-β E(v, h)) q(k, v, h)^(1 - β) by Gibbs steps on k, v and h. Swaps and
annealing weights sum the component k out. With t = max_k log q(k, v, h), that leaves
exp(-β (E + t) + t) times the `spread`, Σ_k exp((1 - β)(log q - t)), which lies between 1 and K.
"""

from typing import NamedTuple

import numpy as np

from ...kernels import gibbs, layout, portable, rounding
from ...kernels.bits import ByComponent, fields
from ...kernels.compiler import entry, implements, inlined, kernel
from ...kernels.elementary import exp
from ...kernels.layout import Chains, Floats, Integers, Layer, Network, real_units
from ...kernels.randomness import Key, branch, uniform
from ...kernels.team import Worker, share, synchronise
from ...kernels.vectors import LANES, first, largest, load, splat, store, total, where
from ...kernels.visible import draw_visible, log_normalisers
from ...modes import Components
from .references import energy, local_move, swap_chance

_SLOTS = LANES // 2
_COARSEST = 0.25  # the largest rounding step of log-odds; it costs a fair coin 1/1500 nat


class MixturePath(NamedTuple):
    size: Integers  # (1,): the components in use, of those that there is room for
    shares: Floats  # (tile of components, lane)
    visible: Floats  # (tile, component, lane): log-odds
    hidden: Floats
    widths: Integers  # of the visible columns
    of_visible: Layer  # log q, a component a unit, as the sum of these two layers' fields
    of_hidden: Layer
    log_q: Floats  # (tile of components, row, lane), less the row's top
    top: Floats  # (row,): t
    chosen: Integers  # (row,): k
    spreads: Floats  # (row, slot, 2): a cache of (β, spread), as swaps need each several times


def new_path(network: Network, rows: int, room: int) -> MixturePath:
    tiles = layout.tiles(room)
    visible, hidden = network
    return MixturePath(
        size=np.zeros(1, np.int64),
        shares=layout.floats(tiles, LANES),
        visible=layout.floats(len(visible.bias), room, LANES),
        hidden=layout.floats(len(hidden.bias), room, LANES),
        widths=visible.widths,
        of_visible=layout.new_layer(np.zeros((visible.units, room)), np.zeros(room)),
        of_hidden=layout.new_layer(np.zeros((hidden.units, room)), np.zeros(room)),
        log_q=layout.floats(tiles, rows | 1, LANES),  # an odd stride avoids CPU cache conflicts
        top=layout.floats(rows),
        chosen=np.zeros(rows, np.int64),
        spreads=layout.floats(rows, _SLOTS, 2),
    )


def set_components(
    path: MixturePath, components: Components, chains: Chains, rounded: bool
) -> None:
    """Change the mixture, and compute its log q for the chains' present states.

    Any mixture is a valid reference, so a `rounded` one needs no correction.
    """
    shares = components.shares
    visible, hidden = (
        _for_products(layer, odds, _COARSEST if rounded and len(shares) > LANES else 0.0)
        for layer, odds in (
            (path.of_visible, components.visible),
            (path.of_hidden, components.hidden),
        )
    )
    path.size[0] = len(shares)
    layout.untiled(path.shares, len(shares))[:] = shares
    of_units = log_normalisers(visible, path.widths), portable.softplus(hidden)
    normalisers = portable.sums(np.hstack(of_units))
    layout.untiled(path.of_visible.bias, len(shares))[:] = portable.log(shares) - normalisers
    layout.fill_tiles(path.visible, visible)
    layout.fill_tiles(path.hidden, hidden)
    worker = layout.new_worker(len(chains.betas))
    _measure_now(worker, path, chains, visible.shape[1], hidden.shape[1])


def _for_products(layer: Layer, odds: Floats, coarsest: float) -> Floats:
    """Make these log-odds the layer's weights, and return them as it has rounded them."""
    step = rounding.step_for(rounding.reach_of(odds.T), odds.shape[1], coarsest)
    rounding.pack_into(layer, odds.T, step)
    if not step:
        layout.fill_tiles(layer.weights, odds.T)
    return rounding.rounded(odds, step)


def nearest_components(path: MixturePath) -> Integers:
    """Return each row's likeliest component, as of the last call of `measure`."""
    return np.hstack(list(path.log_q[: layout.tiles(path.size[0]), : len(path.top)])).argmax(axis=1)


@implements(local_move, MixturePath)
def _local_move(
    path: MixturePath, worker: Worker, network: Network, chains: Chains, key: Key
) -> None:
    for row in share(worker, len(chains.betas)):
        draw = uniform(branch(branch(key, 3), row))
        path.chosen[row] = choose(path, row, chains.betas[row], draw, worker.table)
    synchronise(worker)
    move_in_components(path, worker, network, chains, key)


@inlined
def move_in_components(
    path: MixturePath, worker: Worker, network: Network, chains: Chains, key: Key
) -> None:
    """Draw v and then h, given each row's chosen component k."""
    draw_visible(worker, network, chains, ByComponent(path.visible, path.chosen), branch(key, 0))
    gibbs.draw_hidden(
        worker, network, chains, ByComponent(path.hidden, path.chosen), branch(key, 1)
    )
    measure(worker, path, chains, network.visible.units, network.hidden.units)


@implements(energy, MixturePath)
def _energy(path: MixturePath, network: Network, chains: Chains, row: int) -> float:
    return gibbs.energy(network, chains, row) + path.top[row]


@implements(swap_chance, MixturePath)
def _swap_chance(
    path: MixturePath, betas: tuple[float, float], rows: tuple[int, int], energy_difference: float
) -> float:
    after = spread(path, rows[1], betas[0]) * spread(path, rows[0], betas[1])
    before = spread(path, rows[0], betas[0]) * spread(path, rows[1], betas[1])
    return min(1.0, first(exp(splat((betas[0] - betas[1]) * energy_difference))) * after / before)


@inlined
def spread(path: MixturePath, row: int, beta: float) -> float:
    return _spread(path.log_q, path.size[0], path.spreads[row], np.int64(row), np.float32(beta))


@kernel
def _spread(log_q: Floats, size: int, known: Floats, row: int, beta: float) -> float:
    slot = 0
    while slot < _SLOTS - 1 and 0 <= known[slot, 0] != beta:
        slot += 1
    if known[slot, 0] != beta:
        terms = splat(0.0)
        for tile in range((size + LANES - 1) // LANES):
            weights = exp(load(log_q[tile], row) * (1.0 - beta))
            terms += where(real_units(size, tile), weights, 0.0)
        known[slot, 0], known[slot, 1] = beta, total(terms)
    return known[slot, 1]


@inlined
def _tiles(path: MixturePath) -> int:
    return (path.size[0] + LANES - 1) // LANES


@inlined
def choose(path: MixturePath, row: int, beta: float, draw: float, scratch: Floats) -> int:
    """Draw k given v and h. At β = 0 draw it from the shares, for an independent sample."""
    terms = splat(0.0)
    for tile in range(_tiles(path)):
        weights = load(path.shares, tile)
        if beta > 0:
            weights = exp(load(path.log_q[tile], row) * (1.0 - beta))
        store(scratch, tile, weights)
        terms += where(real_units(path.size[0], tile), weights, 0.0)
    left, tile = draw * total(terms), 0
    while tile < _tiles(path) - 1 and left >= total(load(scratch, tile)):
        left -= total(load(scratch, tile))  # whole tiles first, as there may be hundreds of k
        tile += 1
    chosen = tile * LANES
    for component in range(tile * LANES, min((tile + 1) * LANES, path.size[0]) - 1):
        left -= scratch.flat[component]
        chosen += left >= 0
    return chosen


@kernel
def measure(worker: Worker, path: MixturePath, chains: Chains, visible: int, hidden: int) -> None:
    """Compute `path.log_q` and `path.top` for every row."""
    tiles = share(worker, _tiles(path))
    for tile in tiles:
        fields(worker, path.of_visible, tile, tiles, chains.visible, visible, path.log_q[tile])
    for tile in tiles:
        log_q = path.log_q[tile]
        fields(worker, path.of_hidden, tile, tiles, chains.hidden, hidden, worker.sums)
        for row in range(len(path.top)):
            both = load(log_q, row) + load(worker.sums, row)
            store(log_q, row, where(real_units(path.size[0], tile), both, -1e30))
    synchronise(worker)
    _subtract_top(worker, path)


@inlined
def _subtract_top(worker: Worker, path: MixturePath) -> None:
    for row in share(worker, len(path.top)):
        top = largest(load(path.log_q[0], row))
        for tile in range(1, _tiles(path)):
            top = max(top, largest(load(path.log_q[tile], row)))
        path.top[row] = top
        store(path.spreads, row, splat(-1.0))
        for tile in range(_tiles(path)):
            store(path.log_q[tile], row, load(path.log_q[tile], row) - top)
    synchronise(worker)


@entry
def _measure_now(
    worker: Worker, path: MixturePath, chains: Chains, visible: int, hidden: int
) -> None:
    measure(worker, path, chains, visible, hidden)

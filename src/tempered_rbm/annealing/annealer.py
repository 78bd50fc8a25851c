"""Runs annealing between a model and one reference, in either direction."""

from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .. import checks
from ..data.dataset import Dataset
from ..kernels import layout, portable, rounding
from ..kernels.randomness import Key, Stream, stream_key, uniform_rows
from ..kernels.threads import Threads
from ..model import RBM, Doubles
from ..modes import Components
from ..progress import progress_bar
from ..samplers.tempering.mixture_path import nearest_components, new_path, set_components
from ..visible import log_normalisers, softplus
from .steps import anneal_from_mixture, anneal_from_units

_SECONDS_AT_ONCE = 0.2
_RUNS_AT_ONCE = 256  # from a mixture, so that their distances to its components stay in the cache


class Units(NamedTuple):
    """A reference of independent units, by their log-odds."""

    visible: NDArray[np.floating]
    hidden: NDArray[np.floating]


class Annealed(NamedTuple):
    log_zs: Doubles  # each run's own estimate, and so its log weight
    rows: NDArray[np.uint8]  # where the runs ended
    origins: NDArray[np.int64]  # the component that each came from
    ends: NDArray[np.int64]  # the component that each ended nearest to


def seconds_per_step(visible: int, hidden: int, components: int = 0) -> float:
    """Estimate one chain's Gibbs step on a typical core. It is not timed, so machines agree."""
    units = visible + hidden
    return 1e-9 * (130 + 0.8 * units + 0.02 * visible * hidden + (3 + 0.01 * units) * components)


def base_rate_schedule(steps: int) -> Doubles:
    """Salakhutdinov & Murray's: of every 29 steps, 1 is below β = 0.5, 8 below 0.9 and 20 above."""
    return np.interp(np.arange(steps + 1) * 29 / steps, [0, 1, 9, 29], [0, 0.5, 0.9, 1])


def slowing_schedule(steps: int) -> Doubles:
    """Steps that shorten evenly towards β = 1, where runs change between components."""
    return 1 - np.square(np.arange(steps, -1, -1) / steps)


def anneal(
    model: RBM,
    reference: Units | Components,
    betas: Doubles,
    runs: int,
    seed: int,
    starts: Dataset | None = None,
    threads: int = 1,
    progress: bool = False,
    rounded: bool = True,
) -> Annealed:
    """Run AIS along `betas` from the reference to the model, or in reverse from rows of `starts`.

    With `rounded`, the runs use rounded weights, and a last importance weight corrects for that.
    """
    checks.fits_in_memory("the runs", runs * (model.visible + model.hidden))
    betas = betas[::-1].copy() if starts else betas
    network = layout.new_network(model)
    step = _round(network, model) if rounded else 0.0
    key = stream_key(seed, Stream.REVERSE_ANNEAL if starts else Stream.ANNEAL)
    first_rows = starts.batches(seed, 0, 1, runs)[0] if starts else None
    if isinstance(reference, Units):
        for layer, odds in zip(network, reference, strict=True):
            layer.reference[:] = layout.tiled(odds)
        of_visible, of_hidden = (odds.astype(np.float32).astype(np.float64) for odds in reference)
        offset = log_normalisers(of_visible, model.widths).sum() + softplus(of_hidden).sum()
        origins, turns = np.zeros(runs, np.int64), 1
    else:
        offset = -portable.log(np.array([len(reference.shares)]))[0]  # each has mass Z at β = 1
        origins, turns = evenly_drawn(reference.shares, runs, key), -(-runs // _RUNS_AT_ONCE)

    size, steps = -(-runs // turns), len(betas) - 1
    chains, team = layout.new_chains(network, size), Threads(threads, network, size, size)
    move, path = partial(team.run, anneal_from_units), None
    if isinstance(reference, Components):
        path = new_path(network, size, len(reference.shares))
        set_components(path, reference, chains, bool(step))
        move = partial(team.run, anneal_from_mixture, path)
    stretch = max(1, int(_SECONDS_AT_ONCE / size / seconds_per_step(*model.weights.shape)))
    log_ratios, ends = np.zeros(runs), origins.copy()
    rows = np.empty((runs, model.visible), np.uint8)
    with progress_bar(progress, "reverse AIS" if starts else "AIS", turns * steps) as report:
        for turn in range(turns):
            some = slice(first := min(turn * size, runs - size), first + size)
            chains.betas[:], log_ratios[some] = betas[0], 0
            if first_rows is not None:
                chains.visible[:] = first_rows[:, some]
            if path:
                path.chosen[:] = origins[some]
            own_key = key ^ np.uint64(turn)
            for start in range(0, steps, stretch):
                part = start, min(steps, start + stretch)
                move(network, chains, betas, part, bool(starts), own_key, log_ratios[some])
                report(turn * steps + part[1])
            rows[some] = layout.unpack(chains.visible, model.visible)
            if path:
                ends[some] = nearest_components(path)
    log_zs = offset - log_ratios if starts else offset + log_ratios
    if step:
        weighed = rows if first_rows is None else layout.unpack(first_rows, model.visible)
        log_zs += _lost_by_rounding(model, step, weighed)
    return Annealed(log_zs, rows, origins, ends)


def _round(network: layout.Network, model: RBM) -> float:
    """Have the network's products use rounded weights, and return the step; 0 if they cannot."""
    weights = model.weights
    reach = max(rounding.reach_of(weights), rounding.reach_of(weights.T))
    step = rounding.step_for(reach, max(weights.shape), rounding.coarsest_step(*weights.shape))
    rounding.pack_into(network.hidden, weights, step)
    rounding.pack_into(network.visible, weights.T, step)
    return step


def _lost_by_rounding(model: RBM, step: float, rows: NDArray[np.uint8]) -> Doubles:
    """The unnormalised log p(v) of the model, minus that of the rounded model."""
    exact, rough = (
        portable.softplus(portable.matmul(rows, weights) + model.hidden_bias)
        for weights in (model.weights, rounding.rounded(model.weights, step))
    )
    return portable.sums(exact - rough)


def evenly_drawn(shares: NDArray[np.floating], count: int, key: Key) -> NDArray[np.int64]:
    """Evenly spaced draws give each component its share of the runs, to within one."""
    draws = (np.arange(count) + uniform_rows(key, 2**40, 1, 1)[0]) / count
    return np.searchsorted(np.cumsum(shares, dtype=np.float64)[:-1], draws)

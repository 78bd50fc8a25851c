"""The one search for a model's modes, and the mixture that has a component for each.

A mode is a fixed point of mean field. The search starts from the data's rows, so it finds every
mode that holds data, however light the model has left it, and from random states, so it also finds
modes that have grown away from the data.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .clusters import Clusters
from .data.dataset import Dataset
from .data.summary import Summary
from .kernels import portable, visible
from .kernels.layout import Floats, Layer, Network, untiled
from .kernels.likeness import find_leaders, padded
from .kernels.randomness import Key, uniform_rows
from .visible import in_group

MOST_MODES, MOST_STARTS = 768, 1536
_ROUNDS = 10  # of mean field from a new start
_SAME = 8.0  # the symmetric Kullback-Leibler divergence, in nats, below which two modes are one
_NEGLIGIBLE = 25.0  # nats below the heaviest, for a mode that holds no data
_WIDEST_ODDS = 4.0  # of a hidden unit within a cluster
_SEARCHES, _FOUND_ALL = 4, 0.02  # the search ends once a turn adds so small a share of the mass


class Components(NamedTuple):
    """q(k, v, h) = shares[k] q(v | k) q(h | k), with independent units of these log-odds."""

    shares: Floats  # (component,)
    visible: Floats  # (component, unit)
    hidden: Floats


class Modes(NamedTuple):
    log_masses: NDArray[np.float64]  # each is a lower bound on log Z
    means: Floats  # (mode, hidden unit)
    visible: Floats  # (mode, unit): the log-odds of its component
    hidden: Floats
    of_data: NDArray[np.bool_]  # whether a row led to it

    def only(self, which: slice | NDArray[np.intp]) -> "Modes":
        return Modes._make(np.asarray(values)[which] for values in self)


class Survey(NamedTuple):
    modes: Modes
    left_out: float  # the share of the mass found that has no room, or that the last turn added
    starts: int


def survey(
    network: Network, data: Summary | None, key: Key, most_starts: int = MOST_STARTS
) -> Survey:
    """A thorough search, for a model that stands still: many starts, then crosses of the modes."""
    count = min(most_starts, affordable_starts(network))
    known = starts_from(network, data, 0, count)
    if isinstance(data, Dataset):
        known = np.concatenate([known, _likeliest(network, data.some_rows(), count // 8)])
    if data and data.modes is not None:
        known = np.concatenate([known, data.modes])
    found = find_modes(network, known, random_starts(network, key, 0, count // 2))
    for turn in range(1, _SEARCHES + 1):
        before = portable.log_sum_exp(found.log_masses)
        crosses = _crosses(found, key, turn * count, count // 2)
        found = _distinct(network, found, _followed(network, crosses, False, _ROUNDS))
        added = 1 - float(
            portable.exp(np.array([before - portable.log_sum_exp(found.log_masses)]))[0]
        )
        if added < _FOUND_ALL:
            break
    shares, starts = portable.softmax(found.log_masses), len(known) + (turn + 1) * count // 2
    # Half of the room is for the heaviest, and the rest goes to the modes of the data first.
    late = (np.arange(len(shares)) >= MOST_MODES // 2) & ~found.of_data
    kept = np.sort(np.argsort(late, kind="stable")[:MOST_MODES])
    return Survey(found.only(kept), max(added, 1 - float(portable.sums(shares[kept]))), starts)


def starts_from(network: Network, data: Summary | None, first: int, count: int) -> Floats:
    """The hidden means of some of the rows that lie farthest apart, counted round and round."""
    if not data:
        return np.zeros((0, network.hidden.units), np.float32)
    rows = data.spread_rows
    chosen = (first + np.arange(min(count, len(rows)))) % len(rows)
    return portable.sigmoid(portable.mean_fields(network.hidden, rows[chosen]))


def _likeliest(network: Network, rows: NDArray[np.uint8], count: int) -> Floats:
    """The hidden means of the rows that the model likes best. It may have learned one by heart."""
    fields = portable.mean_fields(network.hidden, rows)
    bias = untiled(network.visible.bias, network.visible.units)
    scores = portable.sums(portable.softplus(fields)) + portable.sums(rows * bias)
    _, distinct = np.unique(-scores, return_index=True)
    return portable.sigmoid(fields[distinct[:count]])


def affordable_starts(network: Network) -> int:
    return min(
        MOST_STARTS, max(64, 2**28 // network.hidden.weights.size), 2 ** (network.hidden.units + 2)
    )


def random_starts(network: Network, key: Key, first: int, count: int) -> Floats:
    """Hidden states from nearly all off to nearly all on, so they also lie far from any data."""
    uniforms = uniform_rows(key, first, count, network.hidden.units + 1)
    return (uniforms[:, 1:] < 0.1 + 0.8 * uniforms[:, :1]).astype(np.float32)


def find_modes(network: Network, of_data: Floats, others: Floats, rounds: int = _ROUNDS) -> Modes:
    """The distinct ends of mean field from two sets of hidden means, heaviest first."""
    marks = np.arange(len(of_data) + len(others)) < len(of_data)
    return _distinct(network, _followed(network, np.concatenate([of_data, others]), marks, rounds))


def mixture_of(modes: Modes, log_masses: NDArray[np.floating], even: float) -> Components:
    """A part of the weight is spread evenly, since masses are known only roughly."""
    shares = (1 - even) * portable.softmax(log_masses) + np.float32(even / len(log_masses))
    return Components(shares, modes.visible, modes.hidden)


def mixture_of_clusters(network: Network, clusters: Clusters) -> Components:
    """Return a component for each of the data's clusters, with the hidden units that it excites.

    These are far wider than modes, and so suit a model that spreads its mass within each cluster.
    """
    fields = portable.mean_fields(network.hidden, clusters.means)
    hidden = _widened(network.hidden, fields, clusters.means).clip(-_WIDEST_ODDS, _WIDEST_ODDS)
    odds = visible.fields_of(clusters.means, network.visible.widths)
    return Components(clusters.shares, odds, hidden)


def _followed(
    network: Network, means: Floats, of_data: bool | NDArray[np.bool_], rounds: int
) -> Modes:
    """For any independent q(h) with means m, log Z ≥ H(q) + b·m + Σ log-normalisers(c + Wm)."""
    widths, of_visible = network.visible.widths, portable.mean_fields(network.visible, means)
    for _ in range(rounds):
        of_hidden = portable.mean_fields(network.hidden, visible.mean(of_visible, widths))
        means = portable.sigmoid(of_hidden)
        of_visible = portable.mean_fields(network.visible, means)
    bias = untiled(network.hidden.bias, network.hidden.units)
    masses = portable.sums(portable.softplus(of_hidden) + means * (bias - of_hidden))
    masses += portable.sums(visible.log_normalisers(of_visible, widths))
    # No unit is certain: about one draw in twenty has a hidden unit out of place.
    limit = portable.log(np.array([20.0 * network.hidden.units]))
    return Modes(
        masses,
        means,
        _widened(network.visible, of_visible, means).clip(-16, 16),
        _widened(network.hidden, of_hidden, visible.mean(of_visible, widths)).clip(-limit, limit),
        np.broadcast_to(of_data, len(means)),
    )


def _widened(layer: Layer, fields: Floats, other_means: Floats) -> Floats:
    """Mean field is too sure. Over a normal field, σ averages σ(mean / √(1 + π variance / 8))."""
    squares = layer._replace(weights=layer.weights**2, bias=np.zeros_like(layer.bias))
    variance = portable.mean_fields(squares, other_means * (1 - other_means))
    if layer.grouped.any():  # a level's field counts only against those of the likely levels
        of_likely = visible.column_sums(variance * visible.mean(fields, layer.widths), layer.widths)
        variance = variance + of_likely * in_group(layer.widths)
        fields = visible.below_top(fields, layer.widths)
    return np.divide(fields, np.sqrt(1 + 0.3927 * variance), dtype=np.float32)


def _distinct(network: Network, *sets: Modes) -> Modes:
    """The heaviest of each group of like modes."""
    modes = Modes(*map(np.concatenate, zip(*sets, strict=True)))
    heavy = modes.log_masses > modes.log_masses.max() - _NEGLIGIBLE
    order = np.argsort(-modes.log_masses, kind="stable")
    modes = modes.only(order[(heavy | modes.of_data)[order]])
    means = portable.sigmoid(modes.hidden), visible.mean(modes.visible, network.visible.widths)
    leaders = np.empty(len(modes.means), np.int64)
    find_leaders(padded(modes.hidden, modes.visible), padded(*means), _SAME, leaders)
    np.logical_or.at(modes.of_data, leaders, modes.of_data.copy())
    return modes.only(np.unique(leaders))


def _crosses(modes: Modes, key: Key, first: int, count: int) -> Floats:
    """Starts that take each hidden unit from one of two heavy modes, with a few units flipped."""
    draws = uniform_rows(key, first, count, 2 * modes.means.shape[1] + 3)
    sides, flips = np.split(draws[:, 3:], 2, axis=1)
    ranks = (draws[:, :2] ** 2 * min(len(modes.means), 64)).astype(np.int64)
    crossed = np.where(sides < 0.5, modes.means[ranks[:, 0]], modes.means[ranks[:, 1]])
    share = np.where(draws[:, 2:3] < 0.9, 0.5 * draws[:, 2:3] ** 2, 1)  # or all, for a mirror image
    return np.where(flips < share, 1 - crossed, crossed)

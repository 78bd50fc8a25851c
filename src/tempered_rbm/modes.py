"""Finds a model's modes, and builds a mixture that has a component for each.

A mode is a fixed point of mean field. The search starts from the data's rows, so it finds every
mode that holds data, however little mass the model gives it, and from random states, so it also
finds modes that have grown away from the data.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .clusters import Clusters
from .data.dataset import Dataset
from .data.summary import Summary
from .kernels import portable, visible
from .kernels.layout import Floats, Layer, Network, untiled
from .kernels.pairwise import find_representatives, padded
from .kernels.randomness import Key, uniform_rows
from .visible import in_group

MOST_MODES, MOST_STARTS = 768, 1536
_MEAN_FIELD_ROUNDS = 10
_SAME = 8.0  # the symmetric Kullback-Leibler divergence, in nats, below which two modes are one
_NEGLIGIBLE = 25.0  # a mode without data is dropped if it is this many nats below the heaviest
_WIDEST_ODDS = 4.0  # the limit on a hidden unit's log-odds within a cluster
_SEARCHES = 4  # rounds of crossover, at most
_FOUND_ALL = 0.02  # the search ends once a round adds less than this share of the mass


class Components(NamedTuple):
    """A mixture q(k, v, h) = shares[k] q(v | k) q(h | k), whose units have these log-odds."""

    shares: Floats  # (component,)
    visible: Floats  # (component, unit)
    hidden: Floats


class Modes(NamedTuple):
    log_masses: NDArray[np.float64]  # each is a lower bound on log Z
    means: Floats  # (mode, hidden unit)
    visible: Floats  # (mode, unit): the log-odds of its component
    hidden: Floats
    of_data: NDArray[np.bool_]  # whether a search that started from a data row ended here

    def only(self, which: slice | NDArray[np.intp]) -> "Modes":
        return Modes._make(np.asarray(values)[which] for values in self)


class Survey(NamedTuple):
    modes: Modes
    left_out: float  # the share of the mass that was dropped or, if more, added by the last round
    starts: int


def survey(
    network: Network, data: Summary | None, key: Key, most_starts: int = MOST_STARTS
) -> Survey:
    """Search a fixed model thoroughly: from many starts, then from crossovers of its modes."""
    count = min(most_starts, affordable_starts(network))
    known = data_starts(network, data, 0, count)
    if isinstance(data, Dataset):
        known = np.concatenate([known, _likeliest(network, data.some_rows(), count // 8)])
    if data and data.modes is not None:
        known = np.concatenate([known, data.modes])
    found = find_modes(network, known, random_starts(network, key, 0, count // 2))
    for turn in range(1, _SEARCHES + 1):
        before = portable.log_sum_exp(found.log_masses)
        crosses = _crossovers(found, key, turn * count, count // 2)
        found = _distinct(network, found, _mean_field(network, crosses, False, _MEAN_FIELD_ROUNDS))
        added = 1 - float(
            portable.exp(np.array([before - portable.log_sum_exp(found.log_masses)]))[0]
        )
        if added < _FOUND_ALL:
            break
    shares, starts = portable.softmax(found.log_masses), len(known) + (turn + 1) * count // 2
    # The heaviest modes get half of the MOST_MODES places. For the rest, modes with data go first.
    late = (np.arange(len(shares)) >= MOST_MODES // 2) & ~found.of_data
    kept = np.sort(np.argsort(late, kind="stable")[:MOST_MODES])
    return Survey(found.only(kept), max(added, 1 - float(portable.sums(shares[kept]))), starts)


def data_starts(network: Network, data: Summary | None, first: int, count: int) -> Floats:
    """Return the hidden means of `count` of the data's `spread_rows`, from `first`, cyclically."""
    if not data:
        return np.zeros((0, network.hidden.units), np.float32)
    rows = data.spread_rows
    chosen = (first + np.arange(min(count, len(rows)))) % len(rows)
    return portable.sigmoid(portable.mean_fields(network.hidden, rows[chosen]))


def _likeliest(network: Network, rows: NDArray[np.uint8], count: int) -> Floats:
    """Return the hidden means of the likeliest rows, one of which the model may have memorised."""
    fields = portable.mean_fields(network.hidden, rows)
    bias = untiled(network.visible.bias, network.visible.units)
    scores = portable.sums(portable.softplus(fields)) + portable.sums(rows * bias)
    _, distinct = np.unique(-scores, return_index=True)
    return portable.sigmoid(fields[distinct[:count]])


def affordable_starts(network: Network) -> int:
    """Return the number of starts for a search, which is lower for very large or tiny models."""
    return min(
        MOST_STARTS, max(64, 2**28 // network.hidden.weights.size), 2 ** (network.hidden.units + 2)
    )


def random_starts(network: Network, key: Key, first: int, count: int) -> Floats:
    """Return hidden states from nearly all off to nearly all on, so some lie far from any data."""
    uniforms = uniform_rows(key, first, count, network.hidden.units + 1)
    return (uniforms[:, 1:] < 0.1 + 0.8 * uniforms[:, :1]).astype(np.float32)


def find_modes(
    network: Network, of_data: Floats, others: Floats, rounds: int = _MEAN_FIELD_ROUNDS
) -> Modes:
    """Return the distinct fixed points that these hidden means lead to, heaviest first."""
    marks = np.arange(len(of_data) + len(others)) < len(of_data)
    starts = np.concatenate([of_data, others])
    return _distinct(network, _mean_field(network, starts, marks, rounds))


def mixture_of(modes: Modes, log_masses: NDArray[np.floating], even: float) -> Components:
    """Return a component for each mode. Masses are rough, so the share `even` is spread evenly."""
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


def _mean_field(
    network: Network, means: Floats, of_data: bool | NDArray[np.bool_], rounds: int
) -> Modes:
    """Iterate mean field from these hidden means, and return where each start ends.

    The log mass is the variational bound H(q) + b·m + Σ log-normalisers(c + Wm), where q(h) has
    independent units with means m.
    """
    widths, of_visible = network.visible.widths, portable.mean_fields(network.visible, means)
    for _ in range(rounds):
        of_hidden = portable.mean_fields(network.hidden, visible.mean(of_visible, widths))
        means = portable.sigmoid(of_hidden)
        of_visible = portable.mean_fields(network.visible, means)
    bias = untiled(network.hidden.bias, network.hidden.units)
    masses = portable.sums(portable.softplus(of_hidden) + means * (bias - of_hidden))
    masses += portable.sums(visible.log_normalisers(of_visible, widths))
    # Cap the log-odds, so that about one draw in twenty has a hidden unit flipped.
    limit = portable.log(np.array([20.0 * network.hidden.units]))
    return Modes(
        masses,
        means,
        _widened(network.visible, of_visible, means).clip(-16, 16),
        _widened(network.hidden, of_hidden, visible.mean(of_visible, widths)).clip(-limit, limit),
        np.broadcast_to(of_data, len(means)),
    )


def _widened(layer: Layer, fields: Floats, other_means: Floats) -> Floats:
    """Return the fields shrunk for the other layer's variance, which mean field ignores.

    Over a normally distributed field, σ averages about σ(mean / √(1 + π variance / 8)).
    """
    squares = layer._replace(weights=layer.weights**2, bias=np.zeros_like(layer.bias))
    variance = portable.mean_fields(squares, other_means * (1 - other_means))
    if layer.grouped.any():  # only differences of fields count, so add the likely levels' variance
        of_likely = visible.column_sums(variance * visible.mean(fields, layer.widths), layer.widths)
        variance = variance + of_likely * in_group(layer.widths)
        fields = visible.minus_group_max(fields, layer.widths)
    return np.divide(fields, np.sqrt(1 + 0.3927 * variance), dtype=np.float32)


def _distinct(network: Network, *sets: Modes) -> Modes:
    """Return the heaviest of each group of similar modes, but no negligible one without data."""
    modes = Modes(*map(np.concatenate, zip(*sets, strict=True)))
    heavy = modes.log_masses > modes.log_masses.max() - _NEGLIGIBLE
    order = np.argsort(-modes.log_masses, kind="stable")
    modes = modes.only(order[(heavy | modes.of_data)[order]])
    means = portable.sigmoid(modes.hidden), visible.mean(modes.visible, network.visible.widths)
    representatives = np.empty(len(modes.means), np.int64)
    find_representatives(
        padded(modes.hidden, modes.visible), padded(*means), _SAME, representatives
    )
    np.logical_or.at(modes.of_data, representatives, modes.of_data.copy())
    return modes.only(np.unique(representatives))


def _crossovers(modes: Modes, key: Key, first: int, count: int) -> Floats:
    """Return starts that take each hidden unit from one of two heavy modes, with some flipped."""
    draws = uniform_rows(key, first, count, 2 * modes.means.shape[1] + 3)
    sides, flips = np.split(draws[:, 3:], 2, axis=1)
    ranks = (draws[:, :2] ** 2 * min(len(modes.means), 64)).astype(np.int64)
    crossed = np.where(sides < 0.5, modes.means[ranks[:, 0]], modes.means[ranks[:, 1]])
    share = np.where(draws[:, 2:3] < 0.9, 0.5 * draws[:, 2:3] ** 2, 1)  # or all, for a mirror image
    return np.where(flips < share, 1 - crossed, crossed)

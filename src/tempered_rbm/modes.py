"""The components of the mixture reference: the data's clusters and the model's own modes."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .clusters import Clusters
from .data import Summary
from .kernels import portable
from .kernels.layout import Floats, Network, untiled
from .kernels.randomness import Key, uniform_rows

USUAL_MODES = 48  # in the mixture of a finished model
_MOST_MODES = 384
_DISTINCT = 0.9  # the distance between hidden means from which two modes count as two
_EVEN = 0.2  # of each kind's weight is spread evenly, since weights are known only roughly


class Components(NamedTuple):
    """q(k, v, h) = shares[k] q(v | k) q(h | k), with independent units of these log-odds."""

    shares: Floats  # (component,)
    visible: Floats  # (component, unit)
    hidden: Floats


class Modes(NamedTuple):
    """Fixed points of mean field, heaviest first."""

    log_masses: NDArray[np.float64]  # each is a lower bound on log Z
    visible: Floats  # (mode, unit) log-odds
    hidden: Floats

    def only(self, which: slice | NDArray[np.intp]) -> "Modes":
        return Modes(self.log_masses[which], self.visible[which], self.hidden[which])


def random_starts(network: Network, key: Key, first: int, count: int) -> Floats:
    """Hidden states from nearly all off to nearly all on, so they also lie far from any data."""
    uniforms = uniform_rows(key, first, count, network.hidden.units + 1)
    return (uniforms[:, 1:] < 0.1 + 0.8 * uniforms[:, :1]).astype(np.float32)


def find_modes(network: Network, starts: Floats, rounds: int, most: int) -> Modes:
    """Follow mean field from rows of hidden means, and keep the heaviest distinct ends.

    For any independent q(h) with means m, log Z ≥ H(q) + b·m + Σ softplus(c + Wm).
    """
    visible = portable.mean_fields(network.visible, starts)
    for _ in range(rounds):
        hidden = portable.mean_fields(network.hidden, portable.sigmoid(visible))
        means = portable.sigmoid(hidden)
        visible = portable.mean_fields(network.visible, means)
    bias = untiled(network.hidden.bias, network.hidden.units)
    masses = portable.sums(portable.softplus(hidden) + means * (bias - hidden))
    masses += portable.sums(portable.softplus(visible))
    left = np.argsort(-masses, kind="stable")
    kept: list[int] = []
    while len(left) and len(kept) < most:
        kept.append(left[0])
        left = left[portable.sums(np.abs(means[left] - means[left[0]])) > _DISTINCT]
    return Modes(masses[kept], visible[kept], hidden[kept])


def cluster_components(network: Network, clusters: Clusters) -> Components:
    """The clusters, each with its hidden means under the model.

    The mean of a sigmoid over a normal field is about σ(mean / √(1 + π variance / 8)).
    """
    squares = network.hidden._replace(
        weights=network.hidden.weights**2, bias=network.hidden.reference
    )
    variance = portable.mean_fields(squares, clusters.means * (1 - clusters.means))
    hidden = portable.mean_fields(network.hidden, clusters.means)
    hidden /= np.sqrt(1 + 0.3927 * variance)
    return Components(clusters.shares, portable.log_odds(clusters.means), hidden)


def unlike(modes: Modes, of_data: Components) -> Modes:
    """The modes whose visible means would be an outlier, by three deviations, in every cluster."""
    odds, means = of_data.visible, portable.sigmoid(of_data.visible)
    excess = portable.matmul(portable.sigmoid(modes.visible), odds.T) - portable.sums(means * odds)
    deviations = np.sqrt(portable.sums(means * (1 - means) * odds * odds))
    return modes.only(np.flatnonzero((excess < -3 * deviations).all(axis=1)))


def mixed(modes: Modes, of_data: Components | None) -> Components:
    """Half of the weight for the modes and half for the clusters, if there are both.

    Clusters alone would let a mode grow unseen away from the data. Modes alone are too narrow
    where a model's mass is spread over many of them.
    """
    kinds = [of_data] if of_data else []
    if len(modes.log_masses):
        kinds.insert(0, Components(portable.softmax(modes.log_masses), modes.visible, modes.hidden))
    shares = [((1 - _EVEN) * kind.shares + _EVEN / len(kind.shares)) / len(kinds) for kind in kinds]
    visible = np.concatenate([kind.visible for kind in kinds])
    hidden = np.concatenate([kind.hidden for kind in kinds])
    # No unit is certain: about one draw in twenty has a hidden unit out of place.
    limit = portable.log(np.array([20.0 * hidden.shape[1]]))
    return Components(np.concatenate(shares), visible.clip(-16, 16), hidden.clip(-limit, limit))


def survey(network: Network, data: Summary | None, key: Key) -> tuple[Modes, Components | None]:
    """A thorough search, for a model that stands still: many starts, then the modes' neighbours."""
    of_data = cluster_components(network, data.clusters) if data and data.clusters else None
    affordable = 2**24 // (network.hidden.weights.size + 4 * network.visible.bias.size)
    count = min(1024, max(64, affordable), 2 ** (network.hidden.units + 2))
    starts = [random_starts(network, key, 0, count)]
    starts += [portable.sigmoid(of_data.hidden)] if of_data else []
    modes = find_modes(network, np.concatenate(starts), 10, _MOST_MODES)
    for turn in 1, 2:
        found = portable.sigmoid(modes.hidden[:USUAL_MODES])
        near = found[np.arange(count // 2) % min(len(found), 16)]
        draws = uniform_rows(key, turn * count, len(near), near.shape[1] + 1)
        near = np.where(draws[:, 1:] < 0.05 + 0.35 * draws[:, :1], 1 - near, near)
        starts = [found, near, 1 - found, portable.sigmoid(modes.hidden[USUAL_MODES:])]
        modes = find_modes(network, np.concatenate(starts), 10, _MOST_MODES)
    return modes, of_data


def usual_mixture(network: Network, data: Summary | None, key: Key) -> Components:
    """A survey's heaviest modes and the data's clusters, weighed without any annealing."""
    modes, of_data = survey(network, data, key)
    return mixed(modes.only(slice(USUAL_MODES)), of_data)

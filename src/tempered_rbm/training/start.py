"""The model that a run, or one of its rounds, starts from."""

import numpy as np

from ..clusters import Clusters
from ..data.dataset import Dataset
from ..data.summary import Summary
from ..kernels import portable, visible
from ..kernels.randomness import Stream, normals, stream_key
from ..model import RBM

_CODE_UNITS = 16  # hidden units that encode the clusters, or more if the clusters need them
_FAINT = 0.001  # weights so small that the units stay independent, but which break their symmetry
_OVER_BACKGROUND = 5.0  # nats by which the clusters outweigh the state with no hidden unit on


def first_model(data: Dataset, hidden: int, weight_scale: float, seed: int, start: str) -> RBM:
    noise = random_model(data.units, hidden, weight_scale, seed, data.widths)
    if start == "random":
        return noise
    if 1 < len(data.clusters.shares) <= 1 << hidden.bit_length() - 1:
        return _with_codes(noise, data.clusters)
    return independent(data, hidden, seed, weight_scale)


def random_model(
    visible: int, hidden: int, weight_scale: float, seed: int, widths: tuple[int, ...] | None = None
) -> RBM:
    weights = normals(stream_key(seed, Stream.WEIGHTS), visible * hidden) * np.float32(weight_scale)
    biases = np.zeros(visible, np.float32), np.zeros(hidden, np.float32)
    return RBM(weights.reshape(visible, hidden), *biases, widths)


def independent(data: Summary, hidden: int, seed: int, weight_scale: float = _FAINT) -> RBM:
    """Return a model whose columns are independent, and have the data's frequencies."""
    none = np.zeros((len(data.means), 0), np.float32), data.base_rates, np.zeros(0, np.float32)
    return _with_more_units(*none, data, hidden, weight_scale, seed)


def one_unit_per_cluster(data: Dataset, hidden: int, weight_scale: float, seed: int) -> RBM:
    """Return an RBM that is close to the data's mixture, provided its clusters lie far apart.

    Each hidden unit multiplies independent units by 1 + C p(v, cluster) / p_independent(v).
    """
    shares, base, widths = data.clusters.shares, data.base_rates, data.widths
    odds = visible.fields_of(data.clusters.means, widths)
    normalisers = portable.sums(
        visible.log_normalisers(odds, widths) - visible.log_normalisers(base, widths)
    )
    bias = (portable.log(shares) + _OVER_BACKGROUND - normalisers).astype(np.float32)
    return _with_more_units((odds - base).T, base, bias, data, hidden, weight_scale, seed)


def _with_more_units(
    weights: np.ndarray,
    visible_bias: np.ndarray,
    hidden_bias: np.ndarray,
    data: Summary,
    hidden: int,
    weight_scale: float,
    seed: int,
) -> RBM:
    """Add random hidden units up to `hidden`, with biases that cancel their mean effect."""
    if hidden == len(hidden_bias):
        return RBM(weights, visible_bias, hidden_bias, data.widths)
    new = random_model(len(weights), hidden - len(hidden_bias), weight_scale, seed).weights
    return RBM(
        np.hstack([weights, new]),
        visible_bias - (portable.sums(new) / 2).astype(np.float32),
        np.append(hidden_bias, -portable.matmul(data.means[None], new)[0]),
        data.widths,
    )


def _with_codes(noise: RBM, clusters: Clusters) -> RBM:
    """Store each cluster as a mode, as a Hopfield network stores patterns.

    From small weights, every hidden unit learns the data's first principal component and saturates.
    Here each cluster gets a code of ±1 on the first few hidden units. The codes are orthogonal, so
    given a cluster's code the visible units have that cluster's log-odds. Training then only has to
    learn the modes' probabilities.
    """
    wanted = max(_CODE_UNITS, 1 << (len(clusters.shares) - 1).bit_length())
    size = min(wanted, 1 << noise.hidden.bit_length() - 1)
    means = clusters.means[:size]
    odds, count = visible.fields_of(means, noise.widths), len(means)
    middle = portable.sums(odds.T) / count
    # Rows of Sylvester's Hadamard matrix; the constant one comes last.
    shared_bits = np.bitwise_count(np.arange(1, count + 1)[:, None] & np.arange(size))
    codes = np.where(shared_bits % 2, -1.0, 1.0)
    weights = noise.weights.copy()
    weights[:, :size] += portable.matmul((odds - middle).T, codes) * np.float32(2 / size)
    visible_bias = middle - portable.sums(weights) / 2
    hidden_bias = -portable.matmul(portable.sums(means.T)[None] / count, weights)[0]
    return RBM(weights, visible_bias.astype(np.float32), hidden_bias, noise.widths)

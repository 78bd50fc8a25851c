"""A run's first model."""

import numpy as np

from ..clusters import Clusters
from ..data import Dataset
from ..kernels import portable
from ..kernels.randomness import Stream, normals, stream_key
from ..model import RBM

_CODE_UNITS = 16  # or as many more as the clusters need


def first_model(data: Dataset, hidden: int, weight_scale: float, seed: int, start: str) -> RBM:
    noise = random_model(data.units, hidden, weight_scale, seed)
    return noise if start == "random" else _with_clusters(noise, data.clusters)


def random_model(visible: int, hidden: int, weight_scale: float, seed: int) -> RBM:
    weights = normals(stream_key(seed, Stream.WEIGHTS), visible * hidden) * np.float32(weight_scale)
    biases = np.zeros(visible, np.float32), np.zeros(hidden, np.float32)
    return RBM(weights.reshape(visible, hidden), *biases)


def _with_clusters(noise: RBM, clusters: Clusters) -> RBM:
    """Store each cluster as a mode, as a Hopfield network stores patterns.

    From small weights, every hidden unit copies the data's first direction and saturates. Here each
    cluster gets a code of ±1 on the first few hidden units. The codes are orthogonal, so under its
    own code a cluster's units have just its log-odds. Training has then only to weigh the modes.
    """
    wanted = max(_CODE_UNITS, 1 << (len(clusters.shares) - 1).bit_length())
    size = min(wanted, 1 << noise.hidden.bit_length() - 1)
    means = clusters.means[:size]
    odds, count = portable.log_odds(means), len(means)
    middle = portable.sums(odds.T) / count
    # Rows of Sylvester's Hadamard matrix; the constant one comes last.
    shared_bits = np.bitwise_count(np.arange(1, count + 1)[:, None] & np.arange(size))
    codes = np.where(shared_bits % 2, -1.0, 1.0)
    weights = noise.weights.copy()
    weights[:, :size] += portable.matmul((odds - middle).T, codes) * np.float32(2 / size)
    visible_bias = middle - portable.sums(weights) / 2
    hidden_bias = -portable.matmul(portable.sums(means.T)[None] / count, weights)[0]
    return RBM(weights, visible_bias.astype(np.float32), hidden_bias)

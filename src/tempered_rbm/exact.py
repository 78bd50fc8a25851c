"""Exact evaluation."""

import numpy as np
from numpy.typing import ArrayLike

from . import checks
from .kernels.enumeration import fill_log_marginals
from .model import RBM, Doubles, log_sum_exp

MAX_TERMS = 2**38  # a few minutes
_QUICK_TERMS = 2**32  # a few seconds
_STATE_COST = 32  # a state's own overhead, in terms
_BLOCK_BITS = 12  # sums start afresh this often, so rounding cannot build up


def exact_log_z(model: RBM) -> float:
    """log Z (equation 2), by enumerating the smaller layer and summing the other out.

    Raises
    ------
    ValueError
        If that would take more than a few minutes: beyond about 28 × 784, or 32 × 32, units.

    Examples
    --------
    >>> round(exact_log_z(RBM([[0.0]], [0.0], [0.0])), 4)  # log 4
    1.3863
    """
    if _terms(model) > MAX_TERMS:
        raise ValueError(
            f"a {model.visible} × {model.hidden} model is too large to enumerate: it has "
            f"2^{min(model.weights.shape)} states in its smaller layer; estimate log Z with ais"
        )
    parameters = model.weights, model.visible_bias, model.hidden_bias
    if model.hidden < model.visible:
        parameters = model.weights.T, model.hidden_bias, model.visible_bias
    weights, bias, other_bias = (np.array(part, np.float64, order="C") for part in parameters)
    low = min(len(bias), _BLOCK_BITS)
    log_z, block = -np.inf, np.empty(2**low)
    for number in range(2 ** (len(bias) - low)):
        high = number >> np.arange(len(bias) - low) & 1
        fill_log_marginals(weights, bias, other_bias + high @ weights[low:], block)
        log_z = np.logaddexp(log_z, log_sum_exp(block) + high @ bias[low:])
    return float(log_z)


def is_enumerable(model: RBM) -> bool:
    """Whether `exact_log_z` takes a few seconds at most."""
    return _terms(model) <= _QUICK_TERMS


def log_likelihood(model: RBM, data: ArrayLike, log_z: float) -> Doubles:
    """log p(v) (equation 4) of each 0/1 row, in nats, given log Z from `exact_log_z` or `ais`."""
    log_z = checks.finite("log_z", log_z)
    blocks = checks.binary_blocks("data", checks.matrix("data", data, model.visible))
    return np.concatenate([-model.free_energy(block) - log_z for _, block in blocks])


def _terms(model: RBM) -> int:
    smaller, larger = sorted(model.weights.shape)
    return 2**smaller * (larger + _STATE_COST)

"""Exact evaluation."""

from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike

from . import checks
from .kernels.enumeration import MAX_EXPONENT, add_softplus_sums
from .model import RBM, Doubles, log_sum_exp

MAX_TERMS = 2**38  # a few minutes
_QUICK_TERMS = 2**32  # a few seconds
_STATE_COST = 64  # a state's own overhead, in terms
_INNER_UNITS = 8
_CELLS_AT_ONCE = 2**17


class HasModel(Protocol):
    """A run."""

    @property
    def model(self) -> RBM: ...


def exact_log_z(model: RBM | HasModel) -> float:
    """log Z (equation 2), by enumerating the smaller layer and summing the other out.

    Raises
    ------
    ValueError
        If that would take more than a few minutes: beyond about 28 × 784, or 31 × 31, units.

    Examples
    --------
    >>> round(exact_log_z(RBM([[0.0]], [0.0], [0.0])), 4)  # log 4
    1.3863
    """
    model = _rbm(model)
    if _terms(model) > MAX_TERMS:
        raise ValueError(
            f"a {model.visible} × {model.hidden} model is too large to enumerate: it has "
            f"2^{min(model.weights.shape)} states in its smaller layer; estimate log Z with ais"
        )
    parameters = model.weights, model.visible_bias, model.hidden_bias
    if model.hidden < model.visible:
        parameters = model.weights.T, model.hidden_bias, model.visible_bias
    weights, bias, other_bias = (np.array(part, np.float64, order="C") for part in parameters)
    # A state is a few inner units, whose effect on the other layer is tabulated, and the rest.
    reach = np.abs(weights[:_INNER_UNITS]).cumsum(axis=0)
    split = int((reach.max(axis=1) < MAX_EXPONENT).sum())
    inner = binary_states(0, 2**split, split)
    growth, reach = np.exp(weights[:split].T @ inner.T), np.abs(weights[:split]).sum(axis=0)
    log_z, count = -np.inf, 2 ** (len(bias) - split)
    block = max(1, _CELLS_AT_ONCE // max(len(other_bias), len(inner)))
    for start in range(0, count, block):
        outer = binary_states(start, min(count, start + block), len(bias) - split)
        terms = np.add.outer(outer @ bias[split:], inner @ bias[:split])
        fields = other_bias + outer @ weights[split:]
        add_softplus_sums(fields, growth, reach, np.empty(len(inner)), terms)
        log_z = np.logaddexp(log_z, log_sum_exp(terms))
    return float(log_z)


def is_enumerable(model: RBM | HasModel, terms: int = _QUICK_TERMS) -> bool:
    """Whether `exact_log_z` takes at most so many terms: by default, a few seconds' worth."""
    return _terms(_rbm(model)) <= terms


def log_likelihood(model: RBM | HasModel, data: ArrayLike, log_z: float) -> Doubles:
    """log p(v) (equation 4) of each 0/1 row, in nats, given log Z from `exact_log_z` or `ais`."""
    model, log_z = _rbm(model), checks.finite("log_z", log_z)
    blocks = checks.binary_blocks("data", checks.matrix("data", data, model.visible))
    return np.concatenate([-model.free_energy(block) - log_z for _, block in blocks])


def _rbm(model: RBM | HasModel) -> RBM:
    if not isinstance(rbm := getattr(model, "model", model), RBM):
        raise ValueError(f"model must be an RBM or a run, not {type(model).__name__}")
    return rbm


def _terms(model: RBM) -> int:
    smaller, larger = sorted(model.weights.shape)
    return 2**smaller * (larger + _STATE_COST)


def binary_states(start: int, stop: int, units: int) -> Doubles:
    """The binary digits of range(start, stop), a row each."""
    return (np.arange(start, stop)[:, None] >> np.arange(units) & 1).astype(np.float64)

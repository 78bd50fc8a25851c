"""The exact log Z of a small model."""

import math
from typing import Protocol

import numpy as np

from . import visible
from .kernels.enumeration import add_log_normalisers, columns_to_tabulate
from .model import RBM, log_sum_exp

# The cost of an enumeration is counted in terms: states of one layer times units of the other.
MAX_TERMS = 2**38  # a few minutes
_QUICK_TERMS = 2**32  # a few seconds
_STATE_COST = 64  # a state's own overhead, in terms
_CELLS_AT_ONCE = 2**17


class HasModel(Protocol):
    """Anything that holds a model, such as a training run."""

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
        states = min(2**model.hidden, visible.state_count(model.widths))
        raise ValueError(
            f"a {model.visible} × {model.hidden} model is too large to enumerate: it has "
            f"2^{math.log2(states):.0f} states in its smaller layer; estimate log Z with ais"
        )
    parameters = model.weights, model.visible_bias, model.hidden_bias
    widths, other_widths = np.array(model.widths), np.ones(model.hidden, np.int64)
    if 2**model.hidden < visible.state_count(widths):
        parameters = model.weights.T, model.hidden_bias, model.visible_bias
        widths, other_widths = other_widths, widths
    weights, bias, other_bias = (np.array(part, np.float64, order="C") for part in parameters)
    # The effect of the first few (inner) columns on the other layer is computed once for all their
    # states. The loop then runs over the states of the remaining (outer) columns.
    columns = columns_to_tabulate(weights, widths)
    inner = visible.states(0, visible.state_count(widths[:columns]), widths[:columns])
    split = inner.shape[1]
    effects = weights[:split].T @ inner.T
    bounds = np.maximum.reduceat(np.abs(effects).max(axis=1), visible.firsts(other_widths))
    exp_effects, scratch = np.exp(effects), np.empty((2, len(inner)))
    log_z, count = -np.inf, visible.state_count(widths[columns:])
    block = max(1, _CELLS_AT_ONCE // max(len(other_bias), len(inner)))
    for start in range(0, count, block):
        outer = visible.states(start, min(count, start + block), widths[columns:])
        terms = np.add.outer(outer @ bias[split:], inner @ bias[:split])
        fields = other_bias + outer @ weights[split:]
        add_log_normalisers(fields, exp_effects, bounds, other_widths, scratch, terms)
        log_z = np.logaddexp(log_z, log_sum_exp(terms))
    return float(log_z)


def is_enumerable(model: RBM | HasModel, terms: int = _QUICK_TERMS) -> bool:
    """Return whether `exact_log_z` costs at most `terms`. The default takes a few seconds."""
    return _terms(_rbm(model)) <= terms


def _rbm(model: RBM | HasModel) -> RBM:
    if not isinstance(rbm := getattr(model, "model", model), RBM):
        raise ValueError(f"model must be an RBM or a run, not {type(model).__name__}")
    return rbm


def _terms(model: RBM) -> int:
    states, units = min(
        (2**model.hidden, model.visible), (visible.state_count(model.widths), model.hidden)
    )
    return states * (units + _STATE_COST)

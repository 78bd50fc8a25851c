"""Judge a model by all its hidden states, with no Markov chain and no annealing."""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
import scipy  # which imports its parts on first use; planning imports this module

from tempered_rbm import RBM, visible
from tempered_rbm.kernels.enumeration import add_log_normalisers, columns_to_tabulate

MOST_HIDDEN = 20
DRAWS = 10_000  # a share among them has a standard error of at most 0.005


class Enumerated:
    """log Z, and the probability of each hidden state; unit j is bit j of a state's number."""

    def __init__(self, model: RBM) -> None:
        if model.hidden > MOST_HIDDEN:
            raise ValueError(f"{model.hidden} hidden units are too many; at most {MOST_HIDDEN}")
        self.model = model
        self.weights = weights = np.array(model.weights.T, np.float64, order="C")
        bias = model.hidden_bias.astype(np.float64)
        split = columns_to_tabulate(weights, np.ones(model.hidden, np.int64))
        low, high = (_bits(np.arange(2**units), units) for units in (split, model.hidden - split))
        log_masses = np.add.outer(high @ bias[split:], low @ bias[:split])
        add_log_normalisers(
            model.visible_bias + high @ weights[split:],
            np.exp(weights[:split].T @ low.T),
            np.maximum.reduceat(np.abs(weights[:split]).sum(axis=0), visible.firsts(model.widths)),
            np.array(model.widths),
            np.empty((2, len(low))),
            log_masses,
        )
        self.log_z = float(scipy.special.logsumexp(log_masses))
        self.probabilities = np.exp(log_masses - self.log_z).ravel()

    def log_likelihood(self, rows: np.ndarray) -> float:
        return float(-self.model.free_energy(rows).mean() - self.log_z)

    def rows(self, count: int = DRAWS) -> np.ndarray:
        """Exact samples, from hidden states at evenly spaced quantiles."""
        states = np.searchsorted(np.cumsum(self.probabilities), (np.arange(count) + 0.5) / count)
        distinct, which = np.unique(states, return_inverse=True)
        means = self.model.visible_probabilities(_bits(distinct, self.model.hidden))[which]
        return visible.draw(means, np.random.default_rng(0).random(means.shape), self.model.widths)


def independent_log_likelihood(rows: np.ndarray) -> float:
    """The mean log-likelihood of the best model with independent units."""
    means = rows.mean(axis=0)
    return float(
        (scipy.special.xlogy(means, means) + scipy.special.xlogy(1 - means, 1 - means)).sum()
    )


def total_variation(shares: np.ndarray, others: np.ndarray) -> float:
    return float(np.abs(shares - others).sum() / 2)


def with_warnings(function: Callable[..., Any], *given: Any, **named: Any) -> tuple[Any, int]:
    """A call's result, and how often it warned its user."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        result = function(*given, **named)
    return result, sum(issubclass(each.category, UserWarning) for each in caught)


def as_text(shares: np.ndarray) -> str:
    return " ".join(f"{share:.4f}" for share in shares)


def _bits(numbers: np.ndarray, units: int) -> np.ndarray:
    return (numbers[:, None] >> np.arange(units) & 1).astype(np.float64)

"""The pseudo-likelihood of rows, as `BernoulliRBM.score_samples` estimates it."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, issparse
from sklearn.utils import check_random_state

from .. import checks
from ..model import Doubles, softplus

_CELLS_AT_ONCE = 2**20


def pseudo_likelihood(
    rows: Any,
    weights: NDArray[Any],
    visible_bias: NDArray[Any],
    hidden_bias: NDArray[Any],
    random_state: Any,
) -> Doubles:
    """Return n_features × log p(v_i | the other units) for each row, with i chosen at random.

    That is -n_features × softplus(F(v) - F(v')), where v' is v with unit i flipped. A flip adds or
    subtracts one row of weights, so one product serves both v and v'.
    """
    count, units = checks.matrix("X", rows, len(weights)).shape
    if (visible_bias.shape, hidden_bias.shape) != (weights.shape[:1], weights.shape[1:]):
        raise ValueError(
            f"components_ of shape {weights.T.shape} do not fit an intercept_visible_ of shape "
            f"{visible_bias.shape} and an intercept_hidden_ of shape {hidden_bias.shape}"
        )
    chosen = check_random_state(random_state).randint(0, units, count)
    rises = np.empty(count)
    size = max(1, _CELLS_AT_ONCE // max(len(hidden_bias), 0 if issparse(rows) else units))
    for at in (slice(start, start + size) for start in range(0, count, size)):
        block, unit = rows[at], chosen[at]
        change = 1 - 2 * np.asarray(block[np.arange(len(unit)), unit], np.float64).ravel()
        fields = hidden_fields(block, weights, hidden_bias)
        flipped = fields + change[:, None] * weights[unit]
        rises[at] = change * visible_bias[unit] + (softplus(flipped) - softplus(fields)).sum(1)
    if not np.isfinite(rises).all():
        raise ValueError("components_ or an intercept holds NaN or infinity")
    return -units * softplus(rises)


def hidden_fields(rows: Any, weights: NDArray[Any], bias: NDArray[Any]) -> Doubles:
    """Return b + vW in float64. For sparse rows the time is proportional to their non-zeros."""
    as_scipy_needs = weights.dtype == np.float64 and weights.flags.c_contiguous
    if issparse(rows) and not as_scipy_needs and rows.nnz < len(weights):
        # SciPy would convert all the weights, so give it only a row of them for each non-zero.
        weights, shape = weights[rows.indices], (rows.shape[0], rows.nnz)
        rows = csr_array((rows.data, np.arange(rows.nnz), rows.indptr), shape)
    return rows.astype(np.float64, copy=False) @ weights + bias

"""The log-likelihoods of rows given log Z, with their gaps summed out."""

import warnings
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import checks
from ..data.gaps import THOROUGH, Effort, exact_ways, log_sums, missing_bits
from ..model import RBM, Doubles
from ..runs.run import Run, model_and_summary
from .annealer import anneal, slowing_schedule
from .conditional import FEW_BITS, conditional, modes_of_row
from .interval import mean_weight
from .reference import Reference, fit_reference

_STEPS = 200
_DOUBTFUL = 0.3  # a larger standard error, in nats, gets a warning


def log_likelihood(model: RBM | Run, data: ArrayLike, log_z: float) -> Doubles:
    """log p(v) (equation 4) of each row of units, in nats. Gaps, which are NaN, are summed out."""
    (rbm, summary), log_z = model_and_summary(model, None), checks.finite("log_z", log_z)
    rows = checks.matrix("data", rbm.as_units(data), rbm.visible)
    blocks = checks.binary_blocks("data", rows, widths=rbm.widths, gaps=True)
    reference = cache(lambda: fit_reference(rbm, summary))
    return np.concatenate([scores_of(rbm, block, log_z, reference) for _, block in blocks])


def scores_of(
    model: RBM,
    rows: NDArray[Any],
    log_z: float,
    reference: Callable[[], Reference],
    effort: Effort = THOROUGH,
) -> Doubles:
    """Return each row's log-likelihood. `reference` is called only if a row has many gaps.

    Annealing from mean field finds one mode of a row's gaps, and perhaps not the heaviest. So if
    the model's modes are separate, a row with many gaps is annealed from those too. Both estimates
    err low, and the second replaces the first where it is clearly higher, or agrees and is more
    precise.
    """
    logs, errors = log_sums(model, rows, log_z, effort)
    many = _with_many_gaps(model, rows, effort)
    for number in many if many and reference().separate else ():
        row = rows[number].astype(np.float64)
        own, known = conditional(model, None, row).model, np.nan_to_num(row) @ model.visible_bias
        mixture, _ = modes_of_row(own, reference(), row, model.widths, np.uint64(number))
        runs = anneal(own, mixture, slowing_schedule(_STEPS), effort.runs, number)
        estimate = mean_weight(runs.log_zs + known, from_mixture=True)
        agrees = estimate.high > logs[number] - 2 * errors[number]
        if estimate.low > logs[number] or (agrees and estimate.standard_error < errors[number]):
            logs[number], errors[number] = estimate.log_z, estimate.standard_error
    if effort is THOROUGH and (doubtful := int((errors > _DOUBTFUL).sum())):
        warnings.warn(
            f"the likelihoods of {doubtful:,} rows with many gaps may be too low: a few annealing "
            "runs carry their weight",
            stacklevel=5,
        )
    return logs - log_z


def _with_many_gaps(model: RBM, rows: NDArray[Any], effort: Effort) -> list[int]:
    """Return the annealed rows whose gaps could hide a mode.

    A quick score takes only those that lack a third of their units, since the search is slow.
    """
    if not (gaps := np.isnan(rows)).any():
        return []
    shares = gaps.mean(axis=1)
    some = np.flatnonzero((shares > (0 if effort is THOROUGH else 1 / 3)) & (shares < 1))
    are_many = (missing_bits(model, rows[some]) > FEW_BITS) | (shares[some] > 0.5)
    is_exact, _ = exact_ways(model, rows[some], effort.terms)
    return some[are_many & ~is_exact].tolist()

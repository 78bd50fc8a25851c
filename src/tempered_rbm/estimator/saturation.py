"""Warns when training leaves every feature saturated or constant, and so useless."""

import math
import warnings
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from .scores import hidden_fields

_SATURATED = 0.01  # a feature that stays this near to 0, or to 1, tells no rows apart
_CONSTANT = 1e-3  # nor does one that varies this little
WATCHED_ROWS = 100  # fewer may well be alike, so `partial_fit` judges its features on so many


class _Ranges(NamedTuple):
    """Each hidden unit's lowest and highest field over some rows."""

    rows: int = 0
    low: Any = math.inf
    high: Any = -math.inf


def updated_ranges(
    ranges: _Ranges, rows: Any, weights: NDArray[Any], bias: NDArray[Any]
) -> _Ranges:
    """Return the ranges with these rows added, or empty ones if a feature tells rows apart."""
    for start in range(0, rows.shape[0], WATCHED_ROWS):
        fields = hidden_fields(rows[start : start + WATCHED_ROWS], weights, bias)
        low, high = np.minimum(ranges.low, fields.min(0)), np.maximum(ranges.high, fields.max(0))
        ranges = _Ranges(ranges.rows + len(fields), low, high)
        low, high = expit(low), expit(high)
        if not ((high < _SATURATED) | (low > 1 - _SATURATED) | (high - low < _CONSTANT)).all():
            return _Ranges()
    return ranges


def warn_of_saturation(rows: int, penalties: list[str], centred: bool) -> None:
    lower = f"a lower {' or '.join(['learning_rate', *penalties])}"
    warnings.warn(
        f"every feature is saturated or constant on the last {rows:,} rows, so "
        "transform cannot tell them apart; "
        + (f"keep centred=True and try {lower}" if centred else f"try centred=True or {lower}"),
        stacklevel=4,
    )

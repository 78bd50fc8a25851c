"""The sum over all states of one layer, in float64. Evaluation only, so fast-math is allowed."""

import math
from functools import partial

from .compiler import entry, kernel
from .layout import Doubles

_FAST = {"contract", "reassoc", "nsz", "nnan", "ninf"}
_FACTORS = 1000  # each is at most 2, so their product stays finite


@partial(kernel, fastmath=_FAST, forceinline=True)
def _exp_of_negative(x: float) -> float:
    """e^-x for x ≥ 0, within 1e-14: Taylor's series at x/32, squared five times."""
    y = min(x, 36.0) * (-1 / 32)
    tail = 1 / 720 + y * (1 / 5040 + y * (1 / 40320 + y * (1 / 362880)))
    value = 1 + y * (1 + y * (1 / 2 + y * (1 / 6 + y * (1 / 24 + y * (1 / 120 + y * tail)))))
    for _ in range(5):
        value *= value
    return value


@partial(kernel, fastmath=_FAST)
def _move_and_sum_softplus(field: Doubles, row: Doubles, sign: float) -> float:
    linear, factors = 0.0, 1.0
    for unit in range(len(field)):
        x = field[unit] + sign * row[unit]
        field[unit] = x
        linear += max(x, 0.0)
        factors *= 1.0 + _exp_of_negative(abs(x))
    return linear + math.log(factors)


@entry
def fill_log_marginals(weights: Doubles, bias: Doubles, field: Doubles, out: Doubles) -> None:
    """bias·s + Σ softplus(field + sW) for the first len(out) states s of the Gray code.

    Each state differs from the last in one unit, so it costs one row's addition to `field`.
    """
    linear = 0.0
    for index in range(len(out)):
        unit, sign = 0, 0.0
        if index:
            while not index >> unit & 1:
                unit += 1
            sign = 1.0 if (index ^ index >> 1) >> unit & 1 else -1.0
        linear += sign * bias[unit]
        out[index] = linear
        for start in range(0, len(field), _FACTORS):
            part = slice(start, start + _FACTORS)
            out[index] += _move_and_sum_softplus(field[part], weights[unit][part], sign)

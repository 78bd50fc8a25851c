"""The inner sum of exact log Z, in float64. Evaluation only, so it may use libm."""

import math

import numpy as np

from ..visible import firsts
from .compiler import entry
from .layout import Doubles, Integers

MAX_EXPONENT = 690.0  # e^±690 is well inside float64
_MOST_TABULATED = 256  # states
_LOG_2 = math.log(2)


def columns_to_tabulate(weights: Doubles, widths: Integers) -> int:
    """Return how many leading columns have few enough states, and small enough b, for `exp_b`."""
    bounds = np.maximum.reduceat(np.abs(weights), firsts(widths)).cumsum(axis=0)
    is_few = np.maximum(widths, 2).cumprod(dtype=float) <= _MOST_TABULATED
    return int((is_few & (bounds.max(axis=1) < MAX_EXPONENT)).sum())


@entry
def add_log_normalisers(
    fields: Doubles,
    exp_b: Doubles,
    bounds: Doubles,
    widths: Integers,
    scratch: Doubles,
    out: Doubles,
) -> None:
    """Add to out[i, k] the sum of all columns' log-normalisers at the fields a + b.

    Here a = fields[i, unit] and e^b = exp_b[unit, k]. With t as a column's largest a, its term is
    t + log Σ e^(a - t) e^b, which costs no `exp` for each k. That sum lies within
    (width + 1) e^±bounds[column], so many sums can be multiplied before one log is taken.
    """
    products, sums = scratch[0], scratch[1]
    for i in range(len(fields)):
        linear, used, stop = 0.0, 0.0, 0
        products[:] = 1.0
        for column, width in enumerate(widths):
            first, stop = stop, stop + width
            if used + bounds[column] > MAX_EXPONENT:
                for k in range(len(products)):
                    out[i, k] += math.log(products[k])
                products[:] = 1.0
                used = 0.0
            used += bounds[column] + _LOG_2 * width
            if width == 1:
                a = fields[i, first]
                small = math.exp(-abs(a))
                off, on = (small, 1.0) if a > 0 else (1.0, small)
                linear += max(a, 0.0)
                for k in range(len(products)):
                    products[k] *= off + on * exp_b[first, k]
                continue
            top = fields[i, first]
            for unit in range(first + 1, stop):
                top = max(top, fields[i, unit])
            linear += top
            sums[:] = 0.0
            for unit in range(first, stop):
                on = math.exp(fields[i, unit] - top)
                for k in range(len(sums)):
                    sums[k] += on * exp_b[unit, k]
            for k in range(len(products)):
                products[k] *= sums[k]
        for k in range(len(products)):
            out[i, k] += linear + math.log(products[k])

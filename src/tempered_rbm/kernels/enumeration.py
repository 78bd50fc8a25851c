"""The inner sum of exact log Z, in float64. Evaluation only, so it may use libm."""

import math

from .compiler import entry
from .layout import Doubles, Integers

MAX_EXPONENT = 690.0  # e^±690 is well inside float64
_LOG_2 = math.log(2)


@entry
def add_log_normalisers(
    fields: Doubles, growth: Doubles, reach: Doubles, widths: Integers, room: Doubles, out: Doubles
) -> None:
    """out[i, k] += the columns' log-normalisers at the fields a + b.

    Here a = fields[i, unit] and e^b = growth[unit, k]. With t as a column's largest a, its term is
    t + log Σ e^(a - t) e^b, which costs no `exp` for each k. That sum lies within
    (width + 1) e^±reach[column], and sums share a log for as long as they fit.
    """
    products, sums = room[0], room[1]
    for i in range(len(fields)):
        linear, used, stop = 0.0, 0.0, 0
        products[:] = 1.0
        for column, width in enumerate(widths):
            first, stop = stop, stop + width
            if used + reach[column] > MAX_EXPONENT:
                for k in range(len(products)):
                    out[i, k] += math.log(products[k])
                products[:] = 1.0
                used = 0.0
            used += reach[column] + _LOG_2 * width
            if width == 1:
                a = fields[i, first]
                small = math.exp(-abs(a))
                off, on = (small, 1.0) if a > 0 else (1.0, small)
                linear += max(a, 0.0)
                for k in range(len(products)):
                    products[k] *= off + on * growth[first, k]
                continue
            top = fields[i, first]
            for unit in range(first + 1, stop):
                top = max(top, fields[i, unit])
            linear += top
            sums[:] = 0.0
            for unit in range(first, stop):
                on = math.exp(fields[i, unit] - top)
                for k in range(len(sums)):
                    sums[k] += on * growth[unit, k]
            for k in range(len(products)):
                products[k] *= sums[k]
        for k in range(len(products)):
            out[i, k] += linear + math.log(products[k])

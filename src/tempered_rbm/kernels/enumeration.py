"""The inner sum of exact log Z, in float64. Evaluation only, so it may use libm."""

import math

from .compiler import entry
from .layout import Doubles

MAX_EXPONENT = 690.0  # e^±690 is well inside float64


@entry
def add_softplus_sums(
    fields: Doubles, growth: Doubles, reach: Doubles, products: Doubles, out: Doubles
) -> None:
    """out[i, k] += Σ_unit softplus(a + b), for a = fields[i, unit] and e^b = growth[unit, k].

    softplus(a + b) = max(a, 0) + log(e^-max(a, 0) + e^min(a, 0) e^b), so a term costs no `exp`.
    Its factor lies within 2 e^±reach[unit], and factors share a log for as long as they fit.
    """
    for i in range(len(fields)):
        linear = used = 0.0
        products[:] = 1.0
        for unit in range(len(growth)):
            if used + reach[unit] > MAX_EXPONENT:
                for k in range(len(products)):
                    out[i, k] += math.log(products[k])
                products[:] = 1.0
                used = 0.0
            used += reach[unit] + math.log(2)
            a = fields[i, unit]
            small = math.exp(-abs(a))
            off, on = (small, 1.0) if a > 0 else (1.0, small)
            linear += max(a, 0.0)
            for k in range(len(products)):
                products[k] *= off + on * growth[unit, k]
        for k in range(len(products)):
            out[i, k] += linear + math.log(products[k])

"""Where a tempered sampler puts its inverse temperatures."""

from collections.abc import Callable, Sequence
from decimal import Context, Decimal
from itertools import accumulate, pairwise

import numpy as np
from numpy.typing import NDArray

from ... import checks

Doubles = NDArray[np.float64]

_GEOMETRIC_END = Decimal("0.01")
_ADAPTATION_STEP = 0.25  # part of the way only, since rejection rates are noisy


def _geometric(chain: int, chains: int) -> float:
    """From 1 to 0.01. Decimal's power, unlike the C library's, is the same on every machine."""
    context = Context(prec=30)
    return float(context.power(_GEOMETRIC_END, context.divide(chain, chains - 1)))


LADDERS: dict[str, Callable[[int, int], float]] = {
    "even": lambda chain, chains: 1 - chain / (chains - 1),
    "geometric": _geometric,
    "temperature": lambda chain, chains: 1 / (1 + chain),
}


def betas(ladder: str | Sequence[float], chains: int) -> Doubles:
    """The inverse temperatures, coldest first."""
    if isinstance(ladder, str):
        beta = LADDERS[checks.one_of("ladder", ladder, LADDERS)]
        return np.array([1.0] + [beta(chain, chains) for chain in range(1, chains)])
    if len(ladder) != chains:
        raise ValueError(f"the ladder has {len(ladder)} inverse temperatures, but chains={chains}")
    if ladder[0] != 1 or ladder[-1] < 0 or any(hot >= cold for cold, hot in pairwise(ladder)):
        raise ValueError(f"a ladder must fall strictly from 1 to no less than 0, unlike {ladder}")
    return np.array(ladder, np.float64)


def equalised(betas: Doubles, rejection_rates: Doubles) -> Doubles:
    """A step towards the ladder whose neighbours all reject equally (Syed et al. 2022).

    Summed rejection rates estimate the communication barrier up to each β; the goal cuts it into
    equal parts. `np.interp` is avoided because some builds fuse its multiply and add.
    """
    barrier = np.array([0.0, *accumulate(rejection_rates + 1e-3)])
    goals = np.arange(1, len(betas) - 1) * (barrier[-1] / (len(betas) - 1))
    pair = np.searchsorted(barrier, goals) - 1
    along = (goals - barrier[pair]) / (barrier[pair + 1] - barrier[pair])
    ideal = betas[pair] + along * (betas[pair + 1] - betas[pair])
    moved = betas.copy()
    moved[1:-1] += _ADAPTATION_STEP * (ideal - betas[1:-1])
    return moved

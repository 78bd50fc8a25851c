"""The visible layer given its fields, in plain NumPy. kernels/visible.py is its compiled twin.

These three are all that the library needs to know of what kind of unit is visible.
"""

import numpy as np
from numpy.typing import NDArray

Doubles = NDArray[np.float64]


def mean(fields: Doubles) -> Doubles:
    """Each unit's chance of being on, equation 7."""
    return sigmoid(fields)


def log_normalisers(fields: Doubles) -> Doubles:
    """log Σ exp(fields · v) over the values of each column."""
    return softplus(fields)


def draw(means: NDArray[np.floating], uniforms: NDArray[np.floating]) -> NDArray[np.bool_]:
    """States with these means, from a uniform number for each unit."""
    return uniforms < means


def softplus(x: Doubles) -> Doubles:
    return np.maximum(x, 0) + np.log1p(np.exp(-np.abs(x)))


def sigmoid(x: Doubles) -> Doubles:
    small = np.exp(-np.abs(x))
    return np.where(x < 0, small, 1.0) / (1 + small)

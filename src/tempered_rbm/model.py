"""The binary restricted Boltzmann machine, in plain NumPy."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import checks, visible
from .visible import sigmoid, softplus

Doubles = NDArray[np.float64]


@dataclass(frozen=True, eq=False, repr=False, init=False)
class RBM:
    """p(v, h) ∝ exp(-E(v, h)), with E(v, h) = -vWh - b·h - c·v.

    The parameters are read-only copies: float32 if given so, and otherwise float64. Methods take
    one state or rows of states, and compute in float64.

    Parameters
    ----------
    weights : (visible, hidden) array, W
    visible_bias : (visible,) array, c
    hidden_bias : (hidden,) array, b

    Examples
    --------
    >>> RBM([[2.0]], [0.5], [-1.0]).energy([[1]], [[1]])
    array([-1.5])
    """

    weights: NDArray[np.floating]
    visible_bias: NDArray[np.floating]
    hidden_bias: NDArray[np.floating]

    def __init__(self, weights: ArrayLike, visible_bias: ArrayLike, hidden_bias: ArrayLike) -> None:
        given = {"weights": weights, "visible_bias": visible_bias, "hidden_bias": hidden_bias}
        for name, values in given.items():
            object.__setattr__(self, name, _parameter(name, values))
        shape = self.weights.shape
        if len(shape) != 2 or 0 in shape:
            raise ValueError(f"weights must have shape (visible, hidden), neither 0, not {shape}")
        if (self.visible_bias.shape, self.hidden_bias.shape) != (shape[:1], shape[1:]):
            raise ValueError(
                f"weights of shape {shape} need a visible_bias of shape {shape[:1]} and a "
                f"hidden_bias of shape {shape[1:]}, not {self.visible_bias.shape} and "
                f"{self.hidden_bias.shape}"
            )

    def __repr__(self) -> str:
        return f"<RBM, {self.visible} visible × {self.hidden} hidden units>"

    @property
    def visible(self) -> int:
        """The number of visible units."""
        return self.weights.shape[0]

    @property
    def hidden(self) -> int:
        """The number of hidden units."""
        return self.weights.shape[1]

    @property
    def digest(self) -> str:
        """SHA-256 of W (row by row), c and b, as little-endian floats."""
        parts = self.weights, self.visible_bias, self.hidden_bias
        return hashlib.sha256(
            b"".join(part.astype(part.dtype.newbyteorder("<")).tobytes() for part in parts)
        ).hexdigest()

    def energy(self, v: ArrayLike, h: ArrayLike) -> Doubles:
        """E(v, h), equation 3."""
        hidden = self._by_rows("h", h, self.hidden, lambda h: h)
        fields = self._by_rows("v", v, self.visible, self._hidden_fields)
        linear = self._by_rows("v", v, self.visible, lambda v: v @ self.visible_bias)
        return -(fields * hidden).sum(axis=-1) - linear

    def free_energy(self, v: ArrayLike) -> Doubles:
        """F(v) = -log Σ_h exp(-E(v, h)) = -c·v - Σ softplus(b + vW)."""

        def of_block(v: Doubles) -> Doubles:
            return -(v @ self.visible_bias) - softplus(self._hidden_fields(v)).sum(axis=1)

        return self._by_rows("v", v, self.visible, of_block)

    def hidden_probabilities(self, v: ArrayLike) -> Doubles:
        """p(h = 1 | v), equation 6."""
        return self._by_rows("v", v, self.visible, lambda v: sigmoid(self._hidden_fields(v)))

    def visible_probabilities(self, h: ArrayLike) -> Doubles:
        """p(v = 1 | h), equation 7."""
        return self._by_rows(
            "h", h, self.hidden, lambda h: visible.mean(h @ self.weights.T + self.visible_bias)
        )

    def _hidden_fields(self, v: Doubles) -> Doubles:
        return v @ self.weights + self.hidden_bias

    def _by_rows(self, name: str, states: Any, units: int, of_block: Callable[..., Any]) -> Any:
        if np.ndim(states) == 1:
            return self._by_rows(name, np.asarray(states)[None], units, of_block)[0]
        blocks = checks.unit_blocks(
            name, checks.matrix(name, states, units), max(self.weights.shape)
        )
        return np.concatenate([of_block(block.astype(np.float64)) for _, block in blocks])


def log_sum_exp(x: Doubles) -> float:
    return float(x.max() + np.log(np.exp(x - x.max()).sum()))


def _parameter(name: str, values: ArrayLike) -> NDArray[np.floating]:
    array = np.asarray(values)
    if array.dtype.kind not in "biuf":
        raise ValueError(f"{name} must hold real numbers, not {array.dtype}")
    if not np.isfinite(array).all():
        raise ValueError(f"{name} holds NaN or infinity")
    array = np.array(array, np.float32 if array.dtype == np.float32 else np.float64, order="C")
    array.flags.writeable = False
    return array

"""The restricted Boltzmann machine in plain NumPy. Equation numbers are from Ji & Zhang (2014)."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import checks, visible
from .columns import Columns, is_table
from .visible import sigmoid, softplus

Doubles = NDArray[np.float64]

_MEAN_FIELD_ROUNDS = 20


@dataclass(frozen=True, eq=False, repr=False, init=False)
class RBM:
    """p(v, h) ∝ exp(-E(v, h)), with E(v, h) = -vWh - b·h - c·v.

    The parameters are read-only copies: float32 if given so, and otherwise float64. Methods take
    one state or rows of states, and compute in float64. The model of a training run also takes
    a DataFrame, whose columns it matches by name.

    Parameters
    ----------
    weights : (visible, hidden) array, W
    visible_bias : (visible,) array, c
    hidden_bias : (hidden,) array, b
    widths : the visible units of each column. 1 is a bit, and more are a categorical column, of
        which exactly one unit is on. By default all are bits.

    Examples
    --------
    >>> RBM([[2.0]], [0.5], [-1.0]).energy([[1]], [[1]])
    array([-1.5])
    """

    weights: NDArray[np.floating]
    visible_bias: NDArray[np.floating]
    hidden_bias: NDArray[np.floating]
    columns: Columns | None = None  # a run gives its model the names and levels of its table

    def __init__(
        self,
        weights: ArrayLike,
        visible_bias: ArrayLike,
        hidden_bias: ArrayLike,
        widths: ArrayLike | None = None,
    ) -> None:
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
        if widths is not None:
            object.__setattr__(self, "widths", checks.widths(widths, self.visible))

    def __repr__(self) -> str:
        columns = f", {len(self.widths)} columns" if self.has_groups else ""
        return f"<RBM, {self.visible} visible × {self.hidden} hidden units{columns}>"

    @cached_property
    def widths(self) -> tuple[int, ...]:
        """The number of visible units of each column."""
        return (1,) * self.visible

    @property
    def has_groups(self) -> bool:
        """Whether any column is categorical."""
        return len(self.widths) < self.visible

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
        """SHA-256 of W (row by row), c and b, as little-endian floats, and of any `widths`."""
        widths = np.array(self.widths if self.has_groups else (), np.int64)
        parts = self.weights, self.visible_bias, self.hidden_bias, widths
        return hashlib.sha256(
            b"".join(part.astype(part.dtype.newbyteorder("<")).tobytes() for part in parts)
        ).hexdigest()

    @property
    def table_columns(self) -> Columns:
        """The model's `columns` or, if it has none, an unnamed binary column for each unit."""
        return self.columns or Columns.of_bits(self.visible)

    def as_units(self, data: Any) -> Any:
        """Return `data` as rows of visible units. A table is encoded by the model's columns."""
        if is_table(data, self.columns):
            from .tables.frames import encode_frame  # imported late, as only tables need it

            data = encode_frame(data, self.table_columns).values
        is_matrix = type(data) is np.ndarray and data.shape[1:] == (self.visible,)
        return (
            visible.with_implied(data, self.widths)
            if is_matrix and data.dtype.kind == "f"
            else data
        )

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
        """Return p(h = 1 | v), equation 6. Gaps (NaN) are filled with their mean-field means."""

        def of_block(v: Doubles) -> Doubles:
            some = np.isnan(v).any(axis=1)
            rows, means = v[some], visible.mean(np.zeros(self.visible), self.widths)
            for _ in range(_MEAN_FIELD_ROUNDS if len(rows) else 0):
                v[some] = np.where(np.isnan(rows), means, rows)
                means = self._visible_means(sigmoid(self._hidden_fields(v[some])))
            return sigmoid(self._hidden_fields(v))

        return self._by_rows("v", v, self.visible, of_block, gaps=True)

    def visible_probabilities(self, h: ArrayLike) -> Doubles:
        """p(v = 1 | h), equation 7."""
        return self._by_rows("h", h, self.hidden, self._visible_means)

    def _visible_means(self, h: Doubles) -> Doubles:
        return visible.mean(h @ self.weights.T + self.visible_bias, self.widths)

    def _hidden_fields(self, v: Doubles) -> Doubles:
        return v @ self.weights + self.hidden_bias

    def _by_rows(
        self, name: str, states: Any, units: int, of_block: Callable[..., Any], gaps: bool = False
    ) -> Any:
        """Check one state or rows of them, and return `of_block` of them, computed in blocks."""
        if np.ndim(states) == 1:
            return self._by_rows(name, np.asarray(states)[None], units, of_block, gaps)[0]
        if name == "v" and self.columns and hasattr(states, "columns"):
            states = self.as_units(states)
        array, widths = checks.matrix(name, states, units), self.widths if name == "v" else ()
        blocks = checks.unit_blocks(name, array, max(self.weights.shape), widths, gaps)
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

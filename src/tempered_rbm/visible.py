"""The visible layer given its fields, in plain NumPy. kernels/visible.py is its compiled twin.

The units form columns of some `widths`. A column of width 1 is a bit. A wider one is a group, a
categorical column of which exactly one unit is on. Its mean, its log-normaliser and its draw are
all that the library needs to know of a column's kind.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

Doubles = NDArray[np.float64]
Widths = tuple[int, ...] | NDArray[np.int64]


def mean(fields: Doubles, widths: Widths) -> Doubles:
    """Return each unit's probability of being on (equation 7 of Ji & Zhang 2014)."""
    if len(widths) == fields.shape[-1]:
        return sigmoid(fields)
    return np.exp(fields - _column_log_normalisers(fields, widths).repeat(widths, axis=-1))


def log_normalisers(fields: Doubles, widths: Widths) -> Doubles:
    """Return each column's log Σ_v exp(fields · v) at its first unit, and 0 at its other units."""
    if len(widths) == fields.shape[-1]:
        return softplus(fields)
    out = np.zeros(fields.shape)
    out[..., firsts(widths)] = _column_log_normalisers(fields, widths)
    return out


def draw(means: NDArray[Any], uniforms: NDArray[Any], widths: Widths) -> NDArray[np.bool_]:
    """Draw states with these means. A group uses only the uniform number of its first unit."""
    if len(widths) == means.shape[-1]:
        return uniforms < means
    edges = np.insert(means.cumsum(axis=-1, dtype=np.float64), 0, 0, axis=-1)
    low, high = edges[..., firsts(widths)], edges[..., np.cumsum(widths)]
    points = (low + (high - low) * uniforms[..., firsts(widths)]).repeat(widths, axis=-1)
    chosen = (edges[..., :-1] <= points) & (points < edges[..., 1:])
    return np.where(in_group(widths), chosen, uniforms < means)


def states(start: int, stop: int, widths: Widths) -> Doubles:
    """Return states `start` to `stop` of all possible ones. The first column changes fastest."""
    out, numbers = np.zeros((stop - start, sum(widths))), np.arange(start, stop)
    for first, width in zip(firsts(widths), widths, strict=True):
        numbers, level = np.divmod(numbers, max(2, width))
        out[:, first : first + width] = level[:, None] == (np.arange(width) if width > 1 else 1)
    return out


def state_count(widths: Widths) -> int:
    sizes, counts = np.unique(np.maximum(widths, 2), return_counts=True)
    return math.prod(int(size) ** int(count) for size, count in zip(sizes, counts, strict=True))


def firsts(widths: Widths) -> NDArray[np.int64]:
    """Return the index of each column's first unit."""
    return np.cumsum(widths, dtype=np.int64) - np.asarray(widths, np.int64)


def in_group(widths: Widths) -> NDArray[np.bool_]:
    """Return for each unit whether it belongs to a categorical column."""
    return np.repeat(np.greater(widths, 1), widths)


def among(widths: Widths, units: NDArray[np.bool_]) -> tuple[int, ...]:
    """Return the columns' widths if only the marked units count. Columns with none are dropped."""
    counts = np.add.reduceat(units, firsts(widths), dtype=np.int64)
    return tuple(counts[counts > 0].tolist())


def with_implied(rows: NDArray[Any], widths: Widths) -> NDArray[Any]:
    """Return the rows with those gaps filled that the known units of the same group determine."""
    if len(widths) == rows.shape[1] or not (gaps := np.isnan(rows)).any():
        return rows
    on, open_units = (
        np.add.reduceat(part, firsts(widths), axis=1, dtype=np.float32).repeat(widths, axis=1)
        for part in (np.nan_to_num(rows), gaps)
    )
    return np.where(gaps & in_group(widths) & ((on == 1) | (open_units == 1)), on < 1, rows)


def _column_log_normalisers(fields: Doubles, widths: Widths) -> Doubles:
    """Return one log-normaliser for each column. A bit has a second level, whose field is 0."""
    off = np.where(np.equal(widths, 1), 0.0, -np.inf)
    top = np.maximum(np.maximum.reduceat(fields, firsts(widths), axis=-1), off)
    terms = np.exp(fields - top.repeat(widths, axis=-1))
    return top + np.log(np.add.reduceat(terms, firsts(widths), axis=-1) + np.exp(off - top))


def softplus(x: Doubles) -> Doubles:
    return np.maximum(x, 0) + np.log1p(np.exp(-np.abs(x)))


def sigmoid(x: Doubles) -> Doubles:
    small = np.exp(-np.abs(x))
    return np.where(x < 0, small, 1.0) / (1 + small)

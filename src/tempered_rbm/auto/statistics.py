"""Statistics of weighted samples beside those of the data, each with the margin that it is allowed.

A margin is the larger of what noise explains and what is too small to matter.
"""

import math
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..annealing.annealer import Annealed
from ..data.dataset import Dataset
from ..kernels import portable
from ..model import Doubles
from ..runs.advice import SLIGHT, Statistic

Rows = NDArray[np.uint8]

_FALSE_ALARM = 0.001  # the false positive rate of each kind of statistic, over all its columns
# Differences too small to matter: in one correlation, and in the mean of the strongest ones.
_SLIGHT_PAIR, _SLIGHT_STRENGTH = 0.2, 0.03
_SLIGHT_ONES = 0.25  # in a row's number of ones, as a share of 1 + its standard deviation
_MOST_PAIRED = 256  # columns whose correlations are compared
_FEWEST_RARE = 15  # rows with a column's rarer value, for its correlations to have normal noise


class Samples(NamedTuple):
    rows: Rows
    weights: Doubles  # which sum to 1
    size: float  # the effective sample size


class _Moments(NamedTuple):
    """The means and variances of some functions of a row, and their effective sample size."""

    means: Doubles
    variances: Doubles
    size: float


def weighted(runs: Annealed) -> Samples:
    """Return the final states of AIS runs with their weights, the same on every machine."""
    # Rounding drops the last bits of log Z, in which machines may differ.
    weights = portable.softmax((runs.log_zs - runs.log_zs.max()).round(3)).astype(np.float64)
    return Samples(runs.rows, weights, 1 / float(portable.sums(weights * weights)))


def compared(samples: Samples, data: Dataset, rows: Rows) -> tuple[Statistic, ...]:
    """Return the worst-matched statistic of each kind. `rows` are some of the data's."""
    means = samples.weights @ samples.rows
    # The known cells alone may be no fair sample of a column.
    usual = rows.mean(axis=0) if data.gap_steps else data.means
    count = min(data.observations, len(rows)) if data.gap_steps else data.observations
    rows = rows[: math.ceil(count)]  # since copies and weights add no evidence
    of_data = _Moments(usual, usual * (1 - usual), count)
    of_model = _Moments(means, means * (1 - means), samples.size)
    columns = np.arange(data.units)[:, None]
    return (
        _worst("frequency", of_data, of_model, SLIGHT, columns),
        *_of_pairs(samples, rows),
        *_of_ones(samples, rows),
    )


def are_among(rows: Rows, data: Dataset) -> NDArray[np.bool_]:
    """Whether each row is a copy of one of the data's."""
    wanted, found = [row.tobytes() for row in np.packbits(rows, axis=1)], set()
    sought = set(wanted)
    for block in data.blocks():
        found |= sought.intersection(row.tobytes() for row in np.packbits(block, axis=1))
    return np.array([row in found for row in wanted])


def _of_pairs(samples: Samples, rows: Rows) -> list[Statistic]:
    """Compare the worst-matched correlation, and the mean of the strongest for a common bias."""
    rarer = np.minimum(rows.mean(axis=0), 1 - rows.mean(axis=0))
    columns = np.argsort(-rarer, kind="stable")[:_MOST_PAIRED]
    fewer = min(len(rows), samples.size)
    columns = np.sort(columns[rarer[columns] * fewer >= _FEWEST_RARE])
    if len(columns) < 2:
        return []
    samples, rows = samples._replace(rows=samples.rows[:, columns]), rows[:, columns]
    pairs = np.transpose(np.triu_indices(len(columns), 1))
    of_data, of_model = _correlations(_unweighted(rows)), _correlations(samples)
    worst = _worst("correlation", of_data, of_model, _SLIGHT_PAIR, columns[pairs])

    # Rows that chose the strongest pairs would overstate them, so other rows measure them.
    choosing, measuring = np.array_split(rows, [len(rows) // 3])
    chosen = _correlations(_unweighted(choosing)).means
    strongest = np.argsort(-np.abs(chosen), kind="stable")[: len(columns)]

    def strength(side: Samples) -> _Moments:
        one, other = (_standardised(side)[:, ends] for ends in pairs[strongest].T)
        return _moments((one * other * np.sign(chosen[strongest])).mean(axis=1), side)

    of_data, of_model = strength(_unweighted(measuring)), strength(samples)
    return [worst, _worst("strength", of_data, of_model, _SLIGHT_STRENGTH)]


def _of_ones(samples: Samples, rows: Rows) -> list[Statistic]:
    """The mean number of ones in a row, and a row's mean distance from that."""

    def both(side: Samples) -> tuple[_Moments, _Moments]:
        ones = side.rows.sum(axis=1, dtype=np.float64)
        return _moments(ones, side), _moments(np.abs(ones - side.weights @ ones), side)

    slight = _SLIGHT_ONES * (1 + rows.sum(axis=1).std())
    kinds = zip(("ones", "spread"), both(_unweighted(rows)), both(samples), strict=True)
    return [_worst(name, of_data, of_model, slight) for name, of_data, of_model in kinds]


def _worst(
    name: str,
    data: _Moments,
    model: _Moments,
    slight: float,
    columns: NDArray[np.integer] | None = None,
) -> Statistic:
    # Few rows can miss a rare value and show no variance, so the larger of the two counts.
    variances = np.maximum(data.variances, model.variances) * (1 / data.size + 1 / model.size)
    deviations = -NormalDist().inv_cdf(_FALSE_ALARM / 2 / len(variances))
    margins = np.maximum(deviations * np.sqrt(variances.clip(0)), slight)
    at = np.argmax(np.abs(model.means - data.means) / margins)
    where = () if columns is None else tuple(columns[at].tolist())
    return Statistic(name, float(data.means[at]), float(model.means[at]), float(margins[at]), where)


def _correlations(side: Samples) -> _Moments:
    scaled, upper = _standardised(side), np.triu_indices(side.rows.shape[1], 1)
    means, squares = (((each.T * side.weights) @ each)[upper] for each in (scaled, scaled**2))
    return _Moments(means, squares - means**2, side.size)


def _standardised(side: Samples) -> Doubles:
    """A column that never changes becomes 0."""
    means = side.weights @ side.rows
    return (side.rows - means) / np.sqrt((means * (1 - means)).clip(1e-9))


def _moments(values: Doubles, side: Samples) -> _Moments:
    means = side.weights @ values[:, None]
    return _Moments(means, side.weights @ (values[:, None] - means) ** 2, side.size)


def _unweighted(rows: Rows) -> Samples:
    return Samples(rows, np.full(len(rows), 1 / len(rows)), len(rows))

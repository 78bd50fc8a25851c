"""Clusters the data with a mixture of independent columns, reproducibly on every machine."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .kernels import portable, visible
from .kernels.layout import Floats, Integers, pack
from .kernels.pairwise import merged_log_likelihoods, padded
from .kernels.randomness import Stream, stream_key, uniform_rows
from .visible import Widths, in_group

FEWEST_ROWS = 10  # in a cluster; the mean of fewer would disclose the rows themselves
_SEEDS = 512  # many, since surplus clusters are merged later but a missed one is never found
_CELLS_FOR_PRIOR, _PRIOR_ROUNDS = 10_000, 30
_LARGE = 300  # rows at which a cluster's own frequencies count as much as the shrunk ones
_EM_ROUNDS = 4  # before each pass of merging
_LOG_2 = 0.6931471805599453


class Clusters(NamedTuple):
    """A mixture whose components have independent columns. The largest cluster comes first."""

    shares: Floats  # (cluster,)
    means: Floats  # (cluster, unit), strictly between 0 and 1
    widths: tuple[int, ...] | None = None  # None if all are bits

    def log_joint(self, rows: NDArray[np.generic]) -> Floats:
        """Return log p(row, cluster) as a (row, cluster) array. Gaps (NaN) are summed out."""
        values, widths = np.asarray(rows, np.float32), self.widths or (1,) * rows.shape[1]
        odds = visible.fields_of(self.means, widths)
        normalisers = visible.log_normalisers(odds, widths)
        offsets = (portable.log(self.shares) - portable.sums(normalisers)).astype(np.float32)
        if (gaps := np.isnan(values)).any():
            values, offsets = np.nan_to_num(values), offsets + portable.matmul(gaps, normalisers.T)
        return portable.matmul(values, odds.T) + offsets

    def log_likelihoods(self, rows: NDArray[np.generic]) -> NDArray[np.float64]:
        return np.logaddexp.reduce(self.log_joint(rows).astype(np.float64), axis=1)


def rows_to_fit(rows: int, units: int) -> int:
    """Return how many rows to fit: enough to show a cluster of a few per cent, in half a second."""
    return min(rows, 5000, max(500, 2**22 // units))


def fit_clusters(rows: NDArray[np.generic], widths: tuple[int, ...]) -> Clusters:
    """Seed many clusters, and merge those that the data cannot tell apart, or that are tiny."""
    values = rows.astype(np.float32)
    _, nearest = kmeans_seeds(values == 1, min(_SEEDS, -(-len(rows) // 5)))
    members = (nearest[:, None] == np.unique(nearest)).astype(np.float32)
    # The counts include imputed gaps, which overstate the evidence, so the penalty grows with them.
    parameters = sum(max(1, width - 1) for width in widths) / max(0.1, (values >= 0).mean())
    sizes, counts = _totals(values, members)
    for _ in range(2):
        sizes, counts = _merged(*_after_em(values, sizes, counts, widths), widths, parameters)
    order = np.argsort(-sizes, kind="stable")
    sizes, counts = sizes[order], counts[order]
    return _clusters(sizes, counts, widths)._replace(means=_shrunk_means(sizes, counts, widths))


def kmeans_seeds(rows: NDArray[np.generic], count: int) -> tuple[Integers, Integers]:
    """Return the indices of up to `count` k-means++ seeds, and each row's nearest seed.

    Unlike in Arthur & Vassilvitskii (2007), a row is picked by the fourth power of its distance,
    not the second, so that rare groups get a seed before the noise in common ones does.
    """
    words = np.ascontiguousarray(pack(rows).view("<u4").T)
    distances = np.full(len(rows), rows.shape[1], np.int64)
    picks: list[int] = []
    nearest = np.zeros(len(rows), np.int64)
    for draw in uniform_rows(stream_key(0, Stream.CLUSTERS), 0, 1, count)[0].tolist():
        if not distances.any():
            break
        cumulative = np.cumsum(np.square(np.square(distances.astype(np.float64))))
        pick = int(np.searchsorted(cumulative, draw * cumulative[-1]))
        new = np.bitwise_count(words ^ words[:, pick, None]).sum(axis=0, dtype=np.int64)
        nearest[new < distances] = len(picks)
        distances = np.minimum(distances, new)
        picks.append(pick)
    return np.array(picks), nearest


def _totals(values: Floats, members: Floats) -> tuple[Floats, Floats]:
    """Return each non-empty cluster's number of rows, and how many of them have each unit on.

    A gap counts as its cluster's mean.
    """
    sizes = portable.sums(members.T).astype(np.float32)
    kept = sizes > 0.5
    counts = portable.matmul(members.T[kept], np.nan_to_num(values))
    if (gaps := np.isnan(values)).any():
        overall = ((values == 1).sum(axis=0) + 0.5) / ((~gaps).sum(axis=0) + 1)
        unseen = portable.matmul(members.T[kept], gaps)
        counts += unseen * (counts + overall) / (sizes[kept, None] - unseen + 1)
    return sizes[kept], counts


def _clusters(sizes: Floats, counts: Floats, widths: tuple[int, ...]) -> Clusters:
    means = np.divide(
        np.minimum(counts, sizes[:, None]) + 0.5, sizes[:, None] + 1, dtype=np.float32
    )
    return Clusters(
        sizes / np.float32(portable.sums(sizes)), visible.normalised(means, widths), widths
    )


def _shrunk_means(sizes: Floats, counts: Floats, widths: tuple[int, ...]) -> Floats:
    """Return posterior means, under a prior on a grid that is fitted to all clusters and units."""
    grid = portable.sigmoid(np.arange(-16, 17) / 2)
    logs = portable.log(np.array([grid, 1 - grid]))
    cells = np.stack([counts, sizes[:, None] - counts], axis=2)
    some = cells.reshape(-1, 2)[:: 1 + counts.size // _CELLS_FOR_PRIOR]
    fits, prior = portable.matmul(some, logs), np.zeros(len(grid), np.float32)
    for _ in range(_PRIOR_ROUNDS):
        prior = portable.log(portable.sums(portable.softmax(fits + prior).T) + 0.5)
    posteriors = (portable.softmax(portable.matmul(row, logs) + prior) for row in cells)
    near = np.array([portable.sums(each * grid) for each in posteriors], np.float32)
    # The grid is coarse for a large cluster, whose own frequencies need no help.
    trust = sizes[:, None] / (sizes[:, None] + _LARGE)
    return trust * _clusters(sizes, counts, widths).means + (1 - trust) * visible.normalised(
        near, widths
    )


def _after_em(
    values: Floats, sizes: Floats, counts: Floats, widths: tuple[int, ...]
) -> tuple[Floats, Floats]:
    for _ in range(_EM_ROUNDS):
        sizes, counts = _totals(
            values, portable.softmax(_clusters(sizes, counts, widths).log_joint(values))
        )
    return sizes, counts


def _merged(
    sizes: Floats, counts: Floats, widths: Widths, parameters: float
) -> tuple[Floats, Floats]:
    """Merge the closest pairs while that loses at most `parameters` nats (Akaike's criterion).

    Clusters of fewer than FEWEST_ROWS rows are merged whatever the loss.
    """
    is_bit, units = padded(~in_group(widths)[None]), counts.shape[1]
    counts = padded(counts)

    def joined(one: int, others: Integers) -> NDArray[np.float64]:
        """Return the log-likelihood of each merged pair's rows and labels, up to a constant."""
        of_a_row, rows = np.empty(len(others)), sizes[one] + sizes[others]
        merged_log_likelihoods(sizes, counts, is_bit, one, others, of_a_row)
        return rows * (of_a_row + portable.log(rows))

    def fit(one: int) -> float:
        return joined(one, np.array([one]))[0] / 2 - float(sizes[one]) * _LOG_2

    def losses_with(one: int, others: Integers) -> NDArray[np.float64]:
        return fits[one] + fits[others] - joined(one, others)

    fits, alive = np.array([fit(one) for one in range(len(sizes))]), np.ones(len(sizes), bool)
    losses = np.full((len(sizes), len(sizes)), np.inf)
    for one in range(1, len(sizes)):
        losses[one, :one] = losses[:one, one] = losses_with(one, np.arange(one))
    while alive.sum() > 1:
        one, other = divmod(int(losses.argmin()), len(sizes))
        if losses[one, other] > parameters:
            one = int(np.where(alive, sizes, np.inf).argmin())
            if sizes[one] >= FEWEST_ROWS:
                break
            other = int(losses[one].argmin())
        sizes[one], counts[one] = sizes[one] + sizes[other], counts[one] + counts[other]
        fits[one], alive[other] = fit(one), False
        losses[other] = losses[:, other] = np.inf
        if len(others := np.setdiff1d(np.flatnonzero(alive), [one])):
            losses[one, others] = losses[others, one] = losses_with(one, others)
    return sizes[alive], counts[alive, :units]

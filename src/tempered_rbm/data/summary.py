"""The statistics of a model's training data that are kept without its rows."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import visible
from ..clusters import Clusters
from ..kernels import layout, portable


class Summary:
    """What samplers and estimates need to know of a model's data, and what a run keeps of it."""

    modes: layout.Floats | None = None  # the hidden means of the modes that the rows lead to
    gap_steps = 0  # the Gibbs steps with which an update redraws the gaps of its batch

    def __init__(
        self,
        rows: int,
        means: NDArray[np.float64],
        clusters: Clusters | None,
        modes: layout.Floats | None = None,
        widths: tuple[int, ...] | None = None,
    ) -> None:
        self.rows, self.means, self.clusters, self.modes = rows, means, clusters, modes
        self.widths = widths or (1,) * len(means)  # the number of units of each column

    @property
    def spread_rows(self) -> NDArray[Any]:
        """Starting points for finding modes: the clusters' means, or far-apart rows if kept."""
        return self.clusters.means if self.clusters else self.means[None]

    @property
    def shows_modes(self) -> bool:
        """Whether it has rows or saved modes, from which every mode with data can be found."""
        return self.modes is not None

    def independent_scores(self, rows: NDArray[Any]) -> NDArray[np.float64]:
        """The log-likelihood of each row's known cells under independent columns."""
        odds = self.base_rates.astype(np.float64)
        normalisers = visible.log_normalisers(odds, self.widths)
        return np.nan_to_num(rows) @ odds - normalisers.sum() + np.isnan(rows) @ normalisers

    @property
    def base_rates(self) -> NDArray[np.float32]:
        """Each unit's log-odds of being on, by Laplace's rule so that all are finite."""
        counts = self.means * self.rows
        off = np.where(visible.in_group(self.widths), self.rows, self.rows - counts)
        return portable.log((counts + 1) / (off + 1))

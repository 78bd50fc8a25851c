"""Statistics of a model's samples against those of its data."""

from functools import partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike, NDArray

from ..clusters import Clusters
from ..kernels import portable
from ..kernels.portable import Reals
from ..model import Doubles
from ..runs.run import Run
from .inputs import Data, checked_data, model_rows, with_clusters
from .style import BLUE, GREY, ORANGE, Panel, figure_of, label, whole_numbers

_MOST_CORRELATED = 150  # columns
_MOST_PROJECTED = 1000  # rows
_MOST_BARS = 30  # clusters

Rows = NDArray[np.uint8]


def comparison(run: Run, data: Data = None, *, samples: ArrayLike | None = None) -> Figure:
    """Samples against data: unit frequencies, pair correlations, principal components, clusters.

    Parameters
    ----------
    data : (rows, visible) array. Without it, the frequencies and the clusters' shares are those
        that the run kept of its training data.
    samples : (rows, visible) array of 0/1. By default they are drawn as by `sample` with "auto".
    """
    dataset = checked_data(run, data)
    known, clustered = dataset or run._data, with_clusters(run, dataset)
    if known is None or clustered is None:
        note = "No data was given, and the run kept nothing of its own to compare samples with."
        return figure_of([], [note])
    drawn = model_rows(run, dataset, samples)
    rows = dataset.rows_completed_by(run.model) if dataset else None
    panels: list[Panel] = [
        partial(_scatter, "Unit frequencies", "Frequency of 1", known.means, drawn.mean(axis=0))
    ]
    notes = [f"{len(drawn):,} samples against {known.rows:,} rows."]
    if rows is None:
        notes.append(
            "No data was given: the frequencies and shares are those that the run kept of its "
            "training rows, and correlations and principal components are left out."
        )
    else:
        if len(rows) < known.rows:
            notes.append(f"Only the frequencies use more than a random {len(rows):,} of these.")
        if dataset and dataset.gap_steps:
            notes.append("Except in the frequencies, the data's gaps are drawn from the model.")
        panels += _correlations(rows, drawn, run.model.widths, notes) + _components(
            rows, drawn, notes
        )
    if clustered.clusters is None:
        notes.append("Cluster shares are left out, since the run kept no clusters.")
    elif len(clustered.clusters.shares) < 2:
        notes.append("Cluster shares are left out, since the data has only one cluster.")
    else:
        panels.append(partial(_shares, clustered.clusters, rows, drawn))
        source = "the data given" if clustered is dataset else "the training rows"
        notes.append(f"The clusters are those of a mixture fitted to {source}.")
    return figure_of(panels, notes, height=3.4, across=3 if len(panels) == 3 else 2)


def _scatter(title: str, what: str, of_data: Reals, of_samples: Reals, axes: Axes) -> None:
    many = len(of_data) > 1000
    axes.scatter(of_data, of_samples, 3 if many else 14, BLUE, alpha=0.3 if many else 0.7, lw=0)
    low, high = min(of_data.min(), of_samples.min()), max(of_data.max(), of_samples.max())
    ends = low - 0.03 * (high - low), high + 0.03 * (high - low)
    axes.plot(ends, ends, ":", color=GREY, linewidth=1)
    error = np.sqrt(np.mean((of_data - of_samples) ** 2))
    axes.text(0.03, 0.93, f"RMS difference {error:.3f}", fontsize=9, transform=axes.transAxes)
    label(axes, title, f"{what} in the data", f"{what} in the samples")


def _correlations(
    rows: Rows, drawn: Rows, widths: tuple[int, ...], notes: list[str]
) -> list[Panel]:
    means, column = rows.mean(axis=0), np.repeat(np.arange(len(widths)), widths)
    varying = np.flatnonzero((means > 0) & (means < 1))
    if len(set(column[varying])) < 2:
        notes.append("Pair correlations are left out, since fewer than two columns vary.")
        return []
    if len(varying) > _MOST_CORRELATED:
        varying = np.argsort(np.abs(means - 0.5), kind="stable")[:_MOST_CORRELATED]
        notes.append(f"The correlations are among the {_MOST_CORRELATED} most variable columns.")

    def of_pairs(bits: Rows) -> Doubles:
        """Return Pearson's r for pairs of units in different columns, or 0 if one is constant."""
        centred = bits[:, varying] - bits[:, varying].mean(axis=0)
        scaled = centred / np.maximum(np.linalg.norm(centred, axis=0), 1e-9)
        return (scaled.T @ scaled)[column[varying, None] < column[varying]]

    return [partial(_scatter, "Pair correlations", "Correlation", of_pairs(rows), of_pairs(drawn))]


def _components(rows: Rows, drawn: Rows, notes: list[str]) -> list[Panel]:
    rows, drawn = rows[:_MOST_PROJECTED], drawn[:_MOST_PROJECTED]
    means = rows.mean(axis=0)
    centred = rows - means
    # Use the rows' Gram matrix, which stays small however many columns there are.
    values, vectors = np.linalg.eigh(centred @ centred.T)
    if len(values) < 2 or values[-2] < 1e-6:
        notes.append("Principal components are left out, since the data has fewer than two.")
        return []
    basis = centred.T @ vectors[:, [-1, -2]] / np.sqrt(values[[-1, -2]])
    names = [f"Component {n} ({values[-n] / values.sum():.0%} of the variance)" for n in (1, 2)]

    def draw(axes: Axes) -> None:
        dots: dict[str, Any] = {"s": 12, "alpha": 0.5, "linewidths": 0.7}
        axes.scatter(*(centred @ basis).T, fc="none", ec=ORANGE, label="Data", **dots)
        axes.scatter(*((drawn - means) @ basis).T, color=BLUE, marker="+", label="Samples", **dots)
        label(axes, "The data's principal components", *names)
        axes.legend(fontsize=9)

    return [draw]


def _shares(clusters: Clusters, rows: Rows | None, drawn: Rows, axes: Axes) -> None:
    def of_rows(bits: Rows) -> NDArray[np.floating]:
        return portable.softmax(clusters.log_joint(bits)).mean(axis=0)

    of_data = clusters.shares if rows is None else of_rows(rows)
    if len(of_data) > _MOST_BARS:
        _scatter("Cluster shares", "Share", of_data, of_rows(drawn), axes)
        return
    places = np.arange(1, len(of_data) + 1)
    axes.bar(places - 0.2, of_data, 0.4, color=ORANGE, label="Data")
    axes.bar(places + 0.2, of_rows(drawn), 0.4, color=BLUE, label="Samples")
    label(axes, "Cluster shares", "Cluster", "Share of the rows")
    whole_numbers(axes, 10)
    axes.legend(frameon=False, fontsize=9)

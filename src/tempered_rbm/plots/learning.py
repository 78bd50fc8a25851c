"""The learning curve."""

import warnings
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..annealing.validation import measured
from ..data.dataset import Dataset
from ..model import RBM
from ..runs.run import Run
from .inputs import Data, checked_data, with_clusters
from .scores import Likelihood, Rival, likelihood, rivals
from .style import BLUE, GREY, ORANGE, figure_of, label, whole_numbers

_MOST_EXACT, _MOST_ANNEALED, _MOST_LARGE = 50, 11, 6  # models scored: exactly, by AIS, if large
_LARGE = 200_000  # a model with more weights than this is large
_QUICK_TERMS = 2**32  # of all the enumerations together: a few seconds
_AIS_SECONDS = 0.7  # for each model
_TRUSTED_SHARE = 0.1  # the least effective sample size, as a share of the AIS runs


class _Curve(NamedTuple):
    name: str
    colour: str
    scores: dict[int, Likelihood]  # by update


def learning_curve(run: Run, data: Data = None) -> Figure:
    """The log-likelihood of `data` under the run's snapshots, and that of its validation rows.

    It is exact where that is quick, and otherwise from a short AIS; the caption says which. With
    neither kind of rows, the figure shows how the weights grew.

    Parameters
    ----------
    data : (rows, visible) array of 0/1, or of probabilities, which are drawn from once.
    """
    dataset = checked_data(run, data)
    best = run.best_update if run.validation else None
    models = {snapshot.update: snapshot.model for snapshot in run.snapshots}
    if run._latest or not run.rounds:  # the last of the rounds may have been dropped
        models[run.updates] = run._latest or run.model
    models[run.best_update] = run.model
    models = dict(sorted(models.items()))
    curves, notes = [], []
    lines: Sequence[Rival] = ()
    if len(models) < 2:
        notes.append("The run holds only one model, so there are no snapshots to follow.")
    elif dataset:
        curve, lines = _of_snapshots(run, models, dataset, notes)
        curves.append(curve)
    if run.validation:
        scores = {s.update: Likelihood(s.log_likelihood, s.low, s.high) for s in run.validation}
        curves.append(_Curve("Validation rows", ORANGE, scores))
        annealed = any(score.low < score.high for score in run.validation)
        how = "by AIS, with 95% intervals" if annealed else "exactly"
        notes.append(f"The validation rows were scored during training, {how}.")
    if curves and len(run.rounds) > 1:
        notes.append(
            "Each point ends a round, kept or not. Snapshots are from before the round's modes "
            "were reweighed, so they can lie below the validation rows."
        )
    if curves:
        return figure_of([partial(_likelihoods, curves, lines, best)], notes, height=3.6)
    if len(models) < 2:
        return figure_of([], notes)
    note = "No likelihood is drawn: no data was given, and the run had no validation rows."
    return figure_of([partial(_weights, models)], [note])


def _of_snapshots(
    run: Run, models: dict[int, RBM], data: Dataset, notes: list[str]
) -> tuple[_Curve, Sequence[Rival]]:
    rows = Dataset(data.some_rows(gaps=True), widths=data.widths)
    summary = with_clusters(run, data)
    largest = max(models.values(), key=lambda model: model.hidden)
    smaller, larger = sorted(largest.weights.shape)
    affordable = min(_MOST_EXACT, _QUICK_TERMS // (2**smaller * (larger + 64)))
    exact = affordable >= min(len(models), _MOST_ANNEALED)
    annealed = _MOST_LARGE if smaller * larger > _LARGE else _MOST_ANNEALED
    count = min(len(models), affordable if exact else annealed)
    updates = np.array(list(models))[np.linspace(0, len(models) - 1, count).round().astype(int)]
    scores, doubtful = {}, []
    for update in updates.tolist():
        model, estimate = models[update], None
        if not exact:
            # The run's saved modes are in its own model's hidden units, which others may lack.
            estimate = measured(model, summary if model is run.model else data, _AIS_SECONDS).log_z
            if estimate.effective_sample_size < _TRUSTED_SHARE * len(estimate.log_weights):
                doubtful.append(f"{update:,}")
        scores[update] = likelihood(model, rows, estimate)
    if exact:
        notes.append("The snapshots' likelihoods are exact.")
    else:
        notes.append(
            "The snapshots' likelihoods are from a short AIS, which tends to err high; "
            "bands are 95% intervals."
        )
    if doubtful:
        doubt = f"is not to be trusted at these updates: {'; '.join(doubtful)}"
        notes.append(f"It {doubt}.")
        warnings.warn(f"the learning curve's short AIS {doubt}", stacklevel=3)
    if count < len(models):
        notes.append(f"{count} of the run's {len(models):,} models are scored.")
    if rows.rows < data.rows:
        notes.append(f"The data is a random {rows.rows:,} of the {data.rows:,} rows.")
    lines = [rival for rival in rivals(run, data, rows) if rival.from_training]
    if lines:
        notes.append("The grey lines score the same data, with fits to the training rows.")
    return _Curve("Data", BLUE, scores), lines


def _likelihoods(
    curves: list[_Curve], lines: Sequence[Rival], best: int | None, axes: Axes
) -> None:
    """Draw the curves. The first model may lie below the axis, since it would flatten the rest."""
    shown = [rival.value for rival in lines]
    for name, colour, scores in curves:
        updates = np.array(list(scores))
        value, low, high = np.array([*scores.values()]).T
        axes.plot(updates, value, "o-", color=colour, markersize=4, label=name)
        axes.fill_between(updates, low, high, color=colour, alpha=0.2, linewidth=0)
        shown += [*value[1:], value.max()] if len(value) > 2 else [*value]
    for rival in lines:
        dashes = ":" if "Independent" in rival.name else "--"
        axes.axhline(rival.value, color=GREY, linestyle=dashes, linewidth=1, label=rival.name)
    if best is not None:
        axes.axvline(best, color=ORANGE, linestyle="-.", linewidth=0.8, label="The model kept")
    bottom, top = min(shown), max(shown)
    margin = 0.5 * (top - bottom) or 0.5  # a poor estimate's interval must not flatten the curve
    axes.set_ylim(*np.clip(axes.get_ylim(), bottom - margin, top + margin))
    axes.ticklabel_format(axis="y", useOffset=False)
    label(axes, "Learning curve", "Updates", "Log-likelihood (nats a row)")
    whole_numbers(axes)
    axes.legend(frameon=False, fontsize=9)


def _weights(models: dict[int, RBM], axes: Axes) -> None:
    sizes = [np.sqrt(np.mean(model.weights.astype(float) ** 2)) for model in models.values()]
    axes.plot(list(models), sizes, "o-", color=BLUE, markersize=4)
    label(axes, "Growth of the weights", "Updates", "Root-mean-square weight")
    whole_numbers(axes)

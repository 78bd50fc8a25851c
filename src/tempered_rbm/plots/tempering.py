"""The ladder of temperatures, and how well states moved along it."""

from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..runs.run import Run
from .inputs import checked_data
from .style import BLUE, Panel, figure_of, label, whole_numbers


def ladder(run: Run) -> Figure:
    """The temperatures, the neighbours' rejection rates and the round trips of a tempered run."""
    checked_data(run, None)
    if len(run.betas) < 2:
        return figure_of([], ["The run's sampler recorded no ladder of temperatures."])
    panels: list[Panel] = [partial(_temperatures, run)]
    if not run.updates:
        return figure_of(panels, ["The run has made no update, so it has tried no swap."])
    panels.append(partial(_rejections, run))
    notes = [
        f"Chain 1 is the coldest. The rejection rates sum to a barrier of {run.barrier:.2f}, and "
        f"states made {run.round_trips:,} round trips between the hottest and the coldest chain."
    ]
    if run.rounds:
        return figure_of(panels, [*notes, "These are from the round that gave the model."])
    trips = {0: 0} | {snapshot.update: snapshot.round_trips for snapshot in run.snapshots}
    trips[run.updates] = run.round_trips
    if len(trips) > 2:
        panels.append(partial(_round_trips, trips))
    else:
        notes.append("The run has no snapshots that would show when the round trips were made.")
    return figure_of(panels, notes)


def _temperatures(run: Run, axes: Axes) -> None:
    chains = np.arange(1, len(run.betas) + 1)
    axes.plot(chains, run.betas, "o-", color=BLUE, markersize=4)
    label(axes, "Temperatures", "Chain", "Inverse temperature β")
    whole_numbers(axes, 8)


def _rejections(run: Run, axes: Axes) -> None:
    axes.bar(np.arange(1, len(run.betas)), run.rejection_rates, color=BLUE)
    axes.set_ylim(0, 1.02)
    label(axes, "Swaps with the next chain", "Chain", "Rejection rate")
    whole_numbers(axes, 8)


def _round_trips(trips: dict[int, int], axes: Axes) -> None:
    axes.plot(list(trips), list(trips.values()), "o-", color=BLUE, markersize=4)
    label(axes, "Round trips", "Updates", "So far, in all ladders")
    whole_numbers(axes, 3)

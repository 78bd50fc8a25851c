"""Round trips under PT and PTEE, what limits them, and what they are worth."""

from collections.abc import Callable

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from workflow.present import style
from workflow.present.numbers import source
from workflow.results.summaries import NoResults, Results
from workflow.studies.paper import TOY
from workflow.studies.paper.readings import readings
from workflow.studies.paper.swap_statistics import crossings

TEMPERED = {"PT10": "pt", "PTEE10": "ptee"}


def draw(results: Results) -> Figure:
    figure, ((trips, worth), (toy, mnist)) = style.panels(2, 2, height=5.2)
    for axes, title, panel in (
        (trips, "a  Toy set: round trips", lambda: draw_trips(trips, results)),
        (worth, "b  Toy set: every reading", lambda: _draw_worth(worth, results)),
        (toy, "c  Toy set: traffic", lambda: _draw_crossings(toy, results, "confirm", TOY)),
        (mnist, "d  MNIST: traffic", lambda: _draw_crossings(mnist, results, "mnist", "mnist")),
    ):
        axes.set_title(title)
        try:
            panel()
        except NoResults:
            style.say_missing(axes)
    style.legend_below(figure, toy)
    return figure


def _present(
    rows_of: Callable[[pd.DataFrame], pd.DataFrame], results: Results, experiment: str, dataset: str
) -> list[tuple[str, str, pd.DataFrame]]:
    """The label, name and rows of each tempered sampler that has any."""
    present = []
    for label, sampler in TEMPERED.items():
        if not (rows := rows_of(results.chosen(experiment, dataset, label))).empty:
            present.append((label, sampler, rows))
    if not present:
        raise NoResults
    return present


def draw_trips(axes: Axes, results: Results) -> None:
    for label, sampler, curves in _present(results.curves_of, results, "confirm", TOY):
        style.band(
            axes,
            curves["update"],
            curves["round_trips"],
            sampler,
            label=label,
            gid=source(label, curves),
        )
    style.updates_axis(axes)
    axes.set(ylabel="Round trips so far", ylim=(0, None))
    axes.yaxis.set_major_formatter(style.PLAIN_NUMBERS)


def _draw_worth(axes: Axes, results: Results) -> None:
    found = readings(results)
    if not found:
        raise NoResults
    for reading in found:
        effect, ratio = reading.effect("mean_log_likelihood"), reading.trips_ratio
        gid = source(reading.name, reading.pt, reading.ptee)
        axes.vlines(ratio, effect.low, effect.high, "#999999", lw=0.7, gid=gid)
        axes.plot(ratio, effect.value, "o", color="#000000", zorder=3, gid=gid)
    axes.axhline(0, **style.REFERENCE)
    axes.axvline(1, **style.REFERENCE)
    axes.set_xlabel("Round trips, PTEE ÷ PT")
    axes.set_ylabel("Log-likelihood over training,\nPTEE − PT (nats per image)")


def _draw_crossings(axes: Axes, results: Results, experiment: str, dataset: str) -> None:
    for label, sampler, swaps in _present(results.swaps_of, results, experiment, dataset):
        gaps = range(int(swaps["chains"].max()) - 1)
        values = pd.concat({gap: crossings(swaps, gap) for gap in gaps})
        at = values.index.get_level_values(0)
        style.band(
            axes,
            at,
            values,
            sampler,
            marker=style.MARKERS[sampler],
            label=label,
            gid=source(label, swaps),
        )
        axes.set_xticks(gaps, [f"{gap + 1}|{gap + 2}" for gap in gaps])
    axes.set(xlabel="Gap between chains (1 is the coldest)", ylabel="Swaps across it per sweep")
    axes.set_ylim(0, None)

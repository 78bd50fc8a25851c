"""Round trips under PT and PTEE, what limits them, and whether more of them help learning."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from workflow.present import style
from workflow.present.numbers import source
from workflow.results.summaries import NoResults, Results, require
from workflow.studies.paper import TOY
from workflow.studies.paper.readings import readings
from workflow.studies.paper.swap_statistics import crossings

TEMPERED = {"PT10": "pt", "PTEE10": "ptee"}


def draw(results: Results) -> Figure:
    figure, ((trips, gains), (toy, mnist)) = style.panels(2, 2, height=5.2)
    style.draw_panel(trips, "a  Toy set: round trips", draw_trips, results)
    style.draw_panel(gains, "b  Toy set: every reading and variant", _draw_gains, results)
    style.draw_panel(toy, "c  Toy set: crossings", _draw_crossings, results, "confirm", TOY)
    style.draw_panel(mnist, "d  MNIST: crossings", _draw_crossings, results, "mnist", "mnist")
    style.legend_below(figure, toy)
    return figure


def draw_trips(axes: Axes, results: Results) -> None:
    for label, sampler in TEMPERED.items():
        curves = require(results.curves_of(results.chosen("confirm", TOY, label)))
        gid = source(label, curves)
        style.band(axes, curves["update"], curves["round_trips"], sampler, label=label, gid=gid)
    style.updates_axis(axes)
    axes.set(ylabel="Round trips so far", ylim=(0, None))
    axes.yaxis.set_major_formatter(style.PLAIN_NUMBERS)


def _draw_gains(axes: Axes, results: Results) -> None:
    found = readings(results)
    if not found:
        raise NoResults
    for reading in found:
        effect, ratio = reading.effect("mean_log_likelihood"), reading.trips_ratio
        gid = source(reading.name, reading.pt, reading.ptee)
        face = "#000000" if reading.kind == "reading" else "white"
        axes.vlines(ratio, effect.low, effect.high, "#999999", lw=0.7, gid=gid)
        axes.plot(ratio, effect.value, "o", color="#000000", mfc=face, mew=0.8, zorder=3, gid=gid)
    axes.axhline(0, **style.REFERENCE)
    axes.axvline(1, **style.REFERENCE)
    axes.set_xlabel("Round trips, PTEE ÷ PT")
    axes.set_ylabel("Log-likelihood over training,\nPTEE − PT (nats per image)")


def _draw_crossings(axes: Axes, results: Results, experiment: str, dataset: str) -> None:
    for label, sampler in TEMPERED.items():
        swaps = results.swaps_of(results.chosen(experiment, dataset, label))
        if swaps.empty:
            continue
        steps = range(int(swaps["chains"].max()) - 1)
        values = pd.concat({step: crossings(swaps, step) for step in steps})
        line = {"marker": style.MARKERS[sampler], "label": label, "gid": source(label, swaps)}
        style.band(axes, values.index.get_level_values(0), values, sampler, **line)
        axes.set_xticks(steps, [f"{step + 1}|{step + 2}" for step in steps])
    if not axes.lines:
        raise NoResults
    axes.set(xlabel="Step between chains (1 is the coldest)", ylabel="Swaps across it per sweep")
    axes.set_ylim(0, None)

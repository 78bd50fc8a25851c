"""The final log-likelihood at every point of the toy grids."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from workflow.present import style
from workflow.present.learning import shortfall_scale
from workflow.present.numbers import source
from workflow.results.summaries import Results, require
from workflow.studies.paper import NOISY_TOY, TOY
from workflow.studies.paper.figures.toy_curves import generator_score

RATE_MARKERS = "osD^v"
TITLES = {TOY: "a  Toy set, p = 0.001", NOISY_TOY: "b  Toy set, p = 0.1"}


def draw(results: Results) -> Figure:
    grids = require(results.runs[results.runs["experiment"].isin([TOY, NOISY_TOY])])
    rates = sorted(set(grids["learning_rate"]), reverse=True)
    figure, panels = style.panels(2, 1, height=6.0)
    for axes, (dataset, title) in zip(panels, TITLES.items(), strict=True):
        style.draw_panel(axes, title, _draw_grid, results, dataset, rates)
    for rate, marker in zip(rates, RATE_MARKERS, strict=False):
        panels[0].plot([], [], marker, color=style.GREY, mfc="white", label=f"rate {rate:g}")
    panels[0].plot([], [], "o", color=style.GREY, label="filled: chosen")
    style.legend_below(figure, panels[0], columns=len(rates) + 1)
    return figure


def _draw_grid(axes: Axes, results: Results, dataset: str, rates: list[float]) -> None:
    runs = results.of_experiment(dataset)
    runs = runs.assign(shortfall=generator_score(results, dataset) - runs["log_likelihood"])
    runs = runs.sort_values(["sampler", "chains", "steps", "rings"])
    offsets = dict(zip(rates, 0.18 * (np.arange(len(rates)) - (len(rates) - 1) / 2), strict=True))
    names = []
    for x, ((label, rings), column) in enumerate(
        runs.groupby(["label", "rings"], sort=False, dropna=False)
    ):
        names.append(label if pd.isna(rings) else f"{label}, {rings:.0f} rings")
        shade = style.colour(column["sampler"].iloc[0])
        if x % 2:
            axes.axvspan(x - 0.5, x + 0.5, color="#000000", alpha=0.04, lw=0)
        for rate, point in column.groupby("learning_rate"):
            at, shortfalls = x + offsets[rate], point["shortfall"]
            chosen = point["chosen"].any()
            gid = source(f"{names[-1]}, rate {rate:g}{' (chosen)' * int(chosen)}", point)
            axes.vlines(at, shortfalls.min(), shortfalls.max(), shade, lw=0.7, gid=gid)
            marker = RATE_MARKERS[rates.index(rate) % len(RATE_MARKERS)]
            face = shade if chosen else "white"
            axes.plot(at, shortfalls.mean(), marker, color=shade, mfc=face, mew=0.8, gid=gid)
    shortfall_scale(axes)
    axes.set_xticks(range(len(names)), names, rotation=40, ha="right", rotation_mode="anchor")
    axes.set(xlim=(-0.5, len(names) - 0.5), ylabel="Final shortfall from the generator (nats)")

"""The swap counts of the reconstructed set-ups against the paper's Tables 1 and 2."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from workflow.present import style
from workflow.present.numbers import GUIDE, source
from workflow.results.summaries import Results
from workflow.studies.objections.reconstruction import candidates, set_ups
from workflow.studies.paper.quotations import QUOTED, quoted_swaps

LOOKS = ("#D55E00", "s"), ("#E69F00", "D"), ("#009E73", "^"), ("#0072B2", "o")


def draw(results: Results) -> Figure:
    figure, (first, second, search) = style.panels(1, 3, height=3.1)
    shares, quoted = quoted_swaps("table1").diagonal(1) / QUOTED["sweeps"], quoted_swaps("table2")
    colder, pairs = np.arange(1, len(quoted)), np.triu_indices(len(quoted), 1)
    name = "Quoted from the paper"
    first.plot(colder, shares, color="#BBBBBB", lw=5, label=name, gid=source(name))
    for own, (shade, marker) in zip(set_ups(results), LOOKS, strict=True):
        look = {"color": shade, "marker": marker, "mfc": "none", "mew": 0.8, "ms": 3}
        label = f"{own.name.capitalize()}: {own.table1.mismatch:.1%}, {own.table2.mismatch:.1%}"
        ours = own.table1.mean.diagonal(1) / QUOTED["sweeps"]
        gid = source(f"{own.name}: PT, {own.table1.seeds} of trials.csv")
        first.plot(colder, ours, lw=0.8, label=label, gid=gid, **look)
        gid = source(f"{own.name}: PTEE, {own.table2.seeds} of trials.csv")
        second.plot(quoted[pairs], own.table2.mean[pairs], lw=0, gid=gid, **look)
    first.set(title="a  Table 1 (PT)", xlabel="Chain, paired with the next", xticks=colder)
    first.set_ylabel("Swaps accepted")
    first.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    second.plot([0, 2e5], [0, 2e5], gid=GUIDE, **style.REFERENCE)
    second.set(title="b  Table 2 (PTEE)", xlabel="Swaps of a pair, quoted", ylabel="Ours")
    second.set_xscale("symlog", linthresh=10)
    second.set_yscale("symlog", linthresh=10)
    second.set(xlim=(30, 2e5), ylim=(-2, 2e5))
    _draw_search(search, candidates(results))
    style.legend_below(figure, first, columns=2)
    return figure


def _draw_search(axes: Axes, rows: pd.DataFrame) -> None:
    for ladder, face in (("even", style.GREY), ("fitted", "none")):
        own = rows[rows["ladder"] == ladder]
        name, misses = f"{ladder} ladder", (own["table1"], own["table2"])
        axes.plot(*misses, "o", color=style.GREY, mfc=face, mew=0.7, label=name, gid=source(name))
    axes.set(title="c  All candidates", xscale="log", yscale="log")
    axes.set(xlabel="Mismatch with Table 1", ylabel="Mismatch with Table 2")
    axes.set(xticks=[0.01, 0.03, 0.1, 0.3], yticks=[0.05, 0.1, 0.2, 0.5, 1])
    axes.minorticks_off()
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.legend(loc="upper left", handletextpad=0, borderaxespad=0)

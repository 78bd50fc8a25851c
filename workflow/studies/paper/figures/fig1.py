"""Figure 1: an equi-energy move, on the energies of a trained model."""

from itertools import pairwise

import numpy as np
from matplotlib.figure import Figure

from workflow.present import style
from workflow.present.numbers import source
from workflow.results.summaries import Results, require

RINGS = 5


def draw(results: Results) -> Figure:
    path = require(results.measured["landscape"]).sort_values("step")
    modes = path.dropna(subset="mode")
    runs = path["run"].dropna()
    figure, axes = style.panels(width=5.2)

    levels = np.linspace(path["energy"].min(), path["energy"].max(), RINGS)
    for ring, (low, high) in enumerate(pairwise(levels)):
        axes.axhspan(low, high, color="#000000", alpha=0.03 if ring % 2 else 0.09, lw=0)
        beside = axes.get_yaxis_transform()
        axes.text(1.01, (low + high) / 2, f"ring {ring + 1}", va="center", transform=beside)
    axes.plot(
        path["step"],
        path["energy"],
        color=style.GREY,
        marker="o",
        markersize=2,
        gid=source("Path", runs),
    )
    axes.plot(
        modes["step"],
        modes["energy"],
        "o",
        color="#000000",
        markersize=5,
        label="Mode",
        gid=source("Mode", runs),
    )

    # Of all moves between successive modes, the one that changes the energy least.
    points = zip(modes["step"], modes["energy"], strict=True)
    start, end = min(pairwise(points), key=lambda pair: abs(pair[0][1] - pair[1][1]))
    shade = style.colour("ptee")
    arrow = {"arrowstyle": "<|-|>", "color": shade, "shrinkA": 4, "shrinkB": 4, "lw": 1.4}
    axes.annotate("", end, start, arrowprops=arrow, gid=source("Equi-energy move", runs))
    axes.plot([], [], color=shade, label="Equi-energy move")

    axes.set(xlabel="Pixels flipped along a path through the four modes", ylabel="Energy")
    style.legend_below(figure, axes)
    return figure

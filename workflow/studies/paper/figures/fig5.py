"""Figure 5: the chains' energies at one update, and who is offered a swap with whom."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from workflow.present import style
from workflow.present.numbers import source
from workflow.results.summaries import Results, require
from workflow.studies.paper import TOY

RING_COLOURS = ("#D55E00", "#332288", "#117733", "#882255", "#E69F00")
RING_MARKERS = "sD^vP"


def draw(results: Results) -> Figure:
    figure, (top, bottom) = style.panels(2, 1, height=4.0, width=5.2, sharex=True, sharey=True)

    chains = _halfway(results, "PT10")
    top.plot(
        chains["chain"] + 1,
        chains["energy"],
        "o-",
        color=style.colour("pt"),
        markersize=5,
        gid=source("PT10", chains),
    )
    _label(top, "a  PT10", chains)

    chains = _halfway(results, "PTEE10")
    for order, (ring, members) in enumerate(chains.groupby("ring")):
        bottom.plot(
            members["chain"] + 1,
            members["energy"],
            color=RING_COLOURS[order % len(RING_COLOURS)],
            marker=RING_MARKERS[order % len(RING_MARKERS)],
            markersize=5,
            markerfacecolor="white" if len(members) == 1 else None,
            linestyle="none" if len(members) == 1 else "-",
            label=f"ring {ring + 1:.0f}",
            gid=source(f"PTEE10, ring {ring + 1:.0f}", members),
        )
    _label(bottom, "b  PTEE10", chains)
    bottom.set(xlabel="Chain (1 is the coldest)", xticks=chains["chain"] + 1)
    style.legend_below(figure, bottom, columns=5)
    return figure


def _halfway(results: Results, label: str) -> pd.DataFrame:
    """The chains of the first seed, at the snapshot that is nearest to halfway through training."""
    runs = results.chosen(TOY, TOY, label)
    first = require(runs[runs["run"].isin(results.energies["run"])]).sort_values("seed").iloc[0]
    energies = results.energies[results.energies["run"] == first["run"]]
    update = min(sorted(set(energies["update"])), key=lambda at: abs(at - first["updates"] / 2))
    return energies[energies["update"] == update].sort_values("chain")


def _label(axes: Axes, name: str, chains: pd.DataFrame) -> None:
    axes.set(title=f"{name}, update {chains['update'].iloc[0]:,}", ylabel="Energy")

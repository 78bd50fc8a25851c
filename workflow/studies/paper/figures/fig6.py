"""Figure 6: each chain's mean swap probability, and how many swaps that comes to."""

import pandas as pd
from matplotlib.figure import Figure

from workflow.present import style
from workflow.present.numbers import source
from workflow.present.settings import describe
from workflow.results.summaries import Results, require
from workflow.studies.paper import TOY
from workflow.studies.paper.swap_statistics import chain_probability, per_sweep


def draw(results: Results) -> Figure:
    figure, (left, right) = style.panels(1, 2)
    for label in ("PT10", "PTEE10"):
        runs = results.chosen(TOY, TOY, label)
        swaps = require(results.swaps_of(runs))
        sampler, chains = runs["sampler"].iloc[0], range(int(runs["chains"].iloc[0]))
        for axes, statistic in ((left, chain_probability), (right, _accepted)):
            values = pd.concat({chain + 1: statistic(swaps, chain) for chain in chains})
            name = f"{describe(runs)} (n = {len(runs)})"
            numbers = values.index.get_level_values(0)
            style.band(
                axes,
                numbers,
                values,
                sampler,
                marker=style.MARKERS[sampler],
                label=name,
                gid=source(name, swaps),
            )
            axes.set(xlabel="Chain (1 is the coldest)", xticks=[chain + 1 for chain in chains])
    left.set(title="a  When a swap is offered", ylabel="Mean swap probability", ylim=(0, 1))
    right.set(title="b  Over all sweeps", ylabel="Accepted swaps per sweep", ylim=(0, None))
    style.legend_below(figure, left)
    return figure


def _accepted(swaps: pd.DataFrame, chain: int) -> pd.Series:
    involved = (swaps["cold"] == chain) | (swaps["hot"] == chain)
    return per_sweep(swaps, swaps["accepted"] * involved)

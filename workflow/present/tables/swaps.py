"""Accepted swaps of each pair of chains, for each tempered sampler of any study."""

import pandas as pd

from workflow.present.settings import by_setting, describe, place
from workflow.present.tabulation import Block, Tabulation
from workflow.results.summaries import Results

COLUMNS = ["experiment", "dataset", "setting", "cold_chain", "hot_chain", "offered", "accepted"]


def tabulate(results: Results) -> Tabulation:
    tables: list[pd.DataFrame] = []
    blocks: list[Block] = []
    for runs in by_setting(results.runs[results.runs["chosen"]]):
        swaps = results.swaps_of(runs)
        if swaps.empty:
            continue
        sweeps = swaps.groupby("run")["sweeps"].first().sum()
        totals = swaps.groupby(["cold", "hot"], as_index=False)[["attempted", "accepted"]].sum()
        pairs = totals.assign(
            experiment=runs["experiment"].iloc[0],
            dataset=runs["dataset"].iloc[0],
            setting=describe(runs),
            cold_chain=totals["cold"] + 1,
            hot_chain=totals["hot"] + 1,
            offered=totals["attempted"] / sweeps,
            accepted=totals["accepted"] / sweeps,
        )
        tables.append(pairs[COLUMNS])
        blocks += [f"{describe(runs)}, on {place(runs)}:", triangle(pairs, "accepted", "{:.2%}")]
    if not tables:
        return Tabulation(pd.DataFrame(columns=COLUMNS), ["No sampler of this study swaps states."])
    return Tabulation(pd.concat(tables), blocks)


def triangle(pairs: pd.DataFrame, column: str, number_format: str = "{:,.0f}") -> pd.DataFrame:
    """The pairs' values as the upper half of a matrix."""
    text = pairs.assign(text=pairs[column].map(number_format.format))
    cells = text.pivot(index="cold_chain", columns="hot_chain", values="text").fillna("")
    return cells.rename_axis(index="Chain", columns=None).reset_index()

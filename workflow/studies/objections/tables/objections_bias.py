"""How far each sampler of the toy trainer settles from its model."""

import pandas as pd

from workflow.present.tabulation import Block, Tabulation
from workflow.results.summaries import Results
from workflow.studies.objections.trials import bias

ROUNDING = 1e-12


def tabulate(results: Results) -> Tabulation:
    rows = bias(results)
    # Rounding errors differ between machines, and the table must not.
    for column in ("median", "min", "max"):
        rows[column] = rows[column].where(rows[column] > ROUNDING, 0)
    text = rows.assign(
        cell=[f"{row.median:.4f} ({row.min:.4f} to {row.max:.4f})" for row in rows.itertuples()]
    )
    tiny, trained = text[text["steps"].isna()], text.dropna(subset="steps")
    by_steps = {
        f"{steps:,.0f} steps": own["cell"].to_numpy() for steps, own in trained.groupby("steps")
    }
    blocks: list[Block] = [
        f"By the exact transition matrix of four chains, on {tiny['count'].max()} random models of "
        f"2 × 2 units. A distance under {ROUNDING:g} is given as 0:",
        pd.DataFrame({"Sampler": tiny["sampler"], "Distance": tiny["cell"]}),
        "By the samples of ten chains, on a trained toy model:",
        pd.DataFrame({"Sampler": trained["sampler"].unique(), **by_steps}),
    ]
    return Tabulation(rows, blocks)

"""The numbers behind the comparison of all variants."""

import pandas as pd

from workflow.report import beyond
from workflow.report.results import Results
from workflow.tables.table import Block, Table, number
from workflow.verdicts.effects import Effect


def tabulate(results: Results) -> Table:
    rows = beyond.comparison(results)
    blocks: list[Block] = []
    for (dataset, budget), contest in rows.groupby(["dataset", "budget"], sort=False):
        cells = [_cells(own) for _, own in contest.groupby("variant", sort=False)]
        seeds = contest["seeds"].max()
        blocks += [f"{dataset}, {budget.replace('-', ' ')}, {seeds} seeds:", pd.DataFrame(cells)]
    return Table(rows, blocks)


def _cells(own: pd.DataFrame) -> dict[str, str]:
    first = own.iloc[0]
    cells = {
        "Variant": first["variant"],
        "Rate": f"{first['learning_rate']:g}",
        "Time / PT's": f"{first['time_ratio']:.2f}",
    }
    for row in own.to_dict("records"):
        title = beyond.MEASURES[row["measure"]]
        gain = Effect(row["gain"], row["low"], row["high"], row["seeds"])
        cells[title] = number(row["log_likelihood"], ".3f")
        cells[f"{title}: gain"] = "" if row["variant"] == beyond.BASELINE else str(gain)
    trips = first["round_trips"]
    return cells | {"Round trips": "" if pd.isna(trips) else f"{trips:,.0f}"}

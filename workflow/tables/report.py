"""The comparison of any study's samplers on one page: ranking, curves and swaps."""

import pandas as pd

from workflow.figures import curves, style
from workflow.report.results import Results, require
from workflow.report.settings import by_setting, distinguish, place
from workflow.tables import swaps
from workflow.tables.table import Block, Table, number
from workflow.verdicts.effects import mean_effect
from workflow.verdicts.measures import paired_difference


def tabulate(results: Results) -> Table:
    rows: list[dict] = []
    blocks: list[Block] = []
    for _, runs in require(results.runs).groupby(["experiment", "dataset"], sort=False):
        ranked = sorted(by_setting(runs), key=lambda setting: -setting["log_likelihood"].mean())
        ranking = [
            _summarise(name, setting, ranked[0])
            for name, setting in zip(distinguish(ranked), ranked, strict=True)
        ]
        rows += [row for row, _ in ranking]
        cells = pd.DataFrame(cell for _, cell in ranking)
        blocks += [f"{place(runs)}:", cells.loc[:, cells.ne("").any()]]
    blocks.append(style.png(style.render(curves.draw, results)))
    blocks += [
        "Accepted swaps of each pair, as a share of sweeps.",
        *swaps.tabulate(results).blocks,
    ]
    return Table(pd.DataFrame(rows), blocks)


def _summarise(name: str, runs: pd.DataFrame, best: pd.DataFrame) -> tuple[dict, dict]:
    """A setting's row of numbers, and the same for reading."""
    final = mean_effect(runs["log_likelihood"], errors=runs["log_likelihood_se"])
    test, trips, seconds = runs[["test_log_likelihood", "round_trips", "seconds"]].mean()
    tempered = runs["chains"].notna().all()
    row = {
        "experiment": runs["experiment"].iloc[0],
        "dataset": runs["dataset"].iloc[0],
        "setting": name,
        "seeds": final.count,
        "log_likelihood": final.value,
        "low": final.low,
        "high": final.high,
        "test_log_likelihood": test,
        "method": runs["method"].iloc[0],
        "round_trips": trips,
        "seconds": seconds,
    }
    behind = "best" if runs is best else str(paired_difference(runs, best, "log_likelihood"))
    return row, {
        "Setting": row["setting"],
        "Seeds": final.count,
        "Log-likelihood [95% interval]": str(final),
        "Minus the best": behind,
        "Test rows": "" if pd.isna(test) else number(test, ".3f"),
        "Method": row["method"],
        "Round trips": f"{trips:,.0f}" if tempered else "",
        "Seconds": f"{seconds:.3g}",
    }

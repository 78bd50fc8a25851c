"""The comparison of any study's samplers on one page: ranking, differences, curves and swaps."""

import json
from typing import Any

import pandas as pd

from workflow.present import style
from workflow.present.figures import curves, differences
from workflow.present.ranking import AVERAGE, FINAL, SCORES, Ranking, Setting, rankings
from workflow.present.settings import by_setting, distinguish, place
from workflow.present.tables import swaps
from workflow.present.tabulation import Block, Tabulation, number
from workflow.results.schema import PASSED
from workflow.results.summaries import Results

OVER_SEEDS = {"Mean over seeds": "mean", "Lowest seed": "min", "Highest seed": "max"}


def tabulate(results: Results) -> Tabulation:
    rows: list[dict[str, Any]] = []
    diverged, blocks = _diverged(results.diverged)
    if diverged and results.runs.empty:
        return Tabulation(pd.DataFrame(diverged), blocks)
    for ranking in rankings(results):
        rows += [_row(setting, ranking) for setting in ranking.settings]
        cells = pd.DataFrame(_cells(setting, ranking) for setting in ranking.settings)
        against = f", against the baseline {ranking.baseline.name}" if ranking.baseline else ""
        by = SCORES[ranking.scores[0]].lower()
        blocks += [
            f"{ranking.place}, ranked by likelihood ({by}){against}:",
            cells.loc[:, cells.ne("").any()],
        ]
        blocks += _statistics_table(ranking)
        blocks += [line for setting in ranking.settings for line in _findings(setting)]
    blocks += [style.png(style.render(figure.draw, results)) for figure in (differences, curves)]
    blocks += [
        "Accepted swaps of each pair, as a share of sweeps.",
        *swaps.tabulate(results).blocks,
    ]
    return Tabulation(pd.DataFrame(rows + diverged), blocks)


def _diverged(runs: pd.DataFrame) -> tuple[list[dict[str, Any]], list[Block]]:
    """A row for each setting in which a seed diverged, with the message of the first that did."""
    rows, cells = [], []
    for (experiment, dataset), group in runs.groupby(["experiment", "dataset"], sort=False):
        settings = by_setting(group)
        failures = [seeds[seeds["diverged"].notna()] for seeds in settings]
        for name, seeds, failed in zip(distinguish(failures), settings, failures, strict=True):
            cause = "Seed {seed}: {diverged}".format_map(failed.iloc[0].to_dict())
            row = {"experiment": experiment, "dataset": dataset, "setting": name}
            rows.append(row | {"seeds": len(seeds), "diverged": len(failed), "findings": cause})
            count = f"{len(failed)} of {len(seeds)}"
            cells.append({"Data": place(group), "Setting": name, "Diverged": count, "Cause": cause})
    blocks: list[Block] = ["Settings that diverged, and are not ranked:", pd.DataFrame(cells)]
    return rows, blocks if rows else []


def _findings(setting: Setting) -> list[str]:
    """What the check at the end of training found, for the first seed that did not pass."""
    runs = setting.runs
    failed = runs[runs["check"].notna() & (runs["check"] != PASSED)]
    return [
        f"{setting.name}: the check found a fault in {len(failed)} of {len(runs)} seeds. "
        f"Seed {run['seed']}: {run['check']}"
        for run in failed.head(1).to_dict("records")
    ]


def _statistics(setting: Setting) -> pd.DataFrame:
    """A row for each seed, and a column for each statistic that its sampler reported."""
    return pd.DataFrame(map(json.loads, setting.runs["statistics"].dropna()))


def _statistics_table(ranking: Ranking) -> list[Block]:
    cells = [
        {"Setting": setting.name, "Statistic": name}
        | {title: number(values.agg(how), ".4g") for title, how in OVER_SEEDS.items()}
        for setting in ranking.settings
        for name, values in _statistics(setting).items()
    ]
    title = "The samplers' own statistics, each averaged over a run's updates:"
    return [title, pd.DataFrame(cells)] if cells else []


def _row(setting: Setting, ranking: Ranking) -> dict[str, Any]:
    runs = setting.runs
    row = runs.iloc[0][["experiment", "dataset"]].to_dict()
    row |= {"setting": setting.name, "chosen": setting.chosen, "seeds": len(runs)}
    row |= {"ranked_by": ranking.scores[0], "against": ranking.reference.name}
    for column in SCORES:
        name, score = column.removesuffix(FINAL), setting.score(column)
        row |= {column: score.value, f"{name}low": score.low, f"{name}high": score.high}
        gain = setting.minus(ranking.reference, column)
        ends = (gain.value,) * 2 if setting is ranking.reference else (gain.low, gain.high)
        row |= {f"{name}gain": gain.value, f"{name}gain_low": ends[0], f"{name}gain_high": ends[1]}
    row |= {"method": runs["method"].iloc[0], **runs[["round_trips", "seconds"]].mean()}
    for name, values in _statistics(setting).items():
        row |= {f"statistic_{how}_{name}": values.agg(how) for how in OVER_SEEDS.values()}
    checks = {"checks": runs["check"].count(), "checks_passed": runs["check"].eq(PASSED).sum()}
    return row | checks | {"diverged": 0, "findings": " ".join(_findings(setting))}


def _cells(setting: Setting, ranking: Ranking) -> dict[str, Any]:
    runs, against = setting.runs, "baseline" if ranking.baseline else "best"
    cells = {"Setting": setting.name, "Chosen": "yes" * setting.chosen, "Seeds": len(runs)}
    for column in ranking.scores:
        cells[SCORES[column]] = str(setting.score(column))
        if column in (ranking.scores[0], FINAL, AVERAGE):
            is_reference, gain = (
                setting is ranking.reference,
                setting.minus(ranking.reference, column),
            )
            cells[f"{SCORES[column]}, minus the {against}"] = against if is_reference else str(gain)
    trips, seconds = runs[["round_trips", "seconds"]].mean()
    checks = runs["check"].dropna()
    return cells | {
        "Method": runs["method"].iloc[0],
        "Round trips": "" if pd.isna(trips) else f"{trips:,.0f}",
        "Check passed": f"{(checks == PASSED).sum()} of {len(checks)}" if len(checks) else "",
        "Seconds": f"{seconds:.3g}",
    }

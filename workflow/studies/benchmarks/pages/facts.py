"""The facts that the page on public data states."""

from typing import Any

from workflow.results.summaries import Results
from workflow.studies.benchmarks import scores


def facts(results: Results) -> dict[str, Any]:
    rows, runs = scores.scores(results), results.runs
    seconds = runs[["seconds", "evaluation_seconds"]].sum().sum()
    seconds += results.measured["baselines"]["seconds"].sum()
    others = "independent", "mixture", "scikit-learn", "PCD", "PT", "PTEE"
    optimized = runs[runs["experiment"] == scores.OPTIMIZERS]
    return {
        "wins": {other: scores.margins(rows, "auto", other) > 0 for other in others},
        "optimized": optimized.iloc[0] if len(optimized) else None,
        "shares": " ".join(results.measured["populations"]["data_shares"][:1]).split(),
        "best": runs[runs["experiment"] == "best"].to_dict("records"),
        "minutes": seconds / 60,
        "processors": sorted(set(runs["processor"])),
    }

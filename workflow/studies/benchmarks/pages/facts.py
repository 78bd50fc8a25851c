"""The facts that the page on public data states."""

from typing import Any

from workflow.results.schema import PASSED
from workflow.results.summaries import Results
from workflow.studies.benchmarks import scores


def facts(results: Results) -> dict[str, Any]:
    rows, runs = scores.scores(results), results.runs
    auto = runs[runs["experiment"] == "no-flags"]
    warned = (auto["check"] != PASSED).groupby(auto["dataset"]).sum()
    return {
        "seeds": auto["seed"].nunique(),
        "warned": warned[warned > 0].to_dict(),
        "wins": {other: scores.wins(rows, "auto", other) for other in scores.MODELS},
        "best": runs[runs["experiment"] == "best"].to_dict("records"),
    }

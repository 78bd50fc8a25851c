"""The facts that the page on public data states."""

from typing import Any

from workflow.results.schema import PASSED
from workflow.results.summaries import Results
from workflow.studies.benchmarks import scores


def facts(results: Results) -> dict[str, Any]:
    rows, runs = scores.scores(results), results.runs
    auto = runs[runs["run"].isin(rows.query("model == 'auto'")["run"])]
    return {
        "mismatched": list(auto.loc[auto["check"] != PASSED, "dataset"]),
        "wins": {other: scores.margins(rows, "auto", other) > 0 for other in scores.MODELS},
        "best": runs[runs["experiment"] == "best"].to_dict("records"),
    }

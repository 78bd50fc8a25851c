"""The verdicts again, on each half of the seeds and on each third of the timing repeats."""

from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from workflow.present.tabulation import Tabulation
from workflow.results.summaries import Results, require
from workflow.studies.paper.claims import judge_claims

OF_SEEDS = [f"C{number}" for number in range(1, 10)]
OF_TIMING = ["C11", "C12"]
TIMING_STUDIES = 3


def _shares(results: Results) -> Iterator[tuple[str, list[str], Results]]:
    runs, timing = require(results.runs), results.measured["timing"]
    for odd, name in enumerate(["even seeds", "odd seeds"]):
        yield name, OF_SEEDS, replace(results, runs=runs[runs["seed"] % 2 == odd])
    studies = timing["repeat"] * TIMING_STUDIES // max(1, timing["repeat"].nunique())
    for at in range(TIMING_STUDIES):
        measured = {**results.measured, "timing": timing[studies == at]}
        yield f"timing study {at + 1}", OF_TIMING, replace(results, measured=measured)


def judged_on_shares(results: Results) -> pd.DataFrame:
    whole, rows = judge_claims(results), []
    for share, names, part in _shares(results):
        for name, claim in judge_claims(part, names).items():
            rows.append(
                {"claim": name, "share": share, "found": claim.found}
                | vars(claim.deciding.effect)
                | {"verdict": claim.verdict, "same": claim.verdict == whole[name].verdict}
            )
    order = [*OF_SEEDS, *OF_TIMING].index
    return pd.DataFrame(sorted(rows, key=lambda row: order(str(row["claim"]))))


def tabulate(results: Results) -> Tabulation:
    rows = judged_on_shares(results)
    cells = {
        "Claim": rows["claim"],
        "Evidence": rows["share"],
        "Effect [95% interval]": rows["found"],
        "n": rows["count"],
        "Verdict": rows["verdict"],
        "As on all of it": rows["same"].map({True: "yes", False: "no"}),
    }
    return Tabulation(rows.drop(columns="found"), [pd.DataFrame(cells)])

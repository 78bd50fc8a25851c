"""PTEE against PT on few and badly spaced chains, where PT falls short of exact samples."""

import json
from collections import Counter
from dataclasses import dataclass

import pandas as pd

from workflow.present.tabulation import Tabulation, number
from workflow.results.summaries import Results
from workflow.studies.objections.verdicts import RULES, Verdict, judge, verdict_columns


@dataclass(frozen=True)
class Case:
    dataset: str
    ladder: str
    shortfall: float  # of PT from exact samples, on the seeds of the tuning
    pt: pd.DataFrame
    ptee: pd.DataFrame
    verdicts: dict[str, Verdict]  # none where PT leaves too little to gain


@dataclass(frozen=True)
class Overview:
    """A summary of the cases that are judged."""

    verdicts: Counter[str]
    most_made_up: float  # the highest upper limit of C2's effect, as a share of PT's shortfall


def _shortfalls(results: Results) -> pd.Series:
    runs = results.of_experiment("bad-ladders-tuning").query("chosen")
    exact = runs[runs["sampler"] == "exact"].groupby("dataset")["log_likelihood"].mean()
    pt = runs[runs["sampler"] == "pt"].groupby(["dataset", "variant"])["log_likelihood"].mean()
    return -pt.sub(exact, level="dataset")


def cases(results: Results) -> list[Case]:
    rule, shortfalls = RULES["bad_ladders"], _shortfalls(results)
    is_judged = shortfalls >= rule["smallest_shortfall"]
    found = []
    for key, both in results.of_experiment("bad-ladders").groupby(["dataset", "variant"]):
        pt, ptee = (both[both["sampler"] == sampler] for sampler in ("pt", "ptee"))
        claims = rule["claims"] if is_judged[key] else []
        verdicts = {claim: judge(claim, ptee, pt, is_judged.sum()) for claim in claims}
        found.append(Case(str(key[0]), str(key[1]), shortfalls[key], pt, ptee, verdicts))
    return found


def overview(found: list[Case]) -> Overview:
    judged = [case for case in found if case.verdicts]
    return Overview(
        Counter(own.verdict for case in judged for own in case.verdicts.values()),
        max((case.verdicts["C2"].effect.high / case.shortfall for case in judged), default=0),
    )


def tabulate(results: Results) -> Tabulation:
    rows, cells = [], []
    for case in cases(results):
        pt, ptee = case.pt.iloc[0], case.ptee.iloc[0]
        chosen = json.loads(ptee["options"]) | {"rings": ptee["rings"]}
        rows.append(
            {"dataset": case.dataset, "ladder": case.ladder, "shortfall": case.shortfall}
            | {"pt_rate": pt["learning_rate"], "ptee_rate": ptee["learning_rate"]}
            | {option: chosen[option] for option in ("rings", "top_ring", "pairing")}
            | verdict_columns(case.verdicts.values())
        )
        cells.append(
            {"Data": case.dataset, "Chains": case.ladder}
            | {"PT's shortfall": number(case.shortfall, ".2f")}
            | dict.fromkeys(RULES["bad_ladders"]["claims"], "not judged")
            | {name: f"{own.effect}, {own.verdict}" for name, own in case.verdicts.items()}
        )
    return Tabulation(pd.DataFrame(rows), [pd.DataFrame(cells)])

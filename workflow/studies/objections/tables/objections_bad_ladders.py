"""PTEE against PT on few and badly spaced chains, where PT falls short of exact samples."""

import json
from collections import Counter
from dataclasses import dataclass

import pandas as pd

from workflow.present.effects import paired_difference
from workflow.present.tabulation import Tabulation, number
from workflow.results.summaries import Results
from workflow.studies.objections.rules import objection_rules
from workflow.studies.objections.tables.verdict_cells import verdict_columns
from workflow.studies.objections.trials import Verdict
from workflow.studies.paper.claims import criterion_of, load_rules, widened_level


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
    """Of the cases that are judged."""

    verdicts: Counter[str]
    most_made_up: float  # share of PT's shortfall, at the top of any interval of C2


def _shortfalls(results: Results) -> pd.Series:
    runs = results.of_experiment("bad-ladders-tuning").query("chosen")
    exact = runs[runs["sampler"] == "exact"].groupby("dataset")["log_likelihood"].mean()
    pt = runs[runs["sampler"] == "pt"].groupby(["dataset", "variant"])["log_likelihood"].mean()
    return -pt.sub(exact, level="dataset")


def cases(results: Results) -> list[Case]:
    rules, own, shortfalls = load_rules(), objection_rules()["bad_ladders"], _shortfalls(results)
    counts = shortfalls >= own["smallest_shortfall"]
    widened = widened_level(rules, counts.sum())
    found = []
    for key, both in results.of_experiment("bad-ladders").groupby(["dataset", "variant"]):
        pt, ptee = (both[both["sampler"] == sampler] for sampler in ("pt", "ptee"))
        verdicts = {}
        for name in own["claims"] if counts[key] else ():
            claim = rules["claims"][name]
            effect, wide = (
                paired_difference(ptee, pt, claim["measure"], level)
                for level in (rules["level"], widened)
            )
            verdict = criterion_of(rules, name).judge(wide)
            verdicts[name] = Verdict(name, effect, claim["unit"], verdict)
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
            | dict.fromkeys(objection_rules()["bad_ladders"]["claims"], "not judged")
            | {name: f"{own.effect}, {own.verdict}" for name, own in case.verdicts.items()}
        )
    return Tabulation(pd.DataFrame(rows), [pd.DataFrame(cells)])

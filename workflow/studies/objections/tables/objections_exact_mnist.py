"""PTEE against PT on MNIST, with so few hidden units that the likelihood is exact."""

from dataclasses import dataclass

import pandas as pd

from workflow.present.tabulation import Tabulation, number
from workflow.results.summaries import Results
from workflow.studies.objections.verdicts import RULES, Verdict, judge, verdict_columns


@dataclass(frozen=True)
class Ladder:
    name: str
    pt: pd.DataFrame
    ptee: pd.DataFrame
    is_crossed: bool
    verdict: Verdict


def ladders(results: Results) -> list[Ladder]:
    """The runs on each ladder, with `late_round_trips` for the second half of training."""
    rule, runs = RULES["exact_mnist"], results.of_experiment("exact-mnist")
    curves = results.curves_of(runs)
    late = curves[2 * curves["update"] >= curves["updates"]].groupby("run")["round_trips"]
    runs = runs.assign(late_round_trips=runs["run"].map(late.last() - late.first()))
    found = []
    for name, both in runs.groupby("variant", sort=False):
        pt, ptee = (both[both["sampler"] == sampler] for sampler in ("pt", "ptee"))
        is_crossed = bool((both["late_round_trips"] >= rule["fewest_late_round_trips"]).all())
        found.append(Ladder(str(name), pt, ptee, is_crossed, judge(rule["claim"], ptee, pt)))
    return found


def tabulate(results: Results) -> Tabulation:
    rows, cells = [], []
    for ladder in ladders(results):
        row: dict[str, object] = {"ladder": ladder.name, "crossed": ladder.is_crossed}
        cell = {"Ladder": ladder.name}
        for label, runs in ("PT", ladder.pt), ("PTEE", ladder.ptee):
            score, trips = runs["log_likelihood"].mean(), runs["late_round_trips"]
            numbers = {"log_likelihood": score, "fewest": trips.min(), "most": trips.max()}
            row |= {f"{label.lower()}_{name}": value for name, value in numbers.items()}
            cell[label] = number(score, ".2f")
            cell[f"{label}'s late round trips"] = f"{trips.min():,.0f} to {trips.max():,.0f}"
        rows.append(row | verdict_columns([ladder.verdict]))
        cells.append(cell | {ladder.verdict.claim: str(ladder.verdict)})
    return Tabulation(pd.DataFrame(rows), [pd.DataFrame(cells)])

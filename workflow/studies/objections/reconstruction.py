"""How near each candidate for the authors' set-up comes to their Tables 1 and 2."""

import json
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.spatial.distance import squareform

from workflow.results.summaries import Results, require
from workflow.studies.objections.trials import judge_trial, seeds_text, trial
from workflow.studies.objections.verdicts import RULES, Verdict, numbers_in
from workflow.studies.paper.quotations import mismatch, quoted_swaps

READING = ["learning_rate", "weight_scale", "expected_energy", "mirrored"]


def as_in_the_paper(counts: np.ndarray, mirrored: bool) -> np.ndarray:
    """The counts of each pair as a symmetric matrix, with the chains as the authors number them."""
    return np.flip(squareform(counts)) if mirrored else squareform(counts)


def candidates(results: Results) -> pd.DataFrame:
    """A row for each candidate and ladder at its best number of rings, nearest to Table 1 first."""
    found, rows = [], require(results.measured["reconstruction"])
    for (settings, ladder, betas), own in rows.groupby(["settings", "ladder", "betas"], sort=False):
        reading = {key: json.loads(str(settings))[key] for key in READING}
        misses = {
            rings: mismatch(
                as_in_the_paper(counts, reading["mirrored"]),
                quoted_swaps("table1" if rings == 1 else "table2"),
            )
            for rings, counts in zip(own["rings"], numbers_in(own["accepted"]).values, strict=True)
        }
        table1 = misses.pop(1)
        rings = min(misses, key=misses.__getitem__)
        found.append(
            reading
            | {"ladder": ladder, "betas": betas, "table1": table1}
            | {"rings": rings, "table2": misses[rings]}
            | {f"table2_with_{count}_rings": miss for count, miss in misses.items()}
        )
    return pd.DataFrame(found).sort_values(["ladder", "table1"], ignore_index=True)


@dataclass(frozen=True)
class Counts:
    """One sampler's accepted swaps on fresh seeds, against a table of the paper."""

    mean: np.ndarray
    mismatch: float
    scatter: float  # the median mismatch of our single runs with their mean
    seeds: str


@dataclass(frozen=True)
class SetUp:
    name: str
    settings: dict
    table1: Counts
    table2: Counts
    verdicts: dict[str, Verdict]

    @property
    def mismatch(self) -> float:
        return (self.table1.mismatch + self.table2.mismatch) / 2


def set_ups(results: Results) -> list[SetUp]:
    rule, found = RULES["reconstructed"], []
    for name in rule["trials"]:
        pt, ptee = (trial(results, name, sampler) for sampler in ("PT", "PTEE"))
        settings = json.loads(ptee["settings"].iloc[0])
        mirrored = settings.get("mirrored", False)
        counts = _counts(pt, mirrored, "table1"), _counts(ptee, mirrored, "table2")
        found.append(SetUp(name, settings, *counts, judge_trial(results, name, rule["claims"])))
    return found


def _counts(runs: pd.DataFrame, mirrored: bool, table: str) -> Counts:
    each = numbers_in(runs["accepted"]).to_numpy()
    mean = each.mean(axis=0)
    scatter = float(np.median([mismatch(run, mean) for run in each]))
    matrix = as_in_the_paper(mean, mirrored)
    return Counts(matrix, mismatch(matrix, quoted_swaps(table)), scatter, seeds_text(runs))

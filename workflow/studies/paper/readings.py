"""PTEE against PT under each reading of the points that the paper leaves open.

A set-up that goes against the paper's text is compared in the same way, and is called a variant.
"""

import json
import math
from dataclasses import dataclass

import pandas as pd

from workflow.present.effects import Effect, paired_difference
from workflow.results.summaries import Results

EXPERIMENTS = ("readings", "more-readings", "open-readings")  # from the fewest seeds to the most
RING_OPTIONS = ("pairing", "top_ring", "spacing")
# The paper says that its ladders end at β = 0, and that its levels are evenly spaced.
AGAINST_THE_TEXT = [("ladder", "geometric"), ("ladder", "temperature"), ("spacing", "log")]


@dataclass(frozen=True)
class Reading:
    name: str
    ptee: pd.DataFrame
    pt: pd.DataFrame

    @property
    def kind(self) -> str:
        """Returns "reading" if the paper's text allows this set-up, and "variant" if not."""
        options = json.loads(self.ptee["options"].iloc[0])
        departs = any(option in AGAINST_THE_TEXT for option in options.items())
        return "variant" if departs else "reading"

    @property
    def trips_ratio(self) -> float:
        """PTEE's mean number of round trips, divided by PT's."""
        pt = self.pt["round_trips"].mean()
        return self.ptee["round_trips"].mean() / pt if pt else math.nan

    def effect(self, column: str, level: float = 0.95) -> Effect:
        return paired_difference(self.ptee, self.pt, column, level)


def readings(results: Results) -> list[Reading]:
    """Every reading and then every variant, each from the experiment with its most seeds."""
    found = {each.name: each for name in EXPERIMENTS for each in _of_experiment(results, name)}
    return sorted(found.values(), key=lambda reading: reading.kind)


def _of_experiment(results: Results, experiment: str) -> list[Reading]:
    """The set-ups of an experiment that have runs of PTEE, and runs of PT to compare them with."""
    runs = results.runs[results.runs["experiment"] == experiment]
    found: dict[frozenset[str], Reading] = {}
    for name, both in runs.groupby("variant", sort=False):
        pt, ptee = (both[both["sampler"] == sampler] for sampler in ("pt", "ptee"))
        if pt.empty and not ptee.empty:
            pt = _matching_pt(runs, ptee)
        if not (pt.empty or ptee.empty):
            # A set-up that spells out the chosen ring count repeats another, and counts once.
            found.setdefault(frozenset(ptee["digest"]), Reading(str(name), ptee, pt))
    return list(found.values())


def _matching_pt(runs: pd.DataFrame, ptee: pd.DataFrame) -> pd.DataFrame:
    """The runs of PT that have the same options as these of PTEE, apart from those of the rings."""
    options = json.loads(ptee["options"].iloc[0])
    wanted = {key: value for key, value in options.items() if key not in RING_OPTIONS}
    pt = runs[runs["sampler"] == "pt"]
    return pt.loc[[json.loads(own) == wanted for own in pt["options"]]].drop_duplicates("seed")

"""Rank the settings of any study by the score that it chooses by, beside its baseline."""

from dataclasses import dataclass

import pandas as pd

from workflow.present.effects import Effect, mean_effect, paired_difference
from workflow.present.settings import by_setting, distinguish, place
from workflow.results.summaries import Results, require

FINAL, AVERAGE = "log_likelihood", "mean_log_likelihood"
SCORES = {
    FINAL: "Training rows at the end",
    AVERAGE: "Averaged over training",
    "validation_log_likelihood": "Validation rows",
    "test_log_likelihood": "Test rows",
}


@dataclass(frozen=True, eq=False)
class Setting:
    name: str
    runs: pd.DataFrame  # one a seed

    @property
    def chosen(self) -> bool:
        """Whether it is the best grid point of its variant."""
        return bool(self.runs["chosen"].any())

    def score(self, column: str) -> Effect:
        errors = None if column == AVERAGE else self.runs["log_likelihood_se"]
        return mean_effect(self.runs[column], errors=errors)

    def minus(self, other: "Setting", column: str) -> Effect:
        return paired_difference(self.runs, other.runs, column, ais=column != AVERAGE)


@dataclass(frozen=True)
class Ranking:
    """The settings of one experiment on one data set, best first."""

    place: str
    scores: list[str]  # the columns that have values; the first one ranks
    settings: list[Setting]
    baseline: Setting | None  # at its chosen grid point

    @property
    def reference(self) -> Setting:
        """What the settings are compared with."""
        return self.baseline or self.settings[0]


def rankings(results: Results) -> list[Ranking]:
    named, found = results.about.get("baseline_runs", []), []
    for _, runs in require(results.runs).groupby(["experiment", "dataset"], sort=False):
        by = results.about.get("choose_by", {}).get(runs["experiment"].iloc[0], FINAL)
        scores = [by, *(column for column in SCORES if column != by and runs[column].count())]
        ranked = sorted(
            by_setting(runs), key=lambda own: (-own[by].mean(), not own["chosen"].any())
        )
        settings = list(map(Setting, distinguish(ranked), ranked))
        points = [setting for setting in settings if setting.runs["run"].isin(named).any()]
        baseline = max(points, key=lambda setting: setting.chosen, default=None)
        found.append(Ranking(place(runs), scores, settings, baseline))
    return found

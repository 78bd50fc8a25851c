"""Each model's score on each public data set, at the settings that validated best."""

import pandas as pd

from workflow.present.tabulation import number
from workflow.results.summaries import Results, require

MODELS = ["independent", "mixture", "scikit-learn", "PCD", "PT", "PTEE", "auto"]
OPTIMIZERS = "optimizers"  # the experiment
TEST, REVERSE = "test_log_likelihood", "reverse_test_log_likelihood"


def chosen_runs(results: Results) -> pd.DataFrame:
    """Those of the sets with validation rows: the study's other runs are no part of the contest."""
    runs = results.runs.dropna(subset="validation_log_likelihood")
    return require(runs[runs["chosen"]]).rename(columns={"variant": "model"})


def scores(results: Results) -> pd.DataFrame:
    """A row for each data set and model; `lower` is the more cautious of the two estimates.

    Of several seeds, the row is that with the median `lower`. `worst` and `best` give their range,
    and `warnings` counts those of all the seeds.
    """
    theirs = results.measured["baselines"].sort_values("validation_log_likelihood", kind="stable")
    theirs = theirs.drop_duplicates(["dataset", "model"], keep="last")
    rows = pd.concat([part for part in (theirs, chosen_runs(results)) if len(part)])
    rows = rows.reindex(columns=["dataset", "model", "run", TEST, REVERSE, "warnings"])
    rows = rows[rows["model"].isin(MODELS)].assign(lower=lambda r: r[[TEST, REVERSE]].min(axis=1))
    rows = rows.sort_values("lower", kind="stable", ignore_index=True)
    seeds = rows.groupby(["dataset", "model"])
    rows = rows.assign(
        worst=seeds["lower"].transform("min"),
        best=seeds["lower"].transform("max"),
        warnings=seeds["warnings"].transform("sum"),
    )[seeds.cumcount() == (seeds["lower"].transform("size") - 1) // 2]
    places = {"dataset": list(results.datasets["dataset"]), "model": MODELS}
    return rows.sort_values([*places], key=lambda c: c.map(places[c.name].index), ignore_index=True)


def wins(rows: pd.DataFrame, model: str, other: str) -> pd.Series:
    """By data set: whether the model's lower estimate, with no warning, tops the other's higher."""
    by_model = rows.set_index(["model", "dataset"]).sort_index()
    if not {model, other} <= set(rows["model"]):
        return pd.Series(dtype=bool)
    ours, theirs = by_model.loc[model].align(by_model.loc[other], "inner", axis=0)
    return (ours["lower"] > theirs[[TEST, REVERSE]].max(axis=1)) & (ours["warnings"] == 0)


def spread(row: pd.Series) -> str:
    return " to ".join(nats(row[end]) for end in ("worst", "best"))


def nats(value: float) -> str:
    return number(value, ".3f" if value > -10 else ".2f")

"""Each model's score on each public data set, at the settings that validated best."""

import pandas as pd

from workflow.results.summaries import Results, require

MODELS = ["independent", "mixture", "scikit-learn", "PCD", "PT", "PTEE", "auto", "tuned"]
OPTIMIZERS = "optimizers"  # the experiment
TEST, REVERSE = "test_log_likelihood", "reverse_test_log_likelihood"


def chosen_runs(results: Results) -> pd.DataFrame:
    """Those of the sets with validation rows: the study's other runs are no part of the contest."""
    runs = results.runs.dropna(subset="validation_log_likelihood")
    return require(runs[runs["chosen"]]).rename(columns={"variant": "model"})


def scores(results: Results) -> pd.DataFrame:
    """A row for each data set and model; `lower` is the more cautious of the two estimates."""
    theirs = results.measured["baselines"].sort_values("validation_log_likelihood", kind="stable")
    theirs = theirs.drop_duplicates(["dataset", "model"], keep="last")
    rows = pd.concat([part for part in (theirs, chosen_runs(results)) if len(part)])
    rows = rows.reindex(columns=["dataset", "model", "run", TEST, REVERSE, "warnings"])
    rows = rows[rows["model"].isin(MODELS)].assign(lower=lambda r: r[[TEST, REVERSE]].min(axis=1))
    places = {"dataset": list(results.datasets["dataset"]), "model": MODELS}
    return rows.sort_values([*places], key=lambda c: c.map(places[c.name].index), ignore_index=True)


def margins(rows: pd.DataFrame, model: str, other: str) -> pd.Series:
    """By data set: the model's lower estimate, less the other's higher one."""
    by_model = rows.set_index(["model", "dataset"]).sort_index()
    if not {model, other} <= set(rows["model"]):
        return pd.Series(dtype=float)
    higher = by_model.loc[other, [TEST, REVERSE]].max(axis=1)
    return (by_model.loc[model, "lower"] - higher).dropna()

"""Score a model again, and compare with what is published of its run."""

import warnings
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from tempered_rbm import RBM
from workflow.jobs import evaluate
from workflow.jobs.evaluate import SCORED, scored_rows
from workflow.jobs.summarise import Frames
from workflow.plan.runs import PlannedRun
from workflow.publishing.verify_summaries import ROUNDING, differ

# AIS repeats itself only on one machine. Two estimates may differ by four standard errors of
# their difference.
AIS_ERRORS = 4 * 2**0.5
ALWAYS = ("log_likelihood", "test_log_likelihood", "log_z")  # the oldest rows lack some others
KEYS = {"curves": ["update"], "swaps": ["cold", "hot"], "energies": ["update", "chain"]}

Arrays = Mapping[str, np.ndarray]  # a data set's


def of_model(model: RBM, arrays: Arrays, row: Mapping[str, Any]) -> Iterator[str]:
    """Given its log Z, a likelihood is exact even if that log Z is an estimate."""
    for split in SCORED.keys() & arrays.keys():
        found, column = scored_rows(arrays)[split].score(model, row["log_z"]), SCORED[split]
        if differ(found, row[column], ROUNDING * abs(row["log_z"])):
            yield f"its {column} is {row[column]}, but {found:.7g} by its model and log_z"


def of_run(
    planned: PlannedRun, evaluation: dict[str, Any], published: Frames, run: Any, arrays: Arrays
) -> Iterator[str]:
    """How a run that was trained again differs from its published rows."""
    (row,) = published["runs"].to_dict("records")
    rows = scored_rows(arrays)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # the row has their count
        curve, final = evaluate.likelihoods(run, planned, rows, evaluation)
    details = {"curves": curve}
    if len(run.swaps_attempted) > 1:
        swaps = evaluate.swaps(run)
        details |= {"swaps": swaps[swaps["attempted"] > 0], "energies": evaluate.energies(run)}
        final |= {"round_trips": run.round_trips, "barrier": run.barrier}
    yield from _of_row(final, row, curve["log_likelihood_se"].max())
    yield from of_model(run.model, arrays, row)
    for stem, found in details.items():
        if not published[stem].empty:
            yield from _of_details(stem, pd.DataFrame(found), published[stem])


def _of_row(final: dict[str, Any], row: Mapping[str, Any], curve_error: float) -> Iterator[str]:
    if (method := final.pop("method")) != row["method"]:
        yield f"it is scored by {method}, not by {row['method']}"
    for column, found in final.items():
        if column == "effective_sample_size" or (pd.isna(row[column]) and column not in ALWAYS):
            continue
        error = final["reverse_log_z_se" if column.startswith("reverse") else "log_likelihood_se"]
        if column in ("round_trips", "barrier", "best_update"):
            error = 0
        elif column == "mean_log_likelihood":
            error = curve_error
        if differ(found, row[column], found if column.endswith("_se") else AIS_ERRORS * error):
            yield f"its {column} is {found:.7g}, not {row[column]}"


def _of_details(stem: str, found: pd.DataFrame, published: pd.DataFrame) -> Iterator[str]:
    if found[KEYS[stem]].to_numpy().tolist() != published[KEYS[stem]].to_numpy().tolist():
        yield f"it has other rows than those in {stem}.csv"
        return
    for column in found.columns.drop("seconds", errors="ignore"):
        slack = AIS_ERRORS * found["log_likelihood_se"] if "likelihood" in column else 0
        if differ(found[column], published[column], slack).any():
            yield f"its {column} is not that in {stem}.csv"

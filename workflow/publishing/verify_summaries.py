"""Check that a study's published summaries agree with its plan and with each other."""

import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from workflow.jobs.choose import average
from workflow.jobs.evaluate import SCORED
from workflow.jobs.summarise import Frames, condense
from workflow.jobs.train import with_chosen
from workflow.plan.plan import Plan
from workflow.publishing.published import mismatch_with_plan, recorded_runs
from workflow.results.schema import DETAILS

Fault = tuple[str, str]  # a run or a file, and what is wrong with it
ROUNDING = 2e-6  # of a number's size: the summaries keep seven digits


def differ(found: object, published: object, slack: object = 0.0) -> np.ndarray:
    """Where numbers are further apart than rounding and `slack` allow, or just one is missing."""
    a, b, slack = (np.asarray(each, float) for each in (found, published, slack))
    return ~np.isclose(b, a, rtol=ROUNDING, atol=ROUNDING + slack, equal_nan=True)


def against_plan(tables: Frames, plan: Plan, folder: Path) -> Iterator[Fault]:
    runs = tables["runs"]
    for name in runs.loc[runs["run"].duplicated(), "run"]:
        yield name, "it has two rows"
    for run, row in zip(
        recorded_runs(runs), runs.fillna({"variant": ""}).itertuples(), strict=True
    ):
        if reason := mismatch_with_plan(run, plan):
            yield run.id, reason
            continue
        planned = plan.runs[run.id]
        own = planned.experiment, planned.point.variant or "", planned.seed
        if (row.experiment, row.variant, row.seed) != own:
            yield run.id, "its experiment, variant or seed is not the study's"
        if run.verify_at and not planned.point.verify_at:
            yield run.id, "it has a verify_at, and the study has none"
    declared = json.loads((folder / "study.json").read_text("utf-8"))["missing"]
    for name in sorted(plan.runs.keys() - {*runs["run"], *declared}):
        yield name, "it is neither published nor listed as missing in study.json; publish again"


def among_themselves(tables: Frames, plan: Plan) -> Iterator[Fault]:
    """For rows that are as planned."""
    yield from _against_curves(tables)
    yield from _against_twins(tables["runs"])
    finished = tables["runs"].query("diverged.isna()")
    unscored = finished.query("log_likelihood.isna() or mean_log_likelihood.isna()")["run"]
    yield from ((name, "it has no likelihood") for name in unscored)
    if unscored.empty:
        yield from _choices(tables, plan)


def _against_curves(tables: Frames) -> Iterator[Fault]:
    curves = dict(list(tables["curves"].groupby("run")))
    for row in tables["runs"].query("run in @curves").to_dict("records"):
        curve = curves[row["run"]].to_records()
        follows = {"mean_log_likelihood": average(curve)}
        kept = row["updates"] if pd.isna(row["best_update"]) else row["best_update"]
        # A preset may keep a model that is none of its snapshots.
        for point in curve[(curve["update"] == kept) & pd.isna(row["preset_choices"])]:
            follows |= {name: point[name] for name in (*SCORED.values(), "log_likelihood_se")}
        if pd.notna(row["round_trips"]):
            follows["round_trips"] = curve["round_trips"][-1]
        for name, wrong in zip(
            follows, differ([*follows.values()], [*map(row.get, follows)]), strict=True
        ):
            if wrong:
                yield (
                    row["run"],
                    f"its {name} is {row[name]}, but {follows[name]:.7g} by curves.csv",
                )


def _against_twins(runs: pd.DataFrame) -> Iterator[Fault]:
    """Rows with the same model and data have the same exact score."""
    exact = runs[runs["method"] == "exact"]
    first = exact.groupby(["digest", "dataset"])[["run", "log_likelihood"]].transform("first")
    wrong = differ(first["log_likelihood"], exact["log_likelihood"])
    for name, twin in zip(exact["run"][wrong], first["run"][wrong], strict=True):
        yield name, f"it has the model of {twin}, but another log_likelihood"


def _choices(tables: Frames, plan: Plan) -> Iterator[Fault]:
    """Choose from the grids again, and see which runs should have kept their curves."""
    runs, experiments = tables["runs"], plan.study.experiments
    again = condense({"runs": runs} | dict.fromkeys(DETAILS, runs[["run"]]), plan.runs, experiments)
    chosen = again["runs"].set_index("run")["chosen"].to_dict()
    winners = {plan.runs[name].point_id: plan.runs[name] for name in chosen if chosen[name]}
    unfinished = {run.experiment for name, run in plan.runs.items() if name not in chosen}
    for run, as_published in zip(recorded_runs(runs), runs["chosen"], strict=True):
        planned = plan.runs[run.id]
        grids = experiments[planned.experiment].tuned_on
        if grids and unfinished.isdisjoint(grids):
            best = [winner.point for winner in winners.values() if winner.experiment in grids]
            planned = with_chosen(planned, best)
            if not planned.point.settings.items() <= run.settings.items():
                yield run.id, f"its settings are not those that win in {', '.join(grids)}"
        if planned.point.axes or unfinished.isdisjoint(grids):
            follows = chosen[run.id] if planned.point.axes else planned.as_chosen
            if as_published != follows:
                yield run.id, f"it has chosen {as_published}, but the scores say {follows}"
    for name in sorted({*again["curves"]["run"]} - {*tables["curves"]["run"]}):
        if plan.runs[name].experiment not in unfinished:
            yield name, "curves.csv lacks it"

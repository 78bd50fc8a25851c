"""Turn evaluation files into the tidy tables that figures and verdicts read."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import h5py
import numpy as np
import pandas as pd

from workflow.jobs.choose import score_of, winners
from workflow.plan import origin
from workflow.plan.runs import Experiment, PlannedRun
from workflow.results.files import joined, write_table
from workflow.results.schema import DETAILS, SETTING_COLUMNS

Frames = dict[str, pd.DataFrame]  # by the name of their table


def read_evaluations(paths: Iterable[Path]) -> tuple[Frames, dict[str, PlannedRun]]:
    """All the rows in these files, and each run as it was planned."""
    rows, planned = [], {}
    details: dict[str, list[tuple[PlannedRun, np.ndarray]]] = {stem: [] for stem in DETAILS}
    for path in paths:
        with h5py.File(path) as file:
            for name, group in file.items():
                planned[name] = run = PlannedRun.from_plain(json.loads(group.attrs["plan"]))
                arrays = {stem: array[()] for stem, array in group.items()}
                rows.append(_row(run, json.loads(group.attrs["result"])))
                for stem, array in arrays.items():
                    details[stem].append((run, array))
    tables = {stem: joined(stem, [_stacked(parts)]) for stem, parts in details.items()}
    tables["swaps"] = tables["swaps"].query("attempted > 0")
    return tables | {"runs": joined("runs", [pd.DataFrame(rows)])}, planned


def condense(
    tables: Frames, planned: Mapping[str, PlannedRun], experiments: Mapping[str, Experiment]
) -> Frames:
    """Mark the chosen grid points, and keep the details of just the runs that figures show.

    While any run of a grid point's rivals is missing, the winner may change, so all details stay.
    """
    runs = tables["runs"]
    scored = [
        (planned[row["run"]], score_of(row, experiments[row["experiment"]].choose_by))
        for row in runs.to_dict("records")
    ]
    best = winners(scored)
    present = set(runs["run"])
    undecided = {run.rivals for name, run in planned.items() if name not in present}
    most_chains: Counter[str] = Counter()
    for run in filter(lambda run: run.point.tempered, planned.values()):
        most_chains[run.experiment] = max(most_chains[run.experiment], run.point.size or 0)
    detailed = {
        (name, stem): set(experiment.seeds[: experiment.detail_seeds[stem]])
        for name, experiment in experiments.items()
        for stem in DETAILS
    }

    def is_kept(run: PlannedRun, stem: str) -> bool:
        experiment = experiments[run.experiment]
        if run.seed not in detailed[run.experiment, stem]:
            return False
        if stem == "energies" and run.point.size != most_chains.get(run.experiment):
            return False
        wanted = stem == "curves" and run.point.label in experiment.all_curves
        return wanted or run.point_id in best or run.rivals in undecided

    chosen = [
        run.point_id in best if run.point.axes else as_chosen
        for (run, _), as_chosen in zip(scored, runs["chosen"], strict=True)
    ]
    result = {"runs": runs.assign(chosen=np.array(chosen, dtype=bool))}
    for stem in DETAILS:
        kept = [name for name in present if is_kept(planned[name], stem)]
        result[stem] = tables[stem][tables[stem]["run"].isin(kept)]
    points = dict.fromkeys(run.point_id for run in planned.values())
    place = {point: at for at, point in enumerate(points)}
    order = sorted(planned.values(), key=lambda run: (place[run.point_id], run.seed))
    rank = {run.id: at for at, run in enumerate(order)}
    return {
        stem: table.sort_values("run", key=lambda names: names.map(rank), kind="stable")
        for stem, table in result.items()
    }


def _row(run: PlannedRun, result: dict[str, Any]) -> dict[str, Any]:
    choices = result.get("preset_choices", {})
    settings = {**result["sampler_options"], **choices, **run.point.settings}
    options = {k: v for k, v in run.point.settings.items() if k not in SETTING_COLUMNS}
    return {
        "run": run.id,
        "experiment": run.experiment,
        "variant": run.point.variant,
        **{key: settings.get(key) for key in SETTING_COLUMNS},
        "seed": run.seed,
        "chosen": run.as_chosen,
        "options": json.dumps(options, sort_keys=True),
        "verify_at": run.point.verify_at,
        **result,
        "preset_choices": json.dumps(choices, sort_keys=True) if choices else None,
    }


def _stacked(parts: list[tuple[PlannedRun, np.ndarray]]) -> pd.DataFrame:
    if not parts:
        return pd.DataFrame()
    runs, arrays = zip(*parts, strict=True)
    keys = {"run": [run.id for run in runs], "experiment": [run.experiment for run in runs]}
    columns = {key: np.repeat(values, list(map(len, arrays))) for key, values in keys.items()}
    names = arrays[0].dtype.names or ()
    return pd.DataFrame(columns | {f: np.concatenate([a[f] for a in arrays]) for f in names})


def main(
    folder: Path,
    datasets: Path,
    *evaluations: Path,
    name: str,
    experiment: dict[str, Any],
    expected: dict[str, Any],
) -> None:
    tables, planned = read_evaluations(evaluations)
    origins = origin.Expected(**expected).origins(datasets)
    origin.check(tables["runs"][["run", "origin"]].itertuples(index=False), origins)
    planned = {run: planned[run] for run in origins}
    folder.mkdir(exist_ok=True)
    for stem, table in condense(tables, planned, {name: Experiment(**experiment)}).items():
        write_table(stem, table, folder / f"{stem}.csv")

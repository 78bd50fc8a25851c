"""Turn evaluation files into the tidy tables that figures and verdicts read."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import h5py
import numpy as np
import pandas as pd

from workflow.pipeline.choose import contest, grid_point, rounded, scores, winners

SETTING_COLUMNS = {
    "dataset": "string",
    "sampler": "string",
    "chains": "Int64",
    "rings": "Int64",
    "steps": "Int64",
    "learning_rate": "float",
    "updates": "Int64",
    "batch_size": "Int64",
    "hidden": "Int64",
}
_KEY = {"run": "string", "experiment": "string"}
_SCORES = dict.fromkeys(("log_likelihood", "log_likelihood_se", "test_log_likelihood"), "float")
COLUMNS: dict[str, dict[str, str]] = {
    "runs": {
        **_KEY,
        "variant": "string",
        **SETTING_COLUMNS,
        "seed": "Int64",
        "chosen": "bool",
        **_SCORES,
        "mean_log_likelihood": "float",
        "method": "string",
        "log_z": "float",
        "effective_sample_size": "float",
        "reverse_log_z": "float",
        "reverse_log_z_se": "float",
        "warnings": "Int64",
        "round_trips": "Int64",
        "barrier": "float",
        "seconds": "float",
        "evaluation_seconds": "float",
        "processor": "string",
        "options": "string",
        "digest": "string",
        "verify_at": "Int64",
        "verify_digest": "string",
    },
    "curves": {**_KEY, "update": "Int64", **_SCORES, "round_trips": "Int64", "seconds": "float"},
    "swaps": {
        **_KEY,
        **dict.fromkeys(("cold", "hot", "attempted", "accepted"), "Int64"),
        **dict.fromkeys(("probability", "energy_gap"), "float"),
    },
    "energies": {
        **_KEY,
        **{
            "update": "Int64",
            "chain": "Int64",
            "beta": "float",
            "energy": "float",
            "ring": "Int64",
        },
    },
}
DETAILS = ("curves", "swaps", "energies")

Tables = dict[str, pd.DataFrame]
Runs = dict[str, dict[str, Any]]


def read_evaluations(paths: Iterable[Path]) -> tuple[Tables, Runs]:
    """All the rows in these files, and each run as it was planned."""
    rows, planned = [], {}
    details: dict[str, list[tuple[dict[str, Any], np.ndarray]]] = {stem: [] for stem in DETAILS}
    for path in paths:
        with h5py.File(path) as file:
            for name, group in file.items():
                planned[name] = plan = json.loads(group.attrs["plan"])
                arrays = {stem: array[()] for stem, array in group.items()}
                rows.append(_row(plan, json.loads(group.attrs["result"]), arrays["curves"]))
                for stem, array in arrays.items():
                    details[stem].append((plan, array))
    tables = {stem: _stacked(parts) for stem, parts in details.items()}
    if details["swaps"]:
        tables["swaps"] = tables["swaps"].query("attempted > 0")
    tables["runs"] = pd.DataFrame(rows)
    return {stem: _typed(table, stem) for stem, table in tables.items()}, planned


def read_csv(path: Path, stem: str) -> pd.DataFrame:
    if not path.exists():
        return _typed(pd.DataFrame(), stem)
    # Read as text first: pandas 2 can parse a learning rate one bit off, which changes a digest.
    table = pd.read_csv(path, dtype=object, keep_default_na=False, na_values=[""])
    if "chosen" in table:
        table["chosen"] = table["chosen"] == "True"
    return _typed(table, stem)


def write_csv(table: pd.DataFrame, path: Path) -> None:
    table = table.copy()
    for column in table.select_dtypes("float").columns.difference(list(SETTING_COLUMNS)):
        digits = 4 if column.endswith("seconds") else 7
        table[column] = [float(f"{value:.{digits}g}") for value in table[column]]
    table.to_csv(path, index=False, lineterminator="\n")


def settings_of(row: dict[str, Any]) -> dict[str, Any]:
    """The settings that train the run of a `runs` row again."""
    columns = {key: row[key] for key in SETTING_COLUMNS if pd.notna(row[key])}
    return columns | json.loads(row["options"])


def condense(tables: Tables, planned: Runs, experiments: dict[str, dict[str, Any]]) -> Tables:
    """Mark the chosen grid points, and keep the details of just the runs that figures show.

    While any planned run of a contest is missing, its winner may change, so all details stay.
    """
    runs = tables["runs"]
    scored = [
        (planned[row["run"]], rounded(row[experiments[row["experiment"]]["choose_by"]]))
        for row in runs.to_dict("records")
    ]
    best = winners(scored)
    present = set(runs["run"])
    undecided = {contest(run) for name, run in planned.items() if name not in present}
    largest: dict[str, int] = {}
    for run in planned.values():
        if run["settings"]["sampler"] in ("pt", "ptee"):
            largest[run["experiment"]] = max(largest.get(run["experiment"], 0), run["size"])

    def is_kept(run: dict[str, Any], stem: str) -> bool:
        experiment = experiments[run["experiment"]]
        if run["seed"] not in experiment["seeds"][: experiment["detail_seeds"][stem]]:
            return False
        if stem == "energies" and run["size"] != largest.get(run["experiment"]):
            return False
        label = f"{run['settings']['sampler']}{run['size']}"
        wanted = stem == "curves" and label in experiment["all_curves"]
        return wanted or grid_point(run) in best or contest(run) in undecided

    chosen = [
        grid_point(run) in best if run["axes"] else as_chosen
        for (run, _), as_chosen in zip(scored, runs["chosen"], strict=True)
    ]
    result = {"runs": runs.assign(chosen=np.array(chosen, dtype=bool))}
    for stem in DETAILS:
        kept = [name for name in present if is_kept(planned[name], stem)]
        result[stem] = tables[stem][tables[stem]["run"].isin(kept)]
    points = {
        point: at for at, point in enumerate(dict.fromkeys(map(grid_point, planned.values())))
    }
    order = sorted(planned.values(), key=lambda run: (points[grid_point(run)], run["seed"]))
    rank = {run["run"]: at for at, run in enumerate(order)}
    return {
        stem: table.sort_values("run", key=lambda names: names.map(rank), kind="stable")
        for stem, table in result.items()
    }


def _row(plan: dict[str, Any], result: dict[str, Any], curve: np.ndarray) -> dict[str, Any]:
    options = {k: v for k, v in plan["settings"].items() if k not in SETTING_COLUMNS}
    own = {"chosen": plan.get("as_chosen", True), "options": json.dumps(options, sort_keys=True)}
    return plan | plan["settings"] | result | scores(curve) | own


def _stacked(parts: list[tuple[dict[str, Any], np.ndarray]]) -> pd.DataFrame:
    if not parts:
        return pd.DataFrame()
    arrays = [array for _, array in parts]
    fields = arrays[0].dtype.names or ()
    keys = {
        key: np.repeat([plan[key] for plan, _ in parts], list(map(len, arrays))) for key in _KEY
    }
    return pd.DataFrame(keys | {f: np.concatenate([array[f] for array in arrays]) for f in fields})


def _typed(table: pd.DataFrame, stem: str) -> pd.DataFrame:
    return table.reindex(columns=list(COLUMNS[stem])).astype(COLUMNS[stem])


def main(
    folder: Path, *evaluations: Path, name: str, experiment: dict[str, Any], order: list[str]
) -> None:
    tables, planned = read_evaluations(evaluations)
    planned = dict(sorted(planned.items(), key=lambda item: order.index(grid_point(item[1]))))
    for stem, table in condense(tables, planned, {name: experiment}).items():
        write_csv(table, folder / f"{stem}.csv")

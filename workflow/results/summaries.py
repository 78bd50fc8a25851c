"""A study's summary tables, and the selections from them that figures and verdicts share."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

from workflow.results.files import files_of, joined, read_table
from workflow.results.schema import COLUMNS, MEASURED_TABLES


class NoResults(Exception):
    """The runs that a figure or table needs do not exist yet."""


def require(rows: pd.DataFrame) -> pd.DataFrame:
    if rows.empty:
        raise NoResults
    return rows


def if_any(fact: Callable[["Results"], Any], results: "Results") -> Any:
    """A fact for a page, or None while its runs are missing."""
    try:
        return fact(results)
    except NoResults:
        return None


def preset_choices(run: Mapping[str, Any]) -> dict[str, Any]:
    return json.loads(text) if isinstance(text := run.get("preset_choices"), str) else {}


def with_labels(rows: pd.DataFrame) -> pd.DataFrame:
    """Add the paper's name for each row's sampler, such as CD10 or PTEE5, or a user's class's."""

    def label(row: Mapping[str, Any]) -> str:
        name, size = row["sampler"], "steps" if pd.isna(row["chains"]) else "chains"
        # A size that was left to the preset may differ from seed to seed.
        sized = pd.notna(row[size]) and size not in preset_choices(row)
        name = own_name(name) or (name if name == "auto" else name.upper())
        return f"{name}{row[size]:.0f}" if sized else name

    return rows.assign(label=pd.Series(map(label, rows.to_dict("records")), rows.index, object))


def points_of(runs: pd.DataFrame) -> pd.Series:
    """Each run's id without its seed."""
    return runs["run"].map(lambda run: run.rpartition(".s")[0])


def own_name(setting: object) -> str:
    """The name in a setting such as "mine.py:Mine", and nothing for any other."""
    return setting.rpartition(":")[2] if isinstance(setting, str) and ":" in setting else ""


@dataclass(frozen=True)
class Results:
    runs: pd.DataFrame
    curves: pd.DataFrame
    swaps: pd.DataFrame
    energies: pd.DataFrame
    datasets: pd.DataFrame
    examples: pd.DataFrame
    measured: Mapping[str, pd.DataFrame]  # the table of every measurement, by its name
    about: Mapping[str, Any]  # study.json, or the part of it that is known
    # Every run of each setting in which a seed diverged. They are not among `runs`, because the
    # seeds that survived would flatter their setting.
    diverged: pd.DataFrame = field(default_factory=lambda: joined("runs", []))

    @classmethod
    def read(
        cls, paths: Mapping[str, Sequence[Path | str]], about: Mapping[str, Any] | None = None
    ) -> "Results":
        """Join the files given for each table, and for "study"; a table without any is empty."""
        tables = {stem: read_table(stem, map(Path, paths.get(stem, ()))) for stem in COLUMNS}
        runs = tables["runs"]
        points = points_of(runs)
        lost = points.isin(points[runs["diverged"].notna()])
        for stem, rows in {"runs": runs[~lost], "diverged": runs[lost]}.items():
            tables[stem] = with_labels(joined("runs", [rows])).fillna({"variant": ""})
        measured = {stem: tables.pop(stem) for stem in MEASURED_TABLES}
        for path in paths.get("study", ()):
            about = json.loads(Path(path).read_text())
        return cls(**tables, measured=measured, about=about or {})

    @classmethod
    def from_folder(cls, folder: Path | str) -> "Results":
        """Read a finished study, such as `data/published`."""
        folder = Path(folder)
        if not (folder / "runs.csv").exists():
            raise FileNotFoundError(f"{folder} has no runs.csv: run the study first")
        paths = {stem: files_of(stem, folder) for stem in COLUMNS}
        return cls.read(paths | {"study": [folder / "study.json"]})

    def of_experiment(self, name: str) -> pd.DataFrame:
        return require(self.runs[self.runs["experiment"] == name])

    @property
    def notice(self) -> str:
        """What a reader must know before trusting an output, shown on its face; often empty."""
        notices = []
        if self.about.get("preview"):
            notices.append("Preview: a reduced study, not the full experiment.")
        if missing := self.about.get("missing"):
            planned = self.about["planned_runs"] + self.about.get("planned_follow_ups", 0)
            notices.append(f"Incomplete: {len(missing):,} of {planned:,} runs missing.")
        if count := self.diverged["diverged"].count():
            total = len(self.runs) + len(self.diverged)
            notices.append(f"Diverged: {count:,} of {total:,} runs; their settings have no score.")
        return " ".join(notices)

    def select(self, experiments: Sequence[str], dataset: str, label: str) -> pd.DataFrame:
        runs = self.runs
        return runs[
            runs["experiment"].isin(experiments)
            & (runs["dataset"] == dataset)
            & (runs["label"] == label)
        ]

    def chosen(self, experiment: str, dataset: str, label: str) -> pd.DataFrame:
        """One run a seed: those of a sampler at its best settings."""
        runs = self.select([experiment], dataset, label)
        return runs[runs["chosen"]]

    def at_rate_of(
        self, other: str, experiments: Sequence[str], dataset: str, label: str
    ) -> pd.DataFrame:
        """A sampler's runs at the learning rate that was chosen for the sampler `other`."""
        others = self.select(experiments, dataset, other)
        runs = self.select(experiments, dataset, label)
        return runs[runs["learning_rate"].isin(others.loc[others["chosen"], "learning_rate"])]

    def curves_of(self, runs: pd.DataFrame) -> pd.DataFrame:
        return _rows_of(self.curves, runs).sort_values(["seed", "update"])

    def swaps_of(self, runs: pd.DataFrame) -> pd.DataFrame:
        """The pairs that were ever offered a swap, with the number of sweeps of their run."""
        swaps = _rows_of(self.swaps, runs)
        return swaps[swaps["attempted"] > 0].assign(
            sweeps=lambda rows: rows["updates"] * rows["batch_size"] * rows["steps"]
        )

    def best(self, dataset: str) -> float | None:
        """The log-likelihood of the distribution that generated a data set, where known."""
        known = self.datasets.loc[self.datasets["dataset"] == dataset, "best_log_likelihood"]
        return None if known.dropna().empty else float(known.iloc[0])


def _rows_of(table: pd.DataFrame, runs: pd.DataFrame) -> pd.DataFrame:
    keys = ["experiment", "run"]
    settings = runs[[*keys, "seed", "chains", "steps", "updates", "batch_size"]]
    return table.merge(settings, on=keys)

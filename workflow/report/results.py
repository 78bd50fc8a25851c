"""A study's summary tables, and the selections from them that figures and verdicts share."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

TOY = "toy-0.001"
NOISY_TOY = "toy-0.1"

# What a table has when none of its runs exists yet, so that selections work on it all the same.
COLUMNS = {
    "runs": "run experiment variant dataset sampler chains rings steps learning_rate seed updates "
    "batch_size hidden chosen log_likelihood log_likelihood_se test_log_likelihood "
    "mean_log_likelihood method warnings round_trips barrier seconds options digest",
    "curves": "run experiment update log_likelihood log_likelihood_se test_log_likelihood "
    "round_trips seconds",
    "swaps": "run experiment cold hot attempted accepted probability energy_gap",
    "energies": "run experiment update chain beta energy ring",
    "timing": "dataset sampler visible hidden chains steps batch_size repeat seconds_per_update "
    "series",
    "datasets": "dataset rows visible best_log_likelihood",
    "examples": "dataset index pixels",
    "landscape": "step energy mode",
    "coverage": "run dataset steps error low_error high_error standard_error warnings",
    "both_ways": "run test_log_likelihood log_likelihood_se log_z effective_sample_size "
    "reverse_log_z reverse_log_z_se digest",
}
TEXT = ("run", "experiment", "variant", "dataset", "sampler", "options", "digest", "pixels")


class NoResults(Exception):
    """The runs that a figure or table needs do not exist yet."""


def require(rows: pd.DataFrame) -> pd.DataFrame:
    if rows.empty:
        raise NoResults
    return rows


def read_table(stem: str, paths: Sequence[Path]) -> pd.DataFrame:
    # Only an empty cell is missing: a user may call a data set "NA" or "007".
    parts = [
        pd.read_csv(path, dtype=dict.fromkeys(TEXT, str), keep_default_na=False, na_values=[""])
        for path in dict.fromkeys(paths)
    ]
    parts = [part for part in parts if not part.empty]
    if not parts:
        return pd.DataFrame(columns=COLUMNS[stem].split())
    return pd.concat(parts, ignore_index=True)


def with_labels(rows: pd.DataFrame) -> pd.DataFrame:
    """Add the paper's name for each row's sampler, such as CD10 or PTEE5."""
    sizes = rows["chains"].where(~rows["sampler"].isin(["cd", "pcd"]), rows["steps"])
    labels = [
        name.upper() + ("" if pd.isna(size) else str(int(size)))
        for name, size in zip(rows["sampler"], sizes, strict=True)
    ]
    return rows.assign(label=pd.Series(labels, index=rows.index, dtype=object))


@dataclass(frozen=True)
class Results:
    runs: pd.DataFrame
    curves: pd.DataFrame
    swaps: pd.DataFrame
    energies: pd.DataFrame
    timing: pd.DataFrame
    datasets: pd.DataFrame
    examples: pd.DataFrame
    landscape: pd.DataFrame
    coverage: pd.DataFrame
    both_ways: pd.DataFrame
    notice: str = ""  # shown on the face of every output

    @classmethod
    def read(cls, paths: Mapping[str, Sequence[Path]], notice: str = "") -> "Results":
        """Join the files given for each table; a table without files is empty."""
        tables = {stem: read_table(stem, paths.get(stem, ())) for stem in COLUMNS}
        runs = with_labels(tables["runs"])
        tables["runs"] = runs.assign(
            chosen=runs["chosen"].eq(True), variant=runs["variant"].fillna("")
        )
        tables["timing"] = with_labels(tables["timing"])
        return cls(**tables, notice=notice)

    @classmethod
    def from_folder(cls, folder: Path | str) -> "Results":
        """Read a finished study, such as `data/published`."""
        folder = Path(folder)
        if not (folder / "runs.csv").exists():
            raise FileNotFoundError(f"{folder} has no runs.csv: run the study first")
        paths = {stem: list(folder.glob(f"{stem}.csv")) for stem in COLUMNS}
        paths["runs"] += folder.glob("followups.csv")
        return cls.read(paths, study_notice(json.loads((folder / "study.json").read_text())))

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
    text = dict.fromkeys(keys, str)  # an empty table's columns have no type to match on
    return table.astype(text).merge(settings.astype(text), on=keys)


def study_notice(study: Mapping) -> str:
    """What a reader must know about a study before trusting its outputs; empty if nothing."""
    notices = []
    if study.get("preview"):
        notices.append("Preview: a reduced study, not the full experiment.")
    if missing := study.get("missing"):
        planned = study["planned_runs"] + study.get("planned_follow_ups", 0)
        notices.append(f"Incomplete: {len(missing):,} of {planned:,} runs missing.")
    return " ".join(notices)

"""What a result came from, in one digest, so that no summary takes another for the planned one.

Each job records what it really read. Code is left out: Snakemake reruns what an edit outdates.
"""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import h5py

REMEDY = "run Snakemake again with --forceall, which reuses the finished runs that are as planned"


def stamp(*parts: Any) -> str:
    """A short digest of values that JSON can hold."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:16]


def origin_of(asked: str, trained_on: str, scored_on: str, evaluation: Mapping[str, Any]) -> str:
    """A digest of a run's settings, the rows it was trained and scored on, and its scoring."""
    return stamp(asked, trained_on, scored_on, dict(evaluation))


@dataclass(frozen=True)
class Expected:
    """The runs that the study plans for one experiment, as a job is told of them."""

    points: Sequence[Sequence[str]]  # the id, the data set and the `asked` of each
    seeds: Sequence[int]
    evaluation: Mapping[str, Any]
    sources: Mapping[str, str]  # the stamp of each data set's keys and files

    def origins(self, datasets: Path) -> dict[str, str]:
        """The origin that each run must have, by its id and in the order of the summaries."""
        contents = {name: _content(datasets / f"{name}.h5", s) for name, s in self.sources.items()}
        found: dict[str, str] = {}
        for point, dataset, asked in self.points:
            origin = origin_of(asked, contents[dataset], contents[dataset], self.evaluation)
            found |= {f"{point}.s{seed}": origin for seed in sorted(self.seeds)}
        return found


def check(found: Iterable[tuple[str, object]], planned: Mapping[str, str]) -> None:
    """Raise ValueError unless each planned run has just one result, with the planned origin."""
    seen: Counter[str] = Counter()
    for run, origin in found:
        seen[run] += 1
        if run not in planned:
            raise ValueError(f"there is a result for {run}, which the study lacks; {REMEDY}")
        if origin != planned[run]:
            raise ValueError(f"the result of {run} is from other settings or data; {REMEDY}")
    for run in planned:
        if seen[run] != 1:
            raise ValueError(f"there are {seen[run]} results for {run}; {REMEDY}")


def _content(dataset: Path, source: str) -> str:
    with h5py.File(dataset) as file:
        if file.attrs.get("source") != source:
            raise ValueError(f"{dataset} is from other keys or files than the study's; {REMEDY}")
        return file.attrs["content"]

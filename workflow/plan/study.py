"""A study: its file found and checked, and its defaults filled in."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from workflow.datasets import fetch
from workflow.datasets.kinds import file
from workflow.errors import StudyError, located, unknown
from workflow.plan import measurements, numbered, study_file
from workflow.plan.catalogue import OUTPUTS
from workflow.plan.digests import file_digest
from workflow.plan.origin import stamp
from workflow.plan.runs import Experiment
from workflow.results.schema import MEASUREMENTS, STUDIES

PUBLISHED = "published"  # the folder, below data/ and figures/, that git keeps


@dataclass(frozen=True)
class DataSource:
    """How a data set is made: by a module of `kinds`, with that kind's keys."""

    kind: str
    options: Mapping[str, Any]

    @property
    def files(self) -> list[Path]:
        """The files on this machine that it reads."""
        return [Path(each["path"]) for each in self._read if not fetch.is_address(each["path"])]

    @cached_property
    def contents(self) -> dict[str, str]:
        """The SHA-256 of each of its files, since an edit can keep a file's size and time."""
        return {str(path): file_digest(path) for path in self.files}

    @property
    def stamp(self) -> str:
        """A digest of its keys and of the content of its files."""
        return stamp(self.kind, self.options, self.contents)

    @property
    def downloads(self) -> dict[str, str]:
        """The address of each file to fetch, by its SHA-256."""
        return {
            each["sha256"]: each["path"] for each in self._read if fetch.is_address(each["path"])
        }

    @property
    def has_validation_rows(self) -> bool:
        return "validation" in self.options.get("held_out", {})

    @property
    def _read(self) -> list[file.Split]:
        return file.files_of(self.options) if self.kind == "file" else []


@dataclass(frozen=True)
class Section:
    """A template in the study's pages/, and the page that it goes to."""

    template: str
    page: str
    block: bool = False  # replace only what stands between the page's markers for this template


@dataclass(frozen=True)
class Publication:
    """Where a study is published: its folders below data/ and figures/, and its pages."""

    data: str
    figures: str
    sections: Sequence[Section]


@dataclass(frozen=True)
class Study:
    name: str
    path: Path
    datasets: Mapping[str, DataSource]
    experiments: Mapping[str, Experiment]
    measurements: Mapping[str, Mapping[str, Any]]  # the options of each, by its table's name
    publication: Publication
    description: str = ""
    preview: bool = False
    outputs: Sequence[str] = ("curves", "swaps", "report")
    baseline: str | None = None
    best_mnist: str | None = None
    publish_runs: Sequence[str] = ()

    @property
    def follow_ups(self) -> list[str]:
        return [name for name, experiment in self.experiments.items() if experiment.follow_up]


def load(choice: str) -> Study:
    """Read the built-in study of this name, or the file at this path."""
    path, name = _locate(choice)
    with located(path):
        content = study_file.read(path)
        schema = study_file.schema()
        keys = schema["properties"] | dict.fromkeys(MEASUREMENTS, True)
        study_file.check(content, schema | {"properties": keys})
        measured = {table: content.pop(table) for table in MEASUREMENTS if table in content}
        for table, options in measured.items():
            module = measurements.module(table)
            keys = {table: study_file.closed(module.KEYS, module.REQUIRED)}
            study_file.check({table: options}, {"properties": keys})
        for output in content.get("outputs", ()):
            if output not in OUTPUTS:
                raise unknown("output", output, OUTPUTS)
        if own := [key for key, output in OUTPUTS.items() if output.folder == path.parent]:
            content.setdefault("outputs", own)
        content = numbered.expanded(content)
        return Study(
            name=name,
            path=path,
            datasets={
                key: _data_source(key, given, path.parent)
                for key, given in content.pop("datasets").items()
            },
            experiments={
                key: _experiment(given) for key, given in content.pop("experiments").items()
            },
            measurements=measured,
            publication=_publication(content.pop("publish", {}), name, path),
            **content,
        )


def published_together() -> list[Study]:
    """The built-in studies that draw into figures/published, from the top data folder down."""
    studies = [study for study in map(load, built_in()) if study.publication.figures == PUBLISHED]
    places = [f"data/{study.publication.data}" for study in studies]
    places += [f"figures/{PUBLISHED}/{name}" for study in studies for name in study.outputs]
    if shared := [place for place in places if places.count(place) > 1]:
        raise StudyError(f"two studies in {STUDIES} both publish {shared[0]}")
    return sorted(studies, key=lambda study: study.publication.data)


def built_in() -> dict[str, Path]:
    """The file of each of our studies, by its name. One with no code or pages needs no folder."""
    files = {path.stem: path for path in sorted(STUDIES.glob("*.yaml"))}
    return files | {path.parent.name: path for path in sorted(STUDIES.glob("*/study.yaml"))}


def _locate(choice: str) -> tuple[Path, str]:
    ours = built_in()
    path = ours.get(choice) or Path(choice).expanduser().resolve()
    if not path.is_file():
        if Path(choice).suffix or "/" in choice:
            raise StudyError(f"the study file '{choice}' does not exist")
        raise unknown("study", choice, [*ours, PUBLISHED])
    if name := next((name for name in ours if ours[name] == path), None):
        return path, name
    name = re.sub(r"[^\w.-]+", "-", path.stem).strip("-.") or "study"
    if name.lower() in (*ours, PUBLISHED, "mnist", "local"):
        raise StudyError(f"'{choice}' would overwrite data/{name}/; give the file another name")
    return path, name


def _data_source(name: str, given: dict[str, Any], folder: Path) -> DataSource:
    options = dict(given)
    kind = options.pop("kind")
    with located(f"datasets/{name}"):
        if kind not in (kinds := study_file.schema()["$defs"]["kinds"]):
            raise unknown("kind", kind, kinds)
        study_file.check(options, kinds[kind] | {"additionalProperties": False})
        if kind == "file":
            options = file.with_paths_from(folder, options)
            file.splits_of(options)  # names a fault in them before any job runs
    return DataSource(kind, options)


def _experiment(given: dict[str, Any]) -> Experiment:
    seeds = given["seeds"]
    if isinstance(seeds, dict):
        seeds = list(range(seeds["first"], seeds["first"] + seeds["count"]))
    details = {"curves": len(seeds), "swaps": len(seeds), "energies": 1}
    filled: dict[str, Any] = {
        "seeds": seeds,
        "evaluation": {"method": "auto", "reverse": False} | given.get("evaluation", {}),
        "detail_seeds": details | given.get("detail_seeds", {}),
    }
    if "job_per" in given:
        filled["seeds_per_job"] = given.get("seeds_per_job", 1)
    return Experiment(**given | filled)


def _publication(given: dict[str, Any], name: str, path: Path) -> Publication:
    own = f"{PUBLISHED}/{name}"
    # Otherwise an edited copy of a built-in study would publish over the original.
    if given and path not in built_in().values():
        raise StudyError(
            "only a study in workflow/studies may have the key 'publish'; "
            f"without it, this one is published in data/{own}"
        )
    sections = [Section(**section) for section in given.get("sections", ())]
    return Publication(given.get("data", own), given.get("figures", own), sections)

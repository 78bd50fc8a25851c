"""A run as a study plans it, and as a training job hands it on."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from string import digits
from typing import Any

INDEX = "runs.json"  # in the folder of a training job
# Begins the setting for each option of a user's sampler, which may be called `learning_rate` too.
OWN_OPTION = "options."


@dataclass(frozen=True)
class Experiment:
    """docs/study-file.md explains each field, as the key of the same name."""

    variants: Sequence[Mapping[str, Any]]
    seeds: Sequence[int]
    evaluation: Mapping[str, Any]
    detail_seeds: Mapping[str, int]
    settings: Mapping[str, Any] = field(default_factory=dict)
    snapshots: int = 10
    extra_snapshots: Sequence[int] = ()
    verify_at: int | None = None
    choose_by: str = "log_likelihood"
    tuned_on: Sequence[str] = ()
    follow_up: bool = False
    baseline: str | None = None
    job_per: str = "sampler"
    seeds_per_job: int | None = None  # the plan chooses
    datasets_per_job: int = 1
    threads: int | None = None
    all_curves: Sequence[str] = ()


@dataclass(frozen=True)
class GridPoint:
    """All that the runs of one setting share: they differ only in their seed."""

    name: str  # unique in its experiment, and safe in a path
    variant: str | None
    settings: Mapping[str, Any]
    axes: Sequence[str]  # the settings that a grid varies, and that are tuned
    family: str  # the sampler's short name, such as "pt"
    size_option: str | None
    size: int | None
    tempered: bool
    gibbs_steps: int
    snapshots: Sequence[int]
    verify_at: int | None
    tuned_as: str | None
    own_rule: str  # the name of the user's function that a built-in sampler calls, or ""
    own_code: str  # a digest of the user's code that it runs and of its `init`, or ""
    check: bool = False  # no setting, since it changes no bits
    unplaced_snapshots: int = 0  # how many to ask for where the preset chooses the updates

    @property
    def snapshots_asked(self) -> Sequence[int] | int:
        """The argument `snapshots` of `train`."""
        return self.unplaced_snapshots or self.snapshots

    @property
    def label(self) -> str:
        return f"{self.family}{self.size or ''}"


@dataclass(frozen=True)
class PlannedRun:
    experiment: str
    point: GridPoint
    seed: int
    job: str  # that trains it
    as_chosen: bool = True  # false for a tuned run that overrides what the grid chose
    asked: str = ""  # a digest of all that the study says about the training of its point

    @property
    def point_id(self) -> str:
        return f"{self.experiment}.{self.point.name}"

    @property
    def id(self) -> str:
        return f"{self.point_id}.s{self.seed}"

    @property
    def checkpoints(self) -> str:
        """The folder of its checkpoint. It is one seed's, so regrouping seeds retrains nothing."""
        return f"{self.job.rstrip(digits)}{self.seed}"

    @property
    def dataset(self) -> str:
        return self.point.settings["dataset"]

    @property
    def rivals(self) -> tuple[Any, ...]:
        """A key shared by the grid points that compete, of which tuning chooses one."""
        point = self.point
        sampler = (
            point.settings["sampler"],
            point.size,
            point.own_rule,
            point.settings.get("preset"),
        )
        return self.experiment, self.dataset, point.variant, *sampler

    def as_plain(self) -> dict[str, Any]:
        """As `asdict` gives it, but without the copying, which takes long for 100,000 runs."""
        return vars(self) | {"point": vars(self.point)}

    @classmethod
    def from_plain(cls, plain: dict[str, Any]) -> "PlannedRun":
        return replace(cls(**plain), point=GridPoint(**plain["point"]))


@dataclass(frozen=True)
class TrainedRun:
    plan: PlannedRun  # with the settings that tuning filled in
    file: Path
    call_seconds: float  # of processor time, with its checkpoints
    data: str = ""  # the `content` of its data set
    diverged: str | None = None  # the library's message. Such a run delivers no file
    findings: str | None = None  # of the check, if it was asked for; empty if it passed
    verify_digest: str | None = None  # of the model at the point's `verify_at`


def write_index(folder: Path, runs: Iterable[TrainedRun]) -> None:
    entries = [{key: value for key, value in asdict(run).items() if key != "file"} for run in runs]
    (folder / INDEX).write_text(json.dumps(entries))


def trained_runs(folders: Iterable[Path]) -> Iterator[TrainedRun]:
    """The runs in the folders of some training jobs."""
    for folder in folders:
        for entry in json.loads((folder / INDEX).read_text()):
            plan = PlannedRun.from_plain(entry.pop("plan"))
            yield TrainedRun(plan, folder / f"{plan.id}.h5", **entry)

"""Expand a study into runs, and share the runs out among jobs."""

import itertools
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

from workflow.pipeline.study import Study, StudyError, check, unknown

MAX_RUNS = 100_000
DEFAULT_SIZE = 10
SIZE_KEY = {"cd": "steps", "pcd": "steps", "pt": "chains", "ptee": "chains"}
SHORT_AXIS = {"dataset": "", "learning_rate": "lr", "rings": "r"}
REQUIRED = ("dataset", "sampler", "hidden", "updates", "batch_size")

# A run is plain data, so that it can be a job's parameter: run (its id), experiment, variant,
# size, seed, settings, axes (the settings that a grid varies), snapshots, verify_at and tuned_as.
Run = dict[str, Any]


class Plan:
    """Every run of a study, and the jobs that train and evaluate them.

    A job is named EXPERIMENT/BATCH, which is also its path below runs/ or evaluations/.
    """

    def __init__(self, study: Study) -> None:
        self.study = study
        self.runs: dict[str, Run] = {}
        self.training: dict[str, list[Run]] = defaultdict(list)
        self.evaluation: dict[str, list[Run]] = defaultdict(list)
        self.trained_by: dict[str, str] = {}
        self.grid_points: dict[str, list[str]] = {}
        for name, experiment in study["experiments"].items():
            try:
                self._add(name, experiment)
            except StudyError as error:
                raise StudyError(f"{study['path']}: experiments/{name}: {error}") from None
        named = [study["landscape"]["run"]] if "landscape" in study else []
        named += [study["best_mnist"]] if "best_mnist" in study else []
        for job in study.get("coverage", {"jobs": []})["jobs"]:
            if job not in self.training:
                raise unknown("job in coverage", job, self.training)
        if "both_ways" in study and study["both_ways"]["dataset"] not in study["datasets"]:
            raise unknown("dataset in both_ways", study["both_ways"]["dataset"], study["datasets"])
        for run in named + study["publish_runs"]:
            if run not in self.runs:
                raise unknown("run", run, self.runs)
        timing = study.get("timing", {"cases": []})
        self.timed = timing["cases"] + ([timing["growth"]["case"]] if "growth" in timing else [])
        for case in self.timed:
            if case.get("dataset") not in study["datasets"]:
                raise unknown("dataset in timing", case.get("dataset"), study["datasets"])

    def evaluations(self, experiment: str) -> list[str]:
        return [job for job in self.evaluation if job.startswith(f"{experiment}/")]

    def trainings(self, evaluation: str) -> list[str]:
        """The training jobs whose runs an evaluation job scores."""
        return sorted({self.trained_by[run["run"]] for run in self.evaluation[evaluation]})

    def run_file(self, run: str) -> str:
        return f"runs/{self.trained_by[run]}/{run}.h5"

    def follow_ups(self) -> list[str]:
        return [name for name, each in self.study["experiments"].items() if each["follow_up"]]

    def about(self) -> dict[str, Any]:
        """The opening of study.json."""
        later = sum(run["experiment"] in self.follow_ups() for run in self.runs.values())
        return {
            "name": self.study["name"],
            "preview": self.study["preview"],
            "planned_runs": len(self.runs) - later,
            "planned_follow_ups": later,
        }

    def _add(self, name: str, experiment: dict[str, Any]) -> None:
        earlier = {run["experiment"] for run in self.runs.values()}
        for source in experiment["tuned_on"]:
            if source not in earlier:
                raise unknown("earlier experiment in tuned_on", source, sorted(earlier))
        points = self._points(experiment)
        self.grid_points[name] = [f"{name}.{slug}" for slug, _ in points]
        for index, seed in enumerate(experiment["seeds"]):
            first_seed = experiment["seeds"][index - index % experiment["seeds_per_job"]]
            for slug, point in points:
                run = {"run": f"{name}.{slug}.s{seed}", "experiment": name, "seed": seed} | point
                part = {"run": f"{slug}.", "sampler": f"{point['settings']['sampler']}."}
                job = f"{name}/{part.get(experiment['job_per'], '')}s{first_seed}"
                self.runs[run["run"]] = run
                self.trained_by[run["run"]] = job
                self.training[job].append(run)
                # Exact scores take moments, so one process does those of all the samplers.
                exact = experiment["evaluation"]["method"] == "exact"
                self.evaluation[f"{name}/s{first_seed}" if exact else job].append(run)

    def _points(self, experiment: dict[str, Any]) -> list[tuple[str, Run]]:
        """Every grid point of every variant, each with a name that is safe in a path."""
        shared = experiment["settings"]
        grids = [_grid(shared, variant) for variant in experiment["variants"]]
        count = sum(math.prod(map(len, grid.values())) for grid in grids) * len(experiment["seeds"])
        if len(self.runs) + count > MAX_RUNS:
            raise StudyError(f"{count:,} runs take the study past its limit of {MAX_RUNS:,}")
        points = []
        for variant, grid in zip(experiment["variants"], grids, strict=True):
            for values in _product(grid):
                settings = shared | variant | values
                check(settings, "settings")
                label, tuned_as = settings.pop("name", None), settings.pop("tuned_as", None)
                settings.pop("grid", None)
                self._check_complete(settings, tuned=bool(experiment["tuned_on"]))
                point = _point(label, settings, values, experiment) | {"tuned_as": tuned_as}
                own_data = {"dataset": variant["dataset"]} if "dataset" in variant else {}
                points.append((_slug(label, point, own_data | values), point))
        slug, uses = Counter(slug.lower() for slug, _ in points).most_common(1)[0]
        if uses > 1:
            raise StudyError(f"two variants are both '{slug}'; give each its own name")
        return points

    def _check_complete(self, settings: dict[str, Any], tuned: bool) -> None:
        for key in REQUIRED if tuned else (*REQUIRED, "learning_rate"):
            if key not in settings:
                raise StudyError(f"'{key}' is missing; give it in settings or in each variant")
        if settings["dataset"] not in self.study["datasets"]:
            raise unknown("dataset", settings["dataset"], self.study["datasets"])


def _grid(shared: dict[str, Any], variant: dict[str, Any]) -> dict[str, list[Any]]:
    inherited = {k: v for k, v in shared.get("grid", {}).items() if k not in variant}
    return inherited | variant.get("grid", {})


def _product(grid: dict[str, list[Any]]) -> Iterator[dict[str, Any]]:
    for values in itertools.product(*grid.values()):
        yield dict(zip(grid, values, strict=True))


def _point(
    label: str | None, settings: dict[str, Any], varied: dict[str, Any], experiment: dict[str, Any]
) -> Run:
    sampler, updates = settings["sampler"], settings["updates"]
    size_key = SIZE_KEY.get(sampler)
    size = settings.get(size_key, DEFAULT_SIZE) if size_key else None
    if size_key == "chains" and isinstance(settings.get("ladder"), list):
        size = settings.setdefault("chains", len(settings["ladder"]))
    count, verify_at = experiment["snapshots"], experiment["verify_at"]
    even = {math.ceil(updates * step / count) for step in range(1, count + 1)}
    extra = {update for update in experiment["extra_snapshots"] if update <= updates}
    return {
        "variant": label,
        "size": size,
        "settings": settings,
        "axes": [key for key in varied if key not in ("name", "dataset", "sampler", size_key)],
        "snapshots": sorted(even | extra),
        "verify_at": min(verify_at, updates) if verify_at else None,
    }


def _slug(label: str | None, point: Run, own: dict[str, Any]) -> str:
    parts = [label or "", f"{point['settings']['sampler']}{point['size'] or ''}"]
    for key in sorted(own):
        if key == "dataset" or key in point["axes"]:
            parts.append(f"{SHORT_AXIS.get(key, key)}{own[key]}")
    return re.sub(r"[^a-z0-9_.]+", "-", "-".join(parts).lower()).strip("-.")

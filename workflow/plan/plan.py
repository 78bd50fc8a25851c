"""Expand a study into runs, and share the runs out among jobs."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from string import digits
from typing import Any

from workflow.errors import StudyError, located, unknown
from workflow.plan import cost, grid, measurements, samplers
from workflow.plan.baseline import baseline_runs
from workflow.plan.digests import AUTO, CORE, code_digest, file_digest
from workflow.plan.origin import Expected, stamp
from workflow.plan.runs import Experiment, GridPoint, PlannedRun
from workflow.plan.study import Study

MAX_RUNS = 100_000
JOB_SECONDS = 120  # short runs share a job up to about this long
SINGLE_SEEDS = 5  # but the first few seeds do not, so that a small study fills the cores


@dataclass(frozen=True)
class Job:
    """Runs that share a process. Its name is its path below runs/ or evaluations/."""

    name: str
    experiment: str
    runs: list[PlannedRun] = field(default_factory=list)

    @property
    def datasets(self) -> list[str]:
        return sorted({run.dataset for run in self.runs})

    @property
    def training_jobs(self) -> list[str]:
        return sorted({run.job for run in self.runs})


class Jobs(dict[str, Job]):
    """Jobs by their names. One that a user mistypes in a target gets a clear error."""

    def __missing__(self, name: str) -> Job:
        raise unknown("job", name, self)


@dataclass(frozen=True)
class MeasuringJob:
    needs: measurements.Needs
    training_jobs: Sequence[str]
    own_code: str

    @property
    def parts(self) -> Sequence[str]:
        return self.training_jobs if self.needs.split else ["all"]

    def jobs_of(self, part: str) -> Sequence[str]:
        return [part] if self.needs.split else self.training_jobs


class Plan:
    """Every run of a study, and the jobs that train, evaluate and measure them."""

    def __init__(self, study: Study) -> None:
        self.study = study
        self.points: dict[str, list[GridPoint]] = {}
        self.asked: dict[str, dict[str, str]] = {}  # by experiment and point: see PlannedRun
        self.runs: dict[str, PlannedRun] = {}
        self.training = Jobs()
        self.evaluation = Jobs()
        self.measuring: dict[str, MeasuringJob] = {}
        with located(study.path):
            for name, experiment in study.experiments.items():
                with located(f"experiments/{name}"):
                    self._add_points(name, experiment)
                self._add_runs(name, experiment)
            for table, options in study.measurements.items():
                with located(table):
                    self.measuring[table] = self._measuring_job(table, options)
            _check("run", filter(None, [study.best_mnist, *study.publish_runs]), self.runs)
            self.baseline_runs = baseline_runs(study, self.runs)

    def about(self) -> dict[str, Any]:
        """The fields of study.json that are known before any run."""
        follow_ups = self.study.follow_ups
        later = sum(run.experiment in follow_ups for run in self.runs.values())
        scores = {name: each.choose_by for name, each in self.study.experiments.items()}
        asked = {
            "baseline_runs": self.baseline_runs,
            "choose_by": {name: by for name, by in scores.items() if by != Experiment.choose_by},
        }
        return {
            "name": self.study.name,
            "preview": self.study.preview,
            "planned_runs": len(self.runs) - later,
            "planned_follow_ups": later,
        } | {key: value for key, value in asked.items() if value}

    def expected(self, name: str) -> Expected:
        """What the results of an experiment must have come from. It reads the user's data files."""
        experiment, asked = self.study.experiments[name], self.asked[name]
        points = [
            (f"{name}.{point.name}", point.settings["dataset"], asked[point.name])
            for point in self.points[name]
        ]
        datasets = dict.fromkeys(dataset for _, dataset, _ in points)
        sources = {dataset: self.study.datasets[dataset].stamp for dataset in datasets}
        return Expected(points, experiment.seeds, experiment.evaluation, sources)

    def points_of(self, job: str) -> list[GridPoint]:
        """The grid points of a training job, and those whose tuned settings it may take."""
        points = {run.point.name: run.point for run in self.training[job].runs}.values()
        tuned_on = self.study.experiments[self.training[job].experiment].tuned_on
        return [*points, *(point for name in tuned_on for point in self.points[name])]

    def library_code(self, job: str) -> dict[str, str]:
        """The digests of the library's parts that can change the models of a training job."""
        uses_auto = any(map(samplers.may_use_auto, self.points_of(job)))
        return {"core": code_digest(*CORE), "auto": code_digest(*AUTO) if uses_auto else ""}

    def own_files(self, job: str) -> dict[str, str]:
        """The digest of each file of the user's that a training job may run or start from."""
        folder, points = self.study.path.parent, self.points_of(job)
        own = [grid.own_files(point.settings, folder) for point in points if point.own_code]
        return {path: digest for files in own for path, digest in files.items()}

    def measured_datasets(self, table: str, jobs: Iterable[str]) -> list[str]:
        of_runs = (name for job in jobs for name in self.training[job].datasets)
        return sorted({*self.measuring[table].needs.datasets, *of_runs})

    def origin_of_measurement(self, table: str) -> str:
        """A digest of the options, runs, data sets and files that a measurement is made from."""
        job = self.measuring[table]
        names = dict.fromkeys(self.training[name].experiment for name in job.training_jobs)
        runs = [(self.asked[name], self.study.experiments[name].seeds) for name in names]
        sources = [
            self.study.datasets[name].stamp
            for name in self.measured_datasets(table, job.training_jobs)
        ]
        # A file that the study makes itself follows from the rest.
        own = f"data/{self.study.name}"
        given = [file for file in map(Path, job.needs.files) if not file.is_relative_to(own)]
        files = [file_digest(file) for file in given if file.is_file()]
        return stamp(self.study.measurements[table], runs, sources, files)

    def _add_points(self, name: str, experiment: Experiment) -> None:
        _check("earlier experiment in tuned_on", experiment.tuned_on, self.points)
        count = grid.count_points(experiment) * len(experiment.seeds)
        if len(self.runs) + count > MAX_RUNS:
            raise StudyError(f"{count:,} runs take the study past its limit of {MAX_RUNS:,}")
        tuned = [point for source in experiment.tuned_on for point in self.points[source]]
        points = self.points[name] = grid.grid_points(experiment, tuned, self.study.path.parent)
        _check("dataset", (point.settings["dataset"] for point in points), self.study.datasets)
        for point in points:
            dataset = point.settings["dataset"]
            chooses_by_validation = experiment.choose_by == "validation_log_likelihood"
            needed = chooses_by_validation or point.settings.get("validation")
            if needed and not self.study.datasets[dataset].has_validation_rows:
                raise StudyError(
                    f"'{dataset}' has no validation rows; give it held_out: {{validation: ...}}"
                )
        # Experiments often share their keys, so one may name a built-in sampler that it lacks.
        others = [
            label
            for label in experiment.all_curves
            if label.rstrip(digits) not in samplers.BUILT_IN
        ]
        _check("sampler in all_curves", others, {point.label: point for point in points})

    def _asked(self, experiment: Experiment, points: Sequence[GridPoint]) -> dict[str, str]:
        """For each grid point, a digest of all that the study says about its training."""
        sources = {name: self.study.experiments[name] for name in experiment.tuned_on}
        tuning = stamp(
            [(self.asked[k], v.seeds, v.choose_by, v.evaluation) for k, v in sources.items()]
        )
        return {
            point.name: stamp(
                [point.settings, point.variant, point.tuned_as, tuning],
                [point.snapshots, point.unplaced_snapshots, point.verify_at],
                sorted(grid.own_files(point.settings, self.study.path.parent).values()),
            )
            for point in points
        }

    def _add_runs(self, name: str, experiment: Experiment) -> None:
        asked = self.asked[name] = self._asked(experiment, self.points[name])
        prefixes = self._job_prefixes(name, experiment)
        # Exact scores take moments, so one process does those of all the samplers.
        exact = experiment.evaluation["method"] == "exact" and experiment.job_per != "dataset"
        for seeds in self._batches(name, experiment, prefixes):
            for seed in seeds:
                for point in self.points[name]:
                    training = f"{name}/{prefixes[point.name]}s{seeds[0]}"
                    scoring = f"{name}/s{seeds[0]}" if exact else training
                    run = PlannedRun(name, point, seed, training, asked=asked[point.name])
                    self.runs[run.id] = run
                    self.training.setdefault(training, Job(training, name)).runs.append(run)
                    self.evaluation.setdefault(scoring, Job(scoring, name)).runs.append(run)

    def _job_prefixes(self, name: str, experiment: Experiment) -> dict[str, str]:
        """What the names of each point's jobs begin with. Points with the same share their jobs."""
        datasets = list(dict.fromkeys(point.settings["dataset"] for point in self.points[name]))
        first_of = {
            dataset: datasets[at - at % experiment.datasets_per_job]
            for at, dataset in enumerate(datasets)
        }
        return {
            point.name: {
                "run": f"{point.name}.",
                "sampler": "-".join(filter(None, [point.family, point.own_rule])) + ".",
                "seed": "",
                "dataset": f"{first_of[point.settings['dataset']]}.",
            }[experiment.job_per]
            for point in self.points[name]
        }

    def _batches(
        self, name: str, experiment: Experiment, prefixes: Mapping[str, str]
    ) -> Iterator[Sequence[int]]:
        """The seeds that share jobs. Adding seeds at the end changes only the last batch."""
        seeds, size, most = experiment.seeds, experiment.seeds_per_job, 1
        if not size and len(seeds) > SINGLE_SEEDS:
            seconds: dict[str, float] = defaultdict(float)
            for point in self.points[name]:
                own = cost.of_runs(self.study, [PlannedRun(name, point, seeds[0], "")])
                seconds[prefixes[point.name]] += own.training_seconds + own.evaluation_seconds
            most = max(1, int(JOB_SECONDS / max(seconds.values())))
        at = 0
        while at < len(seeds):
            count = size or (1 if at < SINGLE_SEEDS else min(at, most))
            yield seeds[at : at + count]
            at += count

    def _measuring_job(self, table: str, options: Mapping[str, Any]) -> MeasuringJob:
        needs = measurements.module(table).needs(options)
        _check("run", needs.runs, self.runs)
        _check("job", needs.jobs, self.training)
        _check("experiment", needs.experiments, self.study.experiments)
        _check("dataset", needs.datasets, self.study.datasets)
        folder, own_code = self.study.path.parent, ""
        for given in needs.settings:
            (settings,) = grid.flattened([given], folder)
            samplers.make_sampler(settings, folder)
            own_code += grid.own_code(settings, folder)
        jobs = [*needs.jobs, *(self.runs[run].job for run in needs.runs)]
        jobs += [job.name for job in self.training.values() if job.experiment in needs.experiments]
        return MeasuringJob(needs, list(dict.fromkeys(jobs)), own_code)


def _check(what: str, names: Iterable[str], known: Mapping[str, object]) -> None:
    for name in names:
        if name not in known:
            raise unknown(what, name, known)

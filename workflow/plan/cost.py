"""Rough processor time and memory of jobs, for the opening message and for a scheduler."""

import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from workflow.datasets import kinds
from workflow.plan.runs import GridPoint, PlannedRun
from workflow.plan.samplers import BUILT_IN
from workflow.plan.study import DataSource, Study

# A Gibbs step of one chain on a desktop core of about 2020: a fixed part, and one for each weight.
STEP_SECONDS = 4e-8
WEIGHT_SECONDS = 1.6e-11
VISIBLE_SECONDS = 3e-9  # with few hidden units, drawing the visible ones costs more
# What calling a sampler in plain NumPy adds to an update: a fixed part, and a part for each weight.
PYTHON_UPDATE_SECONDS, PYTHON_WEIGHT_SECONDS = 1e-4, 2e-9
# Its Gibbs step of a whole batch: a fixed part, and a multiple of the compiled step.
PYTHON_STEP_SECONDS, PYTHON_SLOWDOWN = 3e-5, 5
AIS_STEP = 1.2  # of a Gibbs step in training, where more rows share the set-up
CHECK_SECONDS = 0.5
RUN_SECONDS = 0.05  # to write, read and score even the smallest run
SUMMARY_SECONDS = 0.005  # for each run
WEIGHTS_A_THREAD = 5_000_000  # weights times chains in an update, for each thread that pays
MOST_THREADS = 16
PROCESS_MB = 500
# On a cluster two Snakemakes, each with the whole plan, start a job and share its memory.
SNAKEMAKES, SNAKEMAKE_MB, PLANNED_RUN_KB = 2, 250, 1
# Only a finished run knows what its preset chose, so these are flat guesses.
PRESET_SECONDS = 60
PRESET_SIZES = {"hidden": 256, "batch_size": 64, "updates": 0}
PRESET_CHAINS = 16
SUMMARY_RUN_KB, SUMMARY_ROW_KB = 20, 0.4


def seconds(study: Study, runs: Sequence[PlannedRun]) -> float:
    return training_seconds(study, runs) + evaluation_seconds(study, runs)


def guessed_step_seconds(study: Study, run: PlannedRun) -> float:
    """A guess at the time of a user's `step`. Unlike a timing, it can decide a job's name."""
    compiled = _settings(run)["batch_size"] * _step_seconds(study, run)
    return run.point.gibbs_steps * (PYTHON_STEP_SECONDS + PYTHON_SLOWDOWN * compiled)


def training_seconds(
    study: Study,
    runs: Sequence[PlannedRun],
    own_step_seconds: Callable[[Study, PlannedRun], float] = guessed_step_seconds,
) -> float:
    """`own_step_seconds` gives the time of one step of a sampler in plain NumPy."""
    total = 0.0
    for run, seeds in _by_point(runs):
        settings = _settings(run)
        update = settings["batch_size"] * run.point.gibbs_steps * _step_seconds(study, run)
        if settings["sampler"] not in BUILT_IN:
            update += PYTHON_UPDATE_SECONDS + PYTHON_WEIGHT_SECONDS * _weights(study, run)
            update += own_step_seconds(study, run)
        fixed = RUN_SECONDS + CHECK_SECONDS * run.point.check
        guess = PRESET_SECONDS * settings.get("effort", 1)
        total += seeds * ((settings["updates"] * update or guess) + fixed)
    return total


def evaluation_seconds(study: Study, runs: Sequence[PlannedRun]) -> float:
    total = 0.0
    for run, seeds in _by_point(runs):
        evaluation = study.experiments[run.experiment].evaluation
        annealed = AIS_STEP * evaluation.get("runs", 100) * evaluation.get("steps", 14_500)
        enumerated = 2 ** min(_visible(study, run), _settings(run)["hidden"], 40)
        states = {"ais": annealed, "exact": enumerated, "auto": min(annealed, enumerated)}
        estimates = _snapshots(run) + evaluation["reverse"]
        total += seeds * estimates * states[evaluation["method"]] * _step_seconds(study, run)
    return total


def are_long(study: Study, runs: Sequence[PlannedRun]) -> bool:
    """Whether these runs are long enough for a progress bar each."""
    return training_seconds(study, runs) > 30 * len(runs)


def useful_threads(study: Study, runs: Sequence[PlannedRun]) -> int:
    """About as many as the library would take for the largest of these runs."""

    def work(run: PlannedRun) -> int:
        chains = (run.point.size or PRESET_CHAINS) if run.point.tempered else 1
        return _settings(run)["batch_size"] * chains * _weights(study, run)

    return min(MOST_THREADS, max(work(run) for run, _ in _by_point(runs)) // WEIGHTS_A_THREAD)


def minutes_allowed(seconds: float) -> int:
    """A time limit with room for a slow node and for compiling the kernels."""
    return 5 + math.ceil(4 * seconds / 60)


def requested_mb(own_mb: int, planned_runs: int, attempt: int) -> int:
    """What to ask a scheduler for. A job that ran out of memory gets more when it is retried."""
    snakemake = SNAKEMAKE_MB + PLANNED_RUN_KB * planned_runs // 1024
    return attempt * (own_mb + SNAKEMAKES * snakemake)


def summary_mb(study: Study, points: Mapping[str, Sequence[GridPoint]]) -> int:
    """Memory for a process that holds every row of the tables of some experiments' points."""
    total = 0.0
    for name, own in points.items():
        for point in own:
            chains = (point.size or PRESET_CHAINS) if point.tempered else 0
            rows = (len(point.snapshots) + point.unplaced_snapshots) * (1 + chains) + chains**2 / 2
            total += len(study.experiments[name].seeds) * (SUMMARY_RUN_KB + SUMMARY_ROW_KB * rows)
    return PROCESS_MB + int(total / 1024)


def dataset_mb(source: DataSource) -> int:
    """Memory for a process that holds this data set."""
    kind = kinds.module(source.kind)
    return PROCESS_MB + (kind.megabytes(source.options) if hasattr(kind, "megabytes") else 0)


def memory_mb(study: Study, runs: Sequence[PlannedRun]) -> int:
    data = max(dataset_mb(study.datasets[name]) for name in {run.dataset for run in runs})
    weights = max(_weights(study, run) * _snapshots(run) for run, _ in _by_point(runs))
    return data + 12 * weights // 2**20


def sizes(study: Study, run: PlannedRun) -> tuple[int, int, int]:
    """The numbers of visible units, of hidden units and of rows in a batch."""
    return _visible(study, run), _settings(run)["hidden"], _settings(run)["batch_size"]


def _by_point(runs: Sequence[PlannedRun]) -> list[tuple[PlannedRun, int]]:
    """One run of each grid point, and how many it stands for."""
    counts = Counter(run.point_id for run in runs)
    return [(run, counts[point]) for point, run in {run.point_id: run for run in runs}.items()]


def _visible(study: Study, run: PlannedRun) -> int:
    source = study.datasets[run.dataset]
    return kinds.module(source.kind).visible(source.options)


def _settings(run: PlannedRun) -> dict[str, Any]:
    return PRESET_SIZES | dict(run.point.settings)


def _snapshots(run: PlannedRun) -> int:
    return len(run.point.snapshots) + run.point.unplaced_snapshots


def _weights(study: Study, run: PlannedRun) -> int:
    return _visible(study, run) * _settings(run)["hidden"]


def _step_seconds(study: Study, run: PlannedRun) -> float:
    return STEP_SECONDS + max(
        WEIGHT_SECONDS * _weights(study, run), VISIBLE_SECONDS * _visible(study, run)
    )

"""The rough processor time and memory of some runs, by formulas that are the same everywhere."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from workflow.datasets import kinds
from workflow.plan.runs import PlannedRun
from workflow.plan.samplers import BUILT_IN
from workflow.plan.study import Study

# A Gibbs step of one chain on a desktop core of about 2020: a fixed part, and one for each weight.
STEP_SECONDS, WEIGHT_SECONDS = 4e-8, 1.6e-11
VISIBLE_SECONDS = 3e-9  # with few hidden units, drawing the visible ones costs more
# What a sampler in plain NumPy adds to a batch's step: a fixed part, and a multiple of the above.
PYTHON_SECONDS, PYTHON_SLOWDOWN = 1e-4, 10
AIS_STEP = 1.2  # of a Gibbs step in training, where more rows share the set-up
CHECK_SECONDS = 0.5
RUN_SECONDS = 0.05  # to write, read and score even the smallest run
WEIGHTS_A_THREAD = 5_000_000  # weights times chains in an update, for each thread that pays
SUMMARY_RUN_KB, SUMMARY_ROW_KB = 20, 0.4
# Only a finished run knows what `auto` chose. These are guesses at its sizes and Gibbs steps.
PRESET_SIZES = {"hidden": 256, "batch_size": 64}
PRESET_CHAINS, PRESET_STEPS, MOST_PRESET_SECONDS = 16, 20_000_000, 60


class Cost(NamedTuple):
    training_seconds: float
    evaluation_seconds: float
    summary_mb: float  # of their rows in the summary tables
    model_mb: float  # of the snapshots of the largest run
    threads: int  # about as many as the library would take for the largest run


def of_runs(study: Study, runs: Sequence[PlannedRun]) -> Cost:
    """The cost of runs that share a process, one after another."""
    costs = [_of_point(study, alike[0], len(alike)) for alike in by_point(runs)]
    training, evaluation, summary, model, threads = zip(*costs, strict=True)
    return Cost(sum(training), sum(evaluation), sum(summary), max(model), max(threads))


def by_point(runs: Sequence[PlannedRun]) -> list[list[PlannedRun]]:
    """The runs of each grid point, which all cost the same."""
    points = defaultdict(list)
    for run in runs:
        points[run.point_id].append(run)
    return list(points.values())


def sizes(study: Study, run: PlannedRun) -> tuple[int, int, int]:
    """The numbers of visible units, of hidden units and of rows in a batch."""
    source, settings = study.datasets[run.dataset], PRESET_SIZES | dict(run.point.settings)
    visible = kinds.module(source.kind).visible(source.options)
    return visible, settings["hidden"], settings["batch_size"]


def _of_point(study: Study, run: PlannedRun, seeds: int) -> Cost:
    point, evaluation = run.point, study.experiments[run.experiment].evaluation
    visible, hidden, batch_size = sizes(study, run)
    weights, snapshots = visible * hidden, len(point.snapshots) + point.unplaced_snapshots
    chains = (point.size or PRESET_CHAINS) if point.tempered else 0
    step = STEP_SECONDS + max(WEIGHT_SECONDS * weights, VISIBLE_SECONDS * visible)

    batch_step = batch_size * step
    if point.settings["sampler"] not in BUILT_IN:
        batch_step = PYTHON_SECONDS + PYTHON_SLOWDOWN * batch_step
    if updates := point.settings.get("updates"):
        training = updates * point.gibbs_steps * batch_step
    else:
        training = point.settings.get("effort", 1) * min(MOST_PRESET_SECONDS, PRESET_STEPS * step)

    annealed = AIS_STEP * evaluation.get("runs", 100) * evaluation.get("steps", 14_500)
    enumerated = 2 ** min(visible, hidden, 40)
    states = {"ais": annealed, "exact": enumerated, "auto": min(annealed, enumerated)}
    scoring = (snapshots + evaluation["reverse"]) * states[evaluation["method"]] * step

    summary_rows = snapshots * (1 + chains) + chains**2 / 2
    return Cost(
        training_seconds=seeds * (training + RUN_SECONDS + CHECK_SECONDS * point.check),
        evaluation_seconds=seeds * scoring,
        summary_mb=seeds * (SUMMARY_RUN_KB + SUMMARY_ROW_KB * summary_rows) / 1024,
        model_mb=12 * weights * snapshots / 2**20,
        threads=batch_size * max(chains, 1) * weights // WEIGHTS_A_THREAD,
    )

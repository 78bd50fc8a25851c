"""The time, memory and threads of a job of any rule, for the opening message and a scheduler."""

import json
import math
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tempered_rbm import RBM
from workflow.datasets import kinds
from workflow.plan import cost
from workflow.plan.plan import Jobs, Plan
from workflow.plan.runs import OWN_OPTION, PlannedRun
from workflow.plan.samplers import BUILT_IN, make_sampler
from workflow.plan.study import DataSource, Study

DRAWING_SECONDS = 2.0
MEASURING_SECONDS = 2.0  # for each run that a measurement reads
TRIAL_SECONDS = 0.02  # of a user's sampler's steps, for each size
LONG_SECONDS = 30  # a shorter job gets one thread, and a shorter run no progress bar
MOST_THREADS = 16
SUMMARISED_A_MINUTE = 3000  # runs, on a slow node
PROCESS_MB = 500
# On a cluster two Snakemakes, each with the whole plan, start a job and share its memory.
SNAKEMAKES, SNAKEMAKE_MB, PLANNED_RUN_KB = 2, 250, 1


class Estimate(NamedTuple):
    seconds: float = 0
    data_mb: float = PROCESS_MB
    spare_minutes: float = 5  # for compiling the kernels, and for what `seconds` leaves out

    @property
    def minutes_allowed(self) -> int:
        """A time limit with room for a slow node."""
        return math.ceil(self.spare_minutes + 4 * self.seconds / 60)


def estimate(plan: Plan | None, rule: str, wildcards: Mapping[str, str]) -> Estimate:
    """There is no plan when a call only draws from published summaries."""
    if plan is None:
        return Estimate(DRAWING_SECONDS, 2 * PROCESS_MB, 10)
    study = plan.study
    if rule == "dataset":
        source = study.datasets[wildcards["dataset"]]
        return Estimate(0, PROCESS_MB + _dataset_mb(source), 60 if source.kind == "file" else 10)
    if rule == "measure":
        measuring = plan.measuring[wildcards["table"]]
        jobs = measuring.jobs_of(wildcards["part"])
        runs = [run for name in jobs for run in plan.training[name].runs]
        count = sum(run.id in measuring.needs.runs for run in runs) or len(runs)
        return Estimate(measuring.needs.seconds or MEASURING_SECONDS * count, spare_minutes=30)
    if rule in ("train", "evaluate"):
        job = (plan.training if rule == "train" else plan.evaluation)[wildcards["job"]]
        own = cost.of_runs(study, job.runs)
        seconds = training_seconds(study, job.runs) if rule == "train" else own.evaluation_seconds
        rows_mb = max(_dataset_mb(study.datasets[name]) for name in job.datasets)
        return Estimate(seconds, rows_mb + own.model_mb)
    # Any other job reads the summaries of one experiment, or of them all.
    runs = [r for r in plan.runs.values() if wildcards.get("experiment") in (None, r.experiment)]
    seconds = DRAWING_SECONDS if rule in ("figure", "table") else 0
    spare_minutes = 10 + len(runs) / SUMMARISED_A_MINUTE
    return Estimate(seconds, PROCESS_MB + cost.of_runs(study, runs).summary_mb, spare_minutes)


def requested_mb(data_mb: float, planned_runs: int) -> int:
    """What to ask a scheduler for."""
    snakemake = SNAKEMAKE_MB + PLANNED_RUN_KB * planned_runs / 1024
    return math.ceil(PROCESS_MB + data_mb + SNAKEMAKES * snakemake)


def shared_threads(plan: Plan, cores: int, data: Path) -> dict[str, int]:
    """The threads of the unfinished long jobs, which share the cores, by their output in `data`."""

    def long_jobs(jobs: Jobs, seconds: str, output: str) -> dict[str, int]:
        costs = {output.format(name): cost.of_runs(plan.study, jobs[name].runs) for name in jobs}
        return {
            path: min(own.threads, MOST_THREADS)
            for path, own in costs.items()
            if own.threads > 1 and getattr(own, seconds) > LONG_SECONDS
            if not (data / path).exists()
        }

    training = long_jobs(plan.training, "training_seconds", "runs/{}")
    scoring = long_jobs(plan.evaluation, "evaluation_seconds", "evaluations/{}.h5")
    # A run is scored only after its training, so the two seldom need cores at once.
    share = max(1, cores // max(len(training), len(scoring), 1))
    return {path: min(share, useful) for path, useful in (training | scoring).items()}


def training_seconds(study: Study, runs: Sequence[PlannedRun]) -> float:
    """No formula knows a user's sampler, so a few of its steps are timed, in case it is slower."""
    total = 0.0
    for alike in cost.by_point(runs):
        settings, timed = alike[0].point.settings, 0.0
        if settings["sampler"] not in BUILT_IN:
            own = {k: v for k, v in settings.items() if k == "sampler" or k.startswith(OWN_OPTION)}
            with suppress(Exception):  # the training job reports a fault, with the run's name
                timed = _timed_step(
                    json.dumps(own), study.path.parent, *cost.sizes(study, alike[0])
                )
        guessed = cost.of_runs(study, alike).training_seconds
        total += max(guessed, timed * settings.get("updates", 0) * len(alike))
    return total


@cache
def _timed_step(settings: str, folder: Path, visible: int, hidden: int, batch_size: int) -> float:
    sampler, rng = make_sampler(json.loads(settings), folder), np.random.default_rng(0)
    model = RBM(rng.normal(0, 0.01, (visible, hidden)), np.zeros(visible), np.zeros(hidden))
    batch = rng.integers(2, size=(batch_size, visible)).astype(np.float64)
    # The first step is not timed, since it may import or compile.
    state = sampler.step(model, sampler.start(model, batch_size, rng), batch, rng)[0]
    started, steps = time.thread_time(), 0
    while (taken := time.thread_time() - started) < TRIAL_SECONDS and steps < 100:
        state = sampler.step(model, {k: np.array(v) for k, v in state.items()}, batch, rng)[0]
        steps += 1
    return taken / steps


def _dataset_mb(source: DataSource) -> int:
    kind = kinds.module(source.kind)
    return kind.megabytes(source.options) if hasattr(kind, "megabytes") else 0

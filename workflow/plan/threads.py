"""Shares the cores of a call among its long jobs, if there are fewer of those than cores."""

from collections.abc import Callable
from pathlib import Path

from workflow.plan import cost
from workflow.plan.plan import Job, Jobs, Plan

_LONG_SECONDS = 30


def job_threads(plan: Plan, cores: int, data: Path) -> Callable[[Job], int]:
    """A function that gives a job's threads: its experiment's, or else its share of the cores."""

    def long_ones(jobs: Jobs, seconds: Callable[..., float], output: str) -> list[Job]:
        large = (job for job in jobs.values() if cost.useful_threads(plan.study, job.runs) > 1)
        pending = (job for job in large if not (data / output.format(job.name)).exists())
        return [job for job in pending if seconds(plan.study, job.runs) > _LONG_SECONDS]

    training = long_ones(plan.training, cost.training_seconds, "runs/{}")
    scoring = long_ones(plan.evaluation, cost.evaluation_seconds, "evaluations/{}.h5")
    # A run is scored only after its training, so the two seldom need cores at once.
    share = max(1, cores // max(len(training), len(scoring), 1))
    long = set(map(id, training + scoring))

    def threads(job: Job) -> int:
        own = min(share, cost.useful_threads(plan.study, job.runs)) if id(job) in long else 1
        return plan.study.experiments[job.experiment].threads or own

    return threads

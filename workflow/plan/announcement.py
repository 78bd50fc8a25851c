"""The opening estimate of a study's time. Processors differ threefold, so this one gets timed."""

import heapq
import math
import os
import statistics
import time
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

import tempered_rbm
from tempered_rbm.atomic import replacing
from workflow.machine import processor
from workflow.plan import cost
from workflow.plan.origin import stamp
from workflow.plan.plan import Plan

PACES = Path(".snakemake", "paces")
JOB_SECONDS = 1.5  # to start Python and load the kernels
STUDY_SECONDS = 90  # to compile and to draw
MEASURING_SECONDS = 2  # a run, in a measurement that is split over jobs
WORTH_TIMING_SECONDS = 1800  # a shorter study is not kept waiting for its estimate
VISIBLE, HIDDEN, CHAINS, BATCH = 784, 500, 10, 100
UPDATES, REPEATS = 50, 7


def announcement(plan: Plan, cores: int) -> str:
    """For this machine if it has been timed, and else for a usual one. It trains nothing."""
    timed, follow_ups = _pace_file(cores), plan.about()["planned_follow_ups"]
    usual = cost.STEP_SECONDS + cost.WEIGHT_SECONDS * VISIBLE * HIDDEN
    slowness = float(timed.read_text()) / usual if timed.exists() else 1
    minutes = slowness * (STUDY_SECONDS + side_by_side(_job_seconds(plan), cores)) / 60
    duration = f"{minutes / 60:.1f} hours" if minutes > 90 else f"{math.ceil(minutes)} minutes"
    more = f" and {follow_ups:,} follow-up runs" if follow_ups else ""
    return (
        f"Study '{plan.study.name}': {len(plan.runs) - follow_ups:,} runs{more}. From nothing, "
        f"all of it takes roughly {duration} on {cores} core{'s' * (cores > 1)} "
        f"of {'this' if timed.exists() else 'a usual'} machine."
    )


def time_machine(plan: Plan, cores: int) -> bool:
    """Keep the seconds of a Gibbs step before the first long study. Returns whether it did."""
    if _pace_file(cores).exists() or sum(_job_seconds(plan)) < WORTH_TIMING_SECONDS:
        return False
    PACES.mkdir(parents=True, exist_ok=True)
    with replacing(_pace_file(cores)) as draft:
        draft.write_text(str(_measured(min(cores, os.cpu_count() or 1))))
    return True


def side_by_side(jobs: Sequence[float], cores: int) -> float:
    """When the last job ends, if each free core takes the longest that is left."""
    ends = [0.0] * max(1, min(cores, len(jobs)))
    for job in sorted(jobs, reverse=True):
        heapq.heapreplace(ends, ends[0] + job)
    return max(ends)


def _job_seconds(plan: Plan) -> list[float]:
    """Of each training job, with the scoring and measuring that must wait for it."""
    measured = Counter(part for job in plan.measuring.values() for part in job.parts)
    start_up = JOB_SECONDS * (1 + len(plan.evaluation) / max(1, len(plan.training)))
    return [
        start_up
        + cost.seconds(plan.study, job.runs)
        + MEASURING_SECONDS * measured[name] * len(job.runs)
        for name, job in plan.training.items()
    ]


def _pace_file(cores: int) -> Path:
    return PACES / stamp(f"{processor()} {min(cores, os.cpu_count() or 1)}")


def _measured(busy: int) -> float:
    rows = np.random.default_rng(0).random((BATCH, VISIBLE)) < 0.15
    sampler = tempered_rbm.PT(chains=CHAINS)

    def seconds(updates: int) -> float:
        started = time.thread_time()
        tempered_rbm.train(
            rows, sampler=sampler, hidden=HIDDEN, batch_size=BATCH, updates=updates, check=False
        )
        return time.thread_time() - started

    seconds(1)  # compiles what the jobs will need anyway
    set_up = seconds(1)
    with ThreadPoolExecutor(busy) as pool:
        taken = statistics.median(pool.map(seconds, [1 + UPDATES] * REPEATS * busy))
    return (taken - set_up) / (UPDATES * BATCH * CHAINS)

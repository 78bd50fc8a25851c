"""What a call says before it starts: how long it takes, and which finished runs it retrains."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from workflow.plan import checkpoints, resources
from workflow.plan.plan import Plan

JOB_SECONDS = 1.0  # to start Python and load the kernels
CAUSES = {
    "core": "the library's core has changed",
    "auto": "the code of 'auto' has changed",
    "own": "your own code, a Python file beside it or the file 'init' has changed",
    "settings": "their settings have changed",
    "data": "the keys or files of their data set have changed",
    "lost": "their checkpoints are missing",
}

# For each run of a job that must be trained, the keys in CAUSES that say why; none if it is new.
Causes = dict[str, tuple[str, ...]]


class Pending(NamedTuple):
    """A job that Snakemake is about to run."""

    rule: str
    wildcards: dict[str, str]
    has_new_input: bool = False
    threads: int = 1


def announcement(plan: Plan | None, jobs: Sequence[Pending], cores: int, data: Path) -> str:
    """The opening message of a call that runs these jobs. `data` is the study's folder."""
    seconds = [resources.estimate(plan, job.rule, job.wildcards).seconds for job in jobs]
    if plan is None:  # it only draws from published summaries
        return _duration(seconds, jobs, cores)
    training = [job for job in jobs if job.rule == "train"]
    causes = {job.wildcards["job"]: _causes(plan, job.wildcards["job"], data) for job in training}
    follow_ups = plan.about()["planned_follow_ups"]
    size = _counted(len(plan.runs) - follow_ups, "run")
    size += f" and {_counted(follow_ups, 'follow-up run')}" if follow_ups else ""
    counts = Counter(why for runs in causes.values() for why in runs.values())
    lines = [f"Study '{plan.study.name}': {size}. This call trains {counts.total():,} of them."]
    lines += [
        f"It retrains {_counted(count, 'finished run')}, because "
        + " and ".join(CAUSES[cause] for cause in why)
        + (", unless the rows to train on come out the same." if why == ("data",) else ".")
        for why, count in counts.items()
        if why
    ]
    waiting = [job.wildcards["job"] for job in training if job.has_new_input]
    if reused := sum(len(plan.training[name].runs) - len(causes[name]) for name in waiting):
        lines.append(
            f"It reuses {_counted(reused, 'finished run')}, unless their data set or tuning, "
            "which is made again, comes out different."
        )
    for at, job in enumerate(jobs):
        if job.rule == "train":  # only the runs that it cannot reuse take time
            runs = [plan.runs[name] for name in causes[job.wildcards["job"]]]
            seconds[at] = resources.training_seconds(plan.study, runs)
    return "\n".join([*lines, _duration(seconds, jobs, cores)])


def _causes(plan: Plan, job: str, data: Path) -> Causes:
    found: Causes = {}
    code, read = plan.library_code(job), cache(checkpoints.read)
    for run in plan.training[job].runs:
        folder = data / "checkpoints" / run.checkpoints
        wanted = checkpoints.inputs_of(run.point, code, plan.study.datasets[run.dataset].stamp)
        entries = [record[run.id] for record in read(folder) if run.id in record]
        kept = [entry["inputs"] for entry in entries if (folder / entry["file"]).exists()]
        if not kept:
            found[run.id] = ("lost",) if (data / "runs" / job / f"{run.id}.h5").exists() else ()
        elif wanted not in kept:
            found[run.id] = tuple(key for key in wanted if kept[0][key] != wanted[key])
    return found


def _duration(seconds: Sequence[float], jobs: Sequence[Pending], cores: int) -> str:
    """The jobs share the cores, but cannot end before the longest of them does."""
    longest = max((each / job.threads for each, job in zip(seconds, jobs, strict=True)), default=0)
    total = max((sum(seconds) + JOB_SECONDS * len(jobs)) / cores, longest + JOB_SECONDS)
    if total > 5400:
        time = f"{total / 3600:.1f} hours"
    elif total > 90:
        time = f"{math.ceil(total / 60)} minutes"
    else:
        time = _counted(math.ceil(total), "second")
    return (
        f"Running {_counted(len(jobs), 'job')} takes roughly {time} "
        f"on {_counted(cores, 'core')} of a usual machine."
    )


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"

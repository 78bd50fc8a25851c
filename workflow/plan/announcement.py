"""What a call says before it starts: how long it takes, and which finished runs it retrains."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from workflow.plan import checkpoints, cost, trial
from workflow.plan.plan import Job, Plan
from workflow.plan.runs import PlannedRun

JOB_SECONDS = 1.0  # to start Python and load the kernels
DRAWING_SECONDS = 2.0
MEASURING_SECONDS = 2.0  # for each run that a measurement reads
CAUSES = {
    "core": "the library's core has changed",
    "auto": "the code of 'auto' has changed",
    "own": "your own code, a Python file beside it or the file 'init' has changed",
    "settings": "their settings have changed",
    "data": "the keys or files of their data set have changed",
    "lost": "their checkpoints are missing",
}


@dataclass(frozen=True)
class Pending:
    """A job that Snakemake is about to run."""

    rule: str
    wildcards: dict[str, str] = field(default_factory=dict)
    has_new_input: bool = False
    threads: int = 1


def announcement(plan: Plan | None, jobs: Sequence[Pending], cores: int, data: Path) -> str:
    """`data` is the study's folder. There is no plan where published summaries are only drawn."""
    if any(job.rule in ("verify", "publish") for job in jobs):
        return ""  # each chooses its own work once it has started
    jobs = [job for job in jobs if job.rule != "all"]
    if plan is None:
        return _duration([JOB_SECONDS + DRAWING_SECONDS for _ in jobs], jobs, cores)
    training = _Training(plan, data)
    seconds = [JOB_SECONDS + _seconds(plan, job, training.seconds) for job in jobs]
    follow_ups = plan.about()["planned_follow_ups"]
    size = _counted(len(plan.runs) - follow_ups, "run")
    size += f" and {_counted(follow_ups, 'follow-up run')}" if follow_ups else ""
    opening = f"Study '{plan.study.name}': {size}. This call trains {training.count:,} of them."
    return "\n".join([opening, *training.warnings(), _duration(seconds, jobs, cores)])


class _Training:
    """Sorts the runs of training jobs into those to train and those that a checkpoint holds."""

    def __init__(self, plan: Plan, data: Path) -> None:
        self.plan, self.data = plan, data
        self.count = 0  # of the runs to train
        self.retrained: Counter[tuple[str, ...]] = Counter()  # by their keys in CAUSES
        self.uncertain = 0  # kept runs whose data set or tuning is made again first
        self._record = cache(checkpoints.read)

    def seconds(self, job: Job, has_new_input: bool) -> float:
        """The time of a job, whose runs this counts."""
        code = self.plan.library_code(job.name)
        runs = [run for run in job.runs if self._must_train(run, code)]
        self.count += len(runs)
        self.uncertain += (len(job.runs) - len(runs)) * has_new_input
        return cost.training_seconds(self.plan.study, runs, trial.step_seconds)

    def warnings(self) -> list[str]:
        lines = [
            f"It retrains {_counted(count, 'finished run')}, because "
            + " and ".join(CAUSES[cause] for cause in causes)
            + (", unless the rows to train on come out the same." if causes == ("data",) else ".")
            for causes, count in self.retrained.items()
        ]
        if lines:
            lines.append("The runs that it replaces are kept until the next retraining.")
        if self.uncertain:
            lines.append(
                f"It reuses {_counted(self.uncertain, 'finished run')}, unless their data set or "
                "tuning, which is made again, comes out different."
            )
        return lines

    def _must_train(self, run: PlannedRun, code: dict[str, str]) -> bool:
        folder = self.data / "checkpoints" / run.checkpoints
        wanted = checkpoints.inputs_of(run.point, code, self.plan.study.datasets[run.dataset].stamp)
        entries = [kept[run.id] for kept in self._record(folder) if run.id in kept]
        entries = [entry for entry in entries if (folder / entry["file"]).exists()]
        if any(entry["inputs"] == wanted for entry in entries):
            return False
        if entries:
            had = entries[0]["inputs"]
            self.retrained[tuple(key for key in wanted if had[key] != wanted[key])] += 1
        elif (self.data / "runs" / run.job / f"{run.id}.h5").exists():
            self.retrained["lost",] += 1
        return True


def _seconds(plan: Plan, job: Pending, training: Callable[[Job, bool], float]) -> float:
    if job.rule == "train":
        return training(plan.training[job.wildcards["job"]], job.has_new_input)
    if job.rule == "evaluate":
        return cost.evaluation_seconds(plan.study, plan.evaluation[job.wildcards["job"]].runs)
    if job.rule == "measure":
        measuring = plan.measuring[job.wildcards["table"]]
        names = measuring.jobs_of(job.wildcards["part"])
        runs = [run.id for name in names for run in plan.training[name].runs]
        count = sum(run in measuring.needs.runs for run in runs) or len(runs)
        return measuring.needs.seconds or MEASURING_SECONDS * count
    return DRAWING_SECONDS if job.rule in ("figure", "table") else 0


def _duration(seconds: Sequence[float], jobs: Sequence[Pending], cores: int) -> str:
    longest = max((each / job.threads for each, job in zip(seconds, jobs, strict=True)), default=0)
    total = max(sum(seconds) / cores, longest)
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

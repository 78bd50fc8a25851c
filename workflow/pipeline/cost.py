"""Rough processor time and memory of jobs, for the opening message and for a scheduler."""

import math
from typing import Any

from workflow.pipeline.plan import Plan, Run
from workflow.pipeline.study import own_files

# A Gibbs step of one chain on a desktop core of about 2020: a fixed part, and a part a weight.
STEP_SECONDS = 1.3e-7
WEIGHT_SECONDS = 1.6e-11
VISIBLE = {"toy": 16, "bars_and_stripes": 16, "shifter": 19, "mnist": 784}
ASSUMED_VISIBLE = 784  # a file's width is not known until a job has read it
PROCESS_MB = 500


def training_seconds(plan: Plan, runs: list[Run]) -> float:
    total = 0.0
    for run in runs:
        settings = run["settings"]
        tempered = settings["sampler"] in ("pt", "ptee")
        steps = (run["size"] or 1) * (settings.get("steps", 1) if tempered else 1)
        total += settings["updates"] * settings["batch_size"] * steps * _step_seconds(plan, run)
    return total


def evaluation_seconds(plan: Plan, runs: list[Run]) -> float:
    total = 0.0
    for run in runs:
        evaluation = plan.study["experiments"][run["experiment"]]["evaluation"]
        annealed = evaluation.get("runs", 100) * evaluation.get("steps", 14_500)
        enumerated = 2 ** min(_visible(plan, run), run["settings"]["hidden"], 40)
        states = {"ais": annealed, "exact": enumerated, "auto": min(annealed, enumerated)}
        estimates = len(run["snapshots"]) + evaluation["reverse"]
        total += estimates * states[evaluation["method"]] * _step_seconds(plan, run)
    return total


def minutes_allowed(seconds: float) -> int:
    """A time limit with room for a slow node and for compiling the kernels."""
    return 5 + math.ceil(4 * seconds / 60)


def dataset_mb(dataset: dict[str, Any]) -> int:
    """Memory for a process that holds this data set."""
    if dataset["kind"] == "file":
        files = own_files(dataset)
        sizes = [f.stat().st_size * (8 if f.suffix in (".gz", ".npz") else 1) for f in files]
        return PROCESS_MB + 4 * sum(sizes) // 2**20
    return 2 * PROCESS_MB if dataset.get("binarize") == "resample" else PROCESS_MB


def memory_mb(plan: Plan, runs: list[Run]) -> int:
    names = {run["settings"]["dataset"] for run in runs}
    weights = max(_visible(plan, r) * r["settings"]["hidden"] * len(r["snapshots"]) for r in runs)
    return max(dataset_mb(plan.study["datasets"][name]) for name in names) + 12 * weights // 2**20


def announcement(plan: Plan, cores: int) -> str:
    runs = list(plan.runs.values())
    follow_ups = plan.about()["planned_follow_ups"]
    jobs = len(plan.training) + len(plan.evaluation)
    seconds = training_seconds(plan, runs) + evaluation_seconds(plan, runs) + jobs
    minutes = 1 + seconds / 60 / min(cores, len(plan.training))
    duration = f"{minutes / 60:.1f} hours" if minutes > 90 else f"{math.ceil(minutes)} minutes"
    more = f" and {follow_ups:,} follow-up runs" if follow_ups else ""
    return (
        f"Study '{plan.study['name']}': {len(runs) - follow_ups:,} runs{more}. From nothing, "
        f"all of it takes roughly {duration} on {cores} core{'s' * (cores > 1)}."
    )


def _visible(plan: Plan, run: Run) -> int:
    kind = plan.study["datasets"][run["settings"]["dataset"]]["kind"]
    return VISIBLE.get(kind, ASSUMED_VISIBLE)


def _step_seconds(plan: Plan, run: Run) -> float:
    return STEP_SECONDS + WEIGHT_SECONDS * _visible(plan, run) * run["settings"]["hidden"]

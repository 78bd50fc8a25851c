"""Carries out a request: the one way in for `train`, the command line and the estimator."""

import os
import time
import warnings
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass, replace

import numpy as np

from .. import checks
from ..annealing.check import check_fit
from ..annealing.validation import Validator
from ..atomic import InUseError, PathLike, refuse_read_only, sole_writer
from ..data import Dataset
from ..interrupts import deferred_signals
from ..model import RBM
from ..progress import progress_bar
from ..runs.advice import fit_advice
from ..runs.file import load_run, save_run
from ..runs.run import Run, Sources
from .request import Request
from .schedule import SCORES, Schedule
from .settings import Plan, refuse_another_run, resolved

_SATURATED = 100.0  # a weight this large decides its units alone, at odds of 10^43


@dataclass(frozen=True, kw_only=True)
class Conduct:
    """How the work is done. Nothing here changes the model that a run ends with."""

    path: PathLike | None = None
    threads: int = 1
    checkpoint_seconds: float = 30.0
    stop_after: int | None = None
    progress: bool = False
    check: bool = True
    parts: int = 1  # after each of so many equal parts of the work, `watch` sees the model
    watch: Callable[[int, RBM], object] | None = None

    def __post_init__(self) -> None:
        checks.finite("checkpoint_seconds", self.checkpoint_seconds, 0)
        checks.flag("check", self.check)
        if self.stop_after is not None:
            checks.whole("stop_after", self.stop_after, 0)


def carry_out(data: Dataset, request: Request, conduct: Conduct) -> Run:
    """Train, or resume or return the run that is in the file, and warn of what is wrong with it."""
    path = conduct.path
    with nullcontext() if path is None else sole_writer(path):
        saved = load_run(path) if path is not None and os.path.exists(path) else None
        plan = resolved(data, request, saved)
        if saved:
            refuse_another_run(saved, plan, path)
        if saved and saved.finished:
            run = replace(saved, sampler=plan.sampler)
        else:
            run = _followed(plan, request, saved, conduct)
        if conduct.check and run.finished and not run._check:
            found = check_fit(run.model, plan.data, _gibbs_steps(plan), conduct.threads)
            is_of_version_1 = run._data is None  # and was finished, so it is left as it is
            run = replace(run, _check=found, _data=plan.data.summary())
            if path is not None and not is_of_version_1:
                save_run(run, path, locked=True)
    if conduct.check and (advice := fit_advice(run._check, run.settings.preset)):
        warnings.warn(" ".join(advice), stacklevel=3)
    if (largest := np.abs(run.model.weights).max()) > _SATURATED:
        message = f"training has probably diverged: a weight is ±{largest:.0f}"
        warnings.warn(f"{message}; lower the learning rate", RuntimeWarning, stacklevel=3)
    return run


def _gibbs_steps(plan: Plan) -> int:
    return plan.settings.updates * plan.settings.batch_size * (plan.sampler.gibbs_steps + 1)


def _sources(plan: Plan, request: Request, saved: Run | None) -> Sources:
    sources = Sources(request.files, tuple(r.digest for r in (plan.data, plan.held_out) if r))
    for earlier in saved, request.init:
        if isinstance(earlier, Run):
            sources |= earlier._sources
    return sources


def _followed(plan: Plan, request: Request, saved: Run | None, conduct: Conduct) -> Run:
    """The run after one schedule, or after as much of it as `stop_after` allows."""
    data, held_out, sampler, settings = plan
    cells = (2 + len(settings.snapshots)) * data.units * settings.hidden
    checks.fits_in_memory("the weights and their snapshots", cells)
    validator, threads, path = None, conduct.threads, conduct.path
    if held_out:
        validator = Validator(held_out, data, _gibbs_steps(plan) // SCORES, threads)
    schedule = Schedule(data, sampler, settings, threads, saved, request.init, validator)
    schedule.metadata = saved.metadata if saved else request.metadata
    schedule.sources = _sources(plan, request, saved)
    if path is not None and saved:
        refuse_read_only(path)
    elif path is not None:
        save_run(schedule.run(), path, locked=True)  # an unwritable path fails now
    end = settings.updates
    if conduct.stop_after is not None:
        end = min(end, int(conduct.stop_after))
    with progress_bar(conduct.progress, "training", end, schedule.loop.updates) as report:
        for part in range(1, conduct.parts + 1):
            goal = end * part // conduct.parts
            while schedule.loop.updates < goal:
                if path is None:
                    _advance(schedule, goal, report)
                else:
                    _train_to_a_checkpoint(schedule, goal, conduct.checkpoint_seconds, path, report)
            if conduct.watch:
                conduct.watch(part, schedule.loop.model)
    return schedule.run()


def _train_to_a_checkpoint(
    schedule: Schedule, goal: int, seconds: float, path: PathLike, report: Callable[..., object]
) -> None:
    due = time.monotonic() + seconds
    with deferred_signals() as signals:
        while True:
            _advance(schedule, goal, report)
            if schedule.loop.updates == goal or signals or time.monotonic() > due:
                break
        try:
            save_run(schedule.run(), path, locked=True)
        except InUseError as error:
            if signals or schedule.loop.updates == goal:
                raise
            warnings.warn(f"{error.strerror}. Training goes on", stacklevel=5)


def _advance(schedule: Schedule, goal: int, report: Callable[..., object]) -> None:
    done = schedule.advance(goal)
    report(done, f"validation {schedule.scores[-1].log_likelihood:.2f}" if schedule.scores else "")

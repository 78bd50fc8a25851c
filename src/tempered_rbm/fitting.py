"""Carries out a request: the one way in for `train`, the command line and the estimator.

`auto/` is imported only where it is needed, so a run with given settings does not depend on it.
"""

import math
import os
import time
import warnings
from contextlib import nullcontext
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from . import checks
from .atomic import InUseError, PathLike, refuse_read_only, sole_writer
from .data.dataset import Dataset
from .data.one_hot import groups
from .interrupts import deferred_signals
from .kernels.portable import on_threads
from .progress import progress_bar
from .runs.advice import grouping_note
from .runs.file import load_run, save_run
from .runs.run import Run, Sources
from .training.request import Request
from .training.schedule import Schedule
from .training.settings import Plan, choices, planned, refuse_another_run

if TYPE_CHECKING:
    from .auto.rounds import Rounds

_SATURATED = 100.0  # a weight this large decides its units alone, at odds of 10^43


def carry_out(data: Dataset, request: Request) -> Run:
    """Train, or resume or return the run that is in the file, and warn of what is wrong with it."""
    path = request.path
    with nullcontext() if path is None else sole_writer(path), on_threads(request.threads):
        saved = load_run(path) if path is not None and os.path.exists(path) else None
        plan = _plan(data, request, saved)
        if saved:
            refuse_another_run(saved, plan, request)
        if saved and saved.finished:
            chosen = plan.recipe and "sampler" not in plan.fixed
            run = saved if chosen else replace(saved, sampler=plan.sampler)
        else:
            run = _trained(data, plan, request, saved)
        if run.finished and not run._check and (request.check or run.rounds):
            run = _closed(run, data, plan, request)
    # The command line reports the groups itself, and those of `init` are already known.
    if run.grouped and not (request.from_flags or request.init):
        warnings.warn(grouping_note(run.grouped), stacklevel=3)
    if request.check and (advice := run._fit_advice):
        warnings.warn(" ".join(advice), stacklevel=3)
    if (largest := np.abs(run.model.weights).max()) > _SATURATED:
        message = f"training has probably diverged: a weight is ±{largest:.0f}"
        warnings.warn(f"{message}; lower the learning rate", RuntimeWarning, stacklevel=3)
    return run


def _plan(data: Dataset, request: Request, saved: Run | None) -> Plan:
    if saved and request.preset not in (None, saved.settings.preset):
        saved = None  # the request is for another kind of run, which this one cannot complete
    chosen = choices(data, request, saved)
    if not chosen.in_rounds:
        return planned(chosen, request, saved)
    from .auto.recipe import planned_in_rounds

    return planned_in_rounds(chosen, request, saved)


def _trainer(plan: Plan, request: Request, saved: Run | None) -> "Schedule | Rounds":
    data, settings, threads = plan.data, plan.settings, request.threads
    cells = (2 + len(settings.snapshots)) * data.units * settings.hidden
    checks.fits_in_memory("the weights and their snapshots", cells)
    if not plan.recipe:
        return Schedule(data, plan.sampler, settings, threads, saved, request.init, plan.held_out)
    from .auto.rounds import Rounds

    return Rounds(plan, threads, saved, request.first_model)


def _trained(data: Dataset, plan: Plan, request: Request, saved: Run | None) -> Run:
    """Train with checkpoints and a progress bar, to the end or to the update `stop_after`."""
    trainer, path = _trainer(plan, request, saved), request.path
    grouped = tuple(sorted(set(groups(plan.data.widths)) - set(groups(data.widths)), key=min))
    columns = (saved.columns if saved else None) or data.coding
    metadata = saved.metadata if saved else request.metadata
    digests = tuple(rows.digest for rows in (data, request.validation) if rows)
    sources = Sources(request.files, digests)
    for earlier in saved, request.init:
        if isinstance(earlier, Run):
            sources |= earlier._sources

    def so_far() -> Run:
        return replace(
            trainer.run(), metadata=metadata, grouped=grouped, columns=columns, _sources=sources
        )

    def is_at(goal: float) -> bool:
        return trainer.finished or trainer.updates >= goal

    def train_to_next_checkpoint(goal: float, signals: list[int]) -> None:
        due = time.monotonic() + request.checkpoint_seconds
        while True:
            trainer.advance(goal)
            report(int(100 * trainer.share_done), trainer.note)
            if is_at(goal) or signals or time.monotonic() > due:
                return

    if path is not None and saved:
        refuse_read_only(path)
    elif path is not None:
        save_run(so_far(), path, locked=True)  # an unwritable path fails now
    end = math.inf if plan.recipe and "updates" not in plan.fixed else plan.settings.updates
    goals = [end if request.stop_after is None else min(end, request.stop_after)]
    if request.after_pass and request.passes is not None:
        goals = [end * number // request.passes for number in range(1, request.passes + 1)]
    with progress_bar(request.progress, "training", 100, int(100 * trainer.share_done)) as report:
        for number, goal in enumerate(goals, 1):
            while not is_at(goal):
                if path is None:
                    train_to_next_checkpoint(goal, [])
                    continue
                with deferred_signals() as signals:
                    train_to_next_checkpoint(goal, signals)
                    _checkpoint(so_far(), path, is_last=bool(signals) or is_at(goal))
            if request.after_pass:
                request.after_pass(number, trainer.run().model)
    return so_far()


def _checkpoint(run: Run, path: PathLike, is_last: bool) -> None:
    try:
        save_run(run, path, locked=True)
    except InUseError as error:
        if is_last:
            raise
        warnings.warn(f"{error.strerror}. Training goes on", stacklevel=5)


def _closed(run: Run, data: Dataset, plan: Plan, request: Request) -> Run:
    """Return the run with its final check against the data, and save both."""
    from .auto.closing import closed, may_be_corrected

    if not (request.check or may_be_corrected(run)):
        return run
    rows = plan.data if run.settings.held_out else data.grouped_as(run.model.widths)
    split = (plan.data, plan.held_out) if plan.held_out else None
    checked = closed(run, rows, split, request.threads)
    if request.path is not None and run._data:  # a finished file of version 1 is left as it is
        save_run(checked, request.path, locked=True)
    return checked

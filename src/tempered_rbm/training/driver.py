"""Carries out a request: the one way in for `train`, the command line and the estimator."""

import math
import os
import time
import warnings
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass, replace

import numpy as np

from .. import checks
from ..atomic import InUseError, PathLike, refuse_read_only, sole_writer
from ..data import Dataset
from ..interrupts import deferred_signals
from ..kernels.portable import on_threads
from ..model import RBM
from ..one_hot import groups
from ..progress import progress_bar
from ..runs.advice import grouping_note
from ..runs.file import load_run, save_run
from ..runs.run import Run, Sources
from .closing import closed, may_be_corrected
from .request import Request
from .rounds import Rounds
from .schedule import Schedule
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
        checks.whole("threads", self.threads, 1, checks.MAX_THREADS)
        if self.stop_after is not None:
            checks.whole("stop_after", self.stop_after, 0)


def carry_out(data: Dataset, request: Request, conduct: Conduct) -> Run:
    """Train, or resume or return the run that is in the file, and warn of what is wrong with it."""
    path = conduct.path
    with nullcontext() if path is None else sole_writer(path), on_threads(conduct.threads):
        saved = load_run(path) if path is not None and os.path.exists(path) else None
        plan = resolved(data, request, saved)
        if saved:
            refuse_another_run(saved, plan, request, path)
        if saved and saved.finished:
            chosen = plan.in_rounds and "sampler" not in plan.fixed
            run = saved if chosen else replace(saved, sampler=plan.sampler)
        else:
            run = _followed(plan, request, saved, conduct, data.widths)
        if run.finished and not run._check and (conduct.check or may_be_corrected(run)):
            rows = plan.data if run.settings.held_out else data.grouped_as(run.model.widths)
            split = (plan.data, plan.held_out) if plan.held_out else None
            is_of_version_1 = run._data is None  # and was finished, so it is left as it is
            run = closed(run, rows, split, conduct.threads)
            if path is not None and not is_of_version_1:
                save_run(run, path, locked=True)
    # The command line has this in its report, and a first model's groups are no news.
    if run.grouped and not (request.from_flags or request.init):
        warnings.warn(grouping_note(run.grouped), stacklevel=3)
    if conduct.check and (advice := run._fit_advice):
        warnings.warn(" ".join(advice), stacklevel=3)
    if (largest := np.abs(run.model.weights).max()) > _SATURATED:
        message = f"training has probably diverged: a weight is ±{largest:.0f}"
        warnings.warn(f"{message}; lower the learning rate", RuntimeWarning, stacklevel=3)
    return run


def _sources(plan: Plan, request: Request, saved: Run | None) -> Sources:
    own = request.validation or None
    sources = Sources(request.files, tuple(rows.digest for rows in (plan.data, own) if rows))
    for earlier in saved, request.init:
        if isinstance(earlier, Run):
            sources |= earlier._sources
    return sources


def _followed(
    plan: Plan, request: Request, saved: Run | None, conduct: Conduct, given_widths: tuple[int, ...]
) -> Run:
    """The run at its end, or where `stop_after` stops it."""
    data, settings, threads, path = plan.data, plan.settings, conduct.threads, conduct.path
    cells = (2 + len(settings.snapshots)) * data.units * settings.hidden
    checks.fits_in_memory("the weights and their snapshots", cells)
    work: Schedule | Rounds
    if plan.in_rounds:
        work = Rounds(plan, threads, saved, request.init)
    else:
        work = Schedule(data, plan.sampler, settings, threads, saved, request.init, plan.held_out)

    grouped = tuple(sorted(set(groups(data.widths)) - set(groups(given_widths)), key=min))

    columns = (saved.columns if saved else None) or request.columns

    def so_far() -> Run:
        metadata = saved.metadata if saved else request.metadata
        sources = _sources(plan, request, saved)
        return replace(
            work.run(), metadata=metadata, grouped=grouped, columns=columns, _sources=sources
        )

    if path is not None and saved:
        refuse_read_only(path)
    elif path is not None:
        save_run(so_far(), path, locked=True)  # an unwritable path fails now
    ends = [settings.updates * part // conduct.parts for part in range(1, conduct.parts + 1)]
    is_open = plan.in_rounds and "updates" not in plan.fixed
    last = math.inf if conduct.stop_after is None else conduct.stop_after
    with progress_bar(conduct.progress, "training", 100, int(100 * work.share_done)) as report:
        for part, end in enumerate([math.inf] if is_open else ends, 1):
            goal = min(end, last)
            while not _is_at(work, goal):
                if path is None:
                    _advance(work, goal, report)
                else:
                    _train_to_a_checkpoint(work, goal, conduct, report, so_far)
            if conduct.watch:
                conduct.watch(part, work.run().model)
    return so_far()


def _is_at(work: Schedule | Rounds, goal: float) -> bool:
    return work.finished or work.updates >= goal


def _train_to_a_checkpoint(
    work: Schedule | Rounds,
    goal: float,
    conduct: Conduct,
    report: Callable[..., object],
    so_far: Callable[[], Run],
) -> None:
    assert conduct.path is not None
    due = time.monotonic() + conduct.checkpoint_seconds
    with deferred_signals() as signals:
        while True:
            _advance(work, goal, report)
            if _is_at(work, goal) or signals or time.monotonic() > due:
                break
        try:
            save_run(so_far(), conduct.path, locked=True)
        except InUseError as error:
            if signals or _is_at(work, goal):
                raise
            warnings.warn(f"{error.strerror}. Training goes on", stacklevel=5)


def _advance(work: Schedule | Rounds, goal: float, report: Callable[..., object]) -> None:
    work.advance(goal)
    report(int(100 * work.share_done), work.note)

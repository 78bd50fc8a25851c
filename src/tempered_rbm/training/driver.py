"""Drives a run to its end, with checkpoints and a progress bar."""

import math
import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Protocol

from .. import checks
from ..atomic import InUseError, PathLike, refuse_read_only
from ..data.one_hot import groups
from ..interrupts import deferred_signals
from ..model import RBM
from ..progress import progress_bar
from ..runs.file import save_run
from ..runs.run import Run, Sources
from .request import Request
from .settings import Plan


class Work(Protocol):
    """A run in progress: a `Schedule`, or the rounds of "auto"."""

    @property
    def updates(self) -> int: ...

    @property
    def finished(self) -> bool: ...

    @property
    def share_done(self) -> float: ...

    @property
    def note(self) -> str: ...

    def advance(self, goal: float) -> None: ...

    def run(self) -> Run: ...


@dataclass(frozen=True, kw_only=True)
class Conduct:
    """Checkpoints, threads and reporting. Nothing here changes the model that a run ends with."""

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


def _sources(plan: Plan, request: Request, saved: Run | None) -> Sources:
    own = request.validation or None
    sources = Sources(request.files, tuple(rows.digest for rows in (plan.data, own) if rows))
    for earlier in saved, request.init:
        if isinstance(earlier, Run):
            sources |= earlier._sources
    return sources


def driven(
    work: Work,
    plan: Plan,
    request: Request,
    saved: Run | None,
    conduct: Conduct,
    given_widths: tuple[int, ...],
) -> Run:
    """Return the run at its end, or where `stop_after` stops it."""
    data, settings, path = plan.data, plan.settings, conduct.path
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
    is_open = plan.recipe and "updates" not in plan.fixed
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


def _is_at(work: Work, goal: float) -> bool:
    return work.finished or work.updates >= goal


def _train_to_a_checkpoint(
    work: Work,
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


def _advance(work: Work, goal: float, report: Callable[..., object]) -> None:
    work.advance(goal)
    report(int(100 * work.share_done), work.note)

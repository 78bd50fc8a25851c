"""Carries out a request: the one way in for `train`, the command line and the estimator.

`auto/` is imported only where it is needed, so a run with given settings does not depend on it.
"""

import os
import warnings
from contextlib import nullcontext
from dataclasses import replace

import numpy as np

from . import checks
from .atomic import sole_writer
from .data.dataset import Dataset
from .kernels.portable import on_threads
from .runs.advice import grouping_note
from .runs.file import load_run, save_run
from .runs.run import Run
from .training.driver import Conduct, Work, driven
from .training.request import Request
from .training.schedule import Schedule
from .training.settings import Plan, choices, planned, refuse_another_run

_SATURATED = 100.0  # a weight this large decides its units alone, at odds of 10^43


def carry_out(data: Dataset, request: Request, conduct: Conduct) -> Run:
    """Train, or resume or return the run that is in the file, and warn of what is wrong with it."""
    path = conduct.path
    with nullcontext() if path is None else sole_writer(path), on_threads(conduct.threads):
        saved = load_run(path) if path is not None and os.path.exists(path) else None
        plan = _plan(data, request, saved)
        if saved:
            refuse_another_run(saved, plan, request, path)
        if saved and saved.finished:
            chosen = plan.recipe and "sampler" not in plan.fixed
            run = saved if chosen else replace(saved, sampler=plan.sampler)
        else:
            work = _work(plan, request, saved, conduct.threads)
            run = driven(work, plan, request, saved, conduct, data.widths)
        if run.finished and not run._check and (conduct.check or run.rounds):
            run = _closed(run, data, plan, conduct)
    # The command line reports the groups itself, and those of `init` are already known.
    if run.grouped and not (request.from_flags or request.init):
        warnings.warn(grouping_note(run.grouped), stacklevel=3)
    if conduct.check and (advice := run._fit_advice):
        warnings.warn(" ".join(advice), stacklevel=3)
    if (largest := np.abs(run.model.weights).max()) > _SATURATED:
        message = f"training has probably diverged: a weight is ±{largest:.0f}"
        warnings.warn(f"{message}; lower the learning rate", RuntimeWarning, stacklevel=3)
    return run


def online_plan(data: Dataset, request: Request) -> Plan:
    """Return the plan for learning from one batch at a time, which has no rounds."""
    chosen = choices(data, request)
    if chosen.in_rounds:
        from .auto.recipe import online_options

        options = online_options(data, chosen.options.get("batch_size")) | chosen.options
        chosen = chosen._replace(options=options, in_rounds=False)
    return planned(chosen, request)


def _plan(data: Dataset, request: Request, saved: Run | None) -> Plan:
    if saved and request.preset not in (None, saved.settings.preset):
        saved = None  # the request is for another kind of run, which this one cannot complete
    chosen = choices(data, request, saved)
    if not chosen.in_rounds:
        return planned(chosen, request, saved)
    from .auto.recipe import planned_in_rounds

    return planned_in_rounds(chosen, request, saved)


def _work(plan: Plan, request: Request, saved: Run | None, threads: int) -> Work:
    data, settings = plan.data, plan.settings
    cells = (2 + len(settings.snapshots)) * data.units * settings.hidden
    checks.fits_in_memory("the weights and their snapshots", cells)
    if not plan.recipe:
        return Schedule(data, plan.sampler, settings, threads, saved, request.init, plan.held_out)
    from .auto.rounds import Rounds

    return Rounds(plan, threads, saved, request.first_model)


def _closed(run: Run, data: Dataset, plan: Plan, conduct: Conduct) -> Run:
    """Return the run with its final check against the data, and save both."""
    from .auto.closing import closed, may_be_corrected

    if not (conduct.check or may_be_corrected(run)):
        return run
    rows = plan.data if run.settings.held_out else data.grouped_as(run.model.widths)
    split = (plan.data, plan.held_out) if plan.held_out else None
    checked = closed(run, rows, split, conduct.threads)
    if conduct.path is not None and run._data:  # a finished file of version 1 is left as it is
        save_run(checked, conduct.path, locked=True)
    return checked

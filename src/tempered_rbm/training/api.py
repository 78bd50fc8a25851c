"""`train`: its arguments, its checkpoints and its resuming."""

import json
import os
import time
import warnings
from collections.abc import Callable, Iterable
from contextlib import nullcontext
from dataclasses import replace
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from .. import checks
from ..annealing.check import check_fit
from ..annealing.validation import Validator
from ..atomic import InUseError, PathLike, sole_writer
from ..data import Dataset
from ..interrupts import deferred_signals
from ..model import RBM
from ..progress import progress_bar
from ..runs.advice import fit_advice, progress_note
from ..runs.file import load_run, save_run
from ..runs.run import Run
from ..samplers import Sampler
from .held_out import divided
from .schedule import SCORES, Schedule
from .settings import refuse_another_run, settings_for

_SATURATED = 100.0  # a weight this large decides its units alone, at odds of 10^43


def train(
    data: ArrayLike,
    sampler: Sampler | str,
    *,
    hidden: int | None = None,
    updates: int | None = None,
    batch_size: int | None = None,
    learning_rate: float | None = None,
    seed: int = 0,
    path: PathLike | None = None,
    final_learning_rate: float = 0.0,
    weight_scale: float = 0.01,
    centred: bool | None = None,
    snapshots: int | Iterable[int] = 10,
    threads: int = 1,
    checkpoint_seconds: float = 30.0,
    stop_after: int | None = None,
    progress: bool = False,
    metadata: dict[str, Any] | None = None,
    start: str | None = None,
    settling: float | None = None,
    preset: str | None = None,
    check: bool = True,
    validation: ArrayLike | Literal[False] | None = None,
    init: RBM | Run | None = None,
    optimizer: str | None = None,
    weight_decay: float | None = None,
    l1: float | None = None,
) -> Run:
    """Train an RBM. The same arguments give the same bits on every machine.

    Parameters
    ----------
    data : (rows, visible) array of 0/1, or of probabilities, which are drawn from at each use.
    sampler : the source of negative samples. Each row of a batch has its own chain or ladder.
        "auto" is PT with the mixture reference, and chooses every setting that you leave open.
    hidden, updates, batch_size : the numbers of hidden units, gradient steps and rows a step.
        Without "auto" they default to 100, 10,000 and 10.
    learning_rate, final_learning_rate : the rate moves linearly from the one, by default 0.01, to
        the other.
    seed : fixes the first weights, the order of the rows and every draw.
    path : an HDF5 file for checkpoints. The same call again resumes from it; a file of other
        settings or data is refused. Ctrl-C and SIGTERM write a checkpoint first.
    weight_scale : the standard deviation of the random first weights.
    centred : use the centred gradient. By default only the presets do.
    snapshots : the updates at which to record the model and the chains' energies, or how many
        evenly spaced ones to record beside update 0.
    threads : at most so many are used, as far as they pay. They never change the result.
    checkpoint_seconds : the time between checkpoints.
    stop_after : stop at this update of the full schedule, to be resumed later.
    progress : show a bar with the time left.
    metadata : notes of your own, kept with the run as JSON. A resumed run keeps its first ones.
    start : "random" weights and biases of 0, or "clusters", a mode for each cluster.
    settling : the last share of the updates, by default none, before which the rate has already
        fallen to a fiftieth. The run ends on the mean of that stretch's models, which weighs
        separate modes right.
    preset : "auto" takes that preset's settings for a sampler of your choice.
    check : at the end, compare the model with the data's clusters, and warn of what is wrong. The
        findings are in the run's `advice`. It never changes the model.
    validation : held-out rows. They are scored after each tenth of the updates, and the run's
        `model` is the one that scored best. Settling starts from the best so far. Without them,
        "auto" holds out a tenth of `data`, if it has 50 rows; False trains on every row.
    init : a model to start from, or a run. With that run's sampler, its chains carry on, and so do
        the settings that you leave open, but for the number of updates.
    optimizer : "sgd" (the default), "momentum" or "adam", whose rate defaults to 0.003.
    weight_decay, l1 : take weight_decay ΣW²/2 + l1 Σ|W| from the mean log-likelihood. Only
        "auto" has any by default.

    Raises
    ------
    FloatingPointError
        If training diverges. The last checkpoint is left as it was.

    Examples
    --------
    >>> from tempered_rbm import PTEE
    >>> run = train([[0, 0, 1], [1, 1, 0]], PTEE(chains=4, rings=3), hidden=2, check=False)
    >>> run.model.weights.shape, run.swaps_accepted.shape
    ((3, 2), (4, 4))
    """
    whole = Dataset(data)
    if init is not None and not isinstance(init, RBM | Run):
        raise ValueError(f"init must be an RBM or a run, such as load_run(path), not {init!r}")
    is_auto = "auto" in (preset, sampler if isinstance(sampler, str) else None)
    dataset, held_out = divided(whole, validation, is_auto, init)
    sampler, settings = settings_for(
        dataset,
        sampler,
        init,
        preset=preset,
        hidden=hidden,
        updates=updates,
        batch_size=batch_size,
        learning_rate=learning_rate,
        final_learning_rate=final_learning_rate,
        seed=seed,
        weight_scale=weight_scale,
        centred=centred,
        snapshots=snapshots,
        start=start,
        settling=settling,
        optimizer=optimizer,
        weight_decay=weight_decay,
        l1=l1,
    )
    updates, validator = settings.updates, None
    steps = updates * settings.batch_size * (sampler.gibbs_steps + 1)
    if held_out:
        validator = Validator(held_out, dataset, steps // SCORES, threads)
        settings = replace(settings, validation=held_out.digest, held_out=whole.rows - dataset.rows)
    goal = (
        updates if stop_after is None else min(updates, checks.whole("stop_after", stop_after, 0))
    )
    checks.finite("checkpoint_seconds", checkpoint_seconds, 0)
    check = checks.flag("check", check)
    copies = 2 + len(settings.snapshots)
    checks.fits_in_memory(
        "the weights and their snapshots", copies * dataset.units * settings.hidden
    )

    with nullcontext() if path is None else sole_writer(path):
        saved = load_run(path) if path is not None and os.path.exists(path) else None
        if saved:
            refuse_another_run(saved, sampler, settings, dataset, path)
        schedule = Schedule(dataset, sampler, settings, threads, saved, init, validator)
        schedule.metadata = saved.metadata if saved else _as_json(metadata or {})
        if path is not None and not saved:
            save_run(schedule.run(), path, locked=True)  # an unwritable path fails now
        with progress_bar(progress, "training", goal, schedule.loop.updates) as report:
            while schedule.loop.updates < goal:
                if path is None:
                    _advance(schedule, goal, report)
                else:
                    _train_to_a_checkpoint(schedule, goal, checkpoint_seconds, path, report)
        run = replace(saved, sampler=sampler) if saved and saved.finished else schedule.run()
        if check and run.finished and not run._check:
            found = check_fit(run.model, dataset, steps, threads)
            run = replace(run, _check=found, _data=dataset.summary())
            if path is not None and not (saved and saved.finished and saved._data is None):
                save_run(run, path, locked=True)  # a finished file of version 1 is left as it is
    if check and (advice := fit_advice(run._check, settings.preset)):
        warnings.warn(" ".join(advice), stacklevel=2)
    if (largest := np.abs(run.model.weights).max()) > _SATURATED:
        message = f"training has probably diverged: a weight is ±{largest:.0f}"
        warnings.warn(f"{message}; lower the learning rate", RuntimeWarning, stacklevel=2)
    return run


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
            warnings.warn(f"{error.strerror}. Training goes on", stacklevel=3)


def _advance(schedule: Schedule, goal: int, report: Callable[..., object]) -> None:
    done = schedule.advance(goal)
    report(done, progress_note(schedule.scores[-1].log_likelihood) if schedule.scores else "")


def _as_json(metadata: dict[str, Any]) -> dict[str, Any]:
    try:
        return json.loads(json.dumps(dict(metadata)))
    except (TypeError, ValueError) as error:
        raise ValueError(f"metadata must be a dictionary that JSON can hold: {error}") from None

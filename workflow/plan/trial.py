"""Times a few steps of a user's sampler, whose cost no formula can know."""

import json
import time
from functools import cache
from pathlib import Path

import numpy as np

from tempered_rbm import RBM
from workflow.plan import cost
from workflow.plan.runs import OWN_OPTION, PlannedRun
from workflow.plan.samplers import make_sampler
from workflow.plan.study import Study

SECONDS = 0.02  # of steps, for each sampler and size


def step_seconds(study: Study, run: PlannedRun) -> float:
    """The processor time of one call of the sampler's `step`, at the size of this run."""
    settings = run.point.settings
    options = {k: v for k, v in settings.items() if k == "sampler" or k.startswith(OWN_OPTION)}
    try:
        return _timed(json.dumps(options), study.path.parent, *cost.sizes(study, run))
    except Exception:  # the training job reports a fault, with the run's name
        return cost.guessed_step_seconds(study, run)


@cache
def _timed(options: str, folder: Path, visible: int, hidden: int, batch_size: int) -> float:
    sampler, rng = make_sampler(json.loads(options), folder), np.random.default_rng(0)
    model = RBM(rng.normal(0, 0.01, (visible, hidden)), np.zeros(visible), np.zeros(hidden))
    batch = rng.integers(2, size=(batch_size, visible)).astype(np.float64)
    # The first step is not timed, since it may import or compile.
    state = sampler.step(model, sampler.start(model, batch_size, rng), batch, rng)[0]
    started, steps = time.thread_time(), 0
    while (taken := time.thread_time() - started) < SECONDS and steps < 100:
        state = sampler.step(model, {k: np.array(v) for k, v in state.items()}, batch, rng)[0]
        steps += 1
    return taken / steps

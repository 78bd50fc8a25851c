"""A model's log Z for a given amount of work, and the scores of rows that follow from it."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..data.gaps import QUICK
from ..data.summary import Summary
from ..exact import exact_log_z, is_enumerable
from ..model import RBM, Doubles
from .annealer import Annealed, seconds_per_step
from .interval import Estimate
from .likelihood import scores_of
from .reference import PILOT_STEPS, STUCK, Reference, anneal_forwards, enough_steps, fit_reference

RUNS = 64  # of AIS from base rates or the data's clusters
_MORE_IF_CLOSE = 4  # times as many runs from a mixture that fits well, as they need fewer steps
_FEWEST_PILOT_STEPS, _PILOT_STEP_SHARE = 40, 1 / 16_000
_FEWEST_STEPS, _MOST_STEPS = 200, 4000
_MOST_OF_Z = 1.5  # nats; an estimate this near to log Z counts as having found most of Z
_EXACT_TERMS = 2**27


class Measured(NamedTuple):
    model: RBM
    reference: Reference
    log_z: Estimate
    runs: Annealed  # weighted samples of the model
    work: float  # in seconds of a typical core

    @property
    def lies_in_modes(self) -> bool:
        """Whether chains stay in its modes, or a short annealing from them finds most of Z."""
        is_stuck = self.reference.autocorrelation > STUCK
        return is_stuck or self.reference.trial.log_z > self.log_z.log_z - _MOST_OF_Z

    def log_likelihoods(self, rows: NDArray[Any]) -> Doubles:
        """Return each row's log-likelihood, quickly enough for a mean over many rows."""
        return scores_of(self.model, rows, self.log_z.log_z, lambda: self.reference, QUICK)


def measured(
    model: RBM,
    data: Summary | None,
    seconds: float,
    threads: int = 1,
    runs: int = RUNS,
    seed: int = 5,
) -> Measured:
    """Return the model's modes, log Z and weighted samples, from about `seconds` of annealing.

    log Z is exact if that is cheap, and otherwise found as `ais` finds it.
    """
    steps = seconds / seconds_per_step(*model.weights.shape)
    pilot_steps = int(np.clip(steps * _PILOT_STEP_SHARE, _FEWEST_PILOT_STEPS, PILOT_STEPS))
    reference = fit_reference(model, data, pilot_steps, threads, brief=runs <= RUNS)
    start = reference.mixture if reference.close else reference.broad
    a_step = seconds_per_step(model.visible, model.hidden, len(getattr(start, "shares", ())))
    runs *= _MORE_IF_CLOSE if reference.close else 1
    fewest = pilot_steps if reference.close else _FEWEST_STEPS
    most = enough_steps(model) if reference.close else _MOST_STEPS
    steps = min(max(int(seconds / runs / a_step), fewest), most)
    log_z, annealed = anneal_forwards(
        model, reference, steps, runs=runs, seed=seed, threads=threads
    )
    log_z = log_z.at_least(reference.bound)
    if is_enumerable(model, _EXACT_TERMS):
        exact = exact_log_z(model)
        log_z = replace(log_z, log_z=exact, low=exact, high=exact, standard_error=0.0)
    return Measured(model, reference, log_z, annealed, reference.work + steps * runs * a_step)

"""Measures a model while it trains, with an effort that follows the training's."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from ..data import Dataset
from ..exact import exact_log_z, is_enumerable
from ..gaps import QUICK, free_energies
from ..kernels import portable
from ..model import RBM, Doubles
from .annealer import Annealed, anneal, base_rate_schedule, seconds_a_step, slowing_schedule
from .correction import corrected
from .interval import Estimate, mean_weight
from .reference import SLOW, Reference, fit_reference

_HIDDEN = 0.5  # nats
_RUNS, _CLOSE_RUNS, _CLOSE_STEPS, _PRECISE = 64, 256, 1500, 0.015
_EXACT_TERMS, _TERMS_A_SECOND = 2**27, 1.3e9
_SCOUT_STEPS, _BROAD_STEPS = (50, 120), (200, 4000)
_STIFFNESSES = 0.3, 0.3, 1.0, 1.0  # of successive corrections
_SKEWED = 0.05  # beyond four standard errors of a fair coin's frequency
_PATIENCE = 6  # annealings that all the corrections may cost
_NO_LOSS, _WORTH_ANOTHER = 0.03, 0.2  # nats a row


class Measured(NamedTuple):
    model: RBM
    reference: Reference
    log_z: Estimate
    misweighted: bool  # whether it may be so in a way that the reference can correct
    work: float  # in seconds of a typical core


def measured(
    model: RBM, data: Dataset, seconds: float, threads: int, brief: bool = False
) -> Measured:
    """Its modes and its log Z, by about so many `seconds` of annealing.

    Short annealing errs low, so where two starts are tried the higher estimate counts.
    """
    a_step = seconds_a_step(*model.weights.shape)
    scouting = _scouting(model, seconds)
    reference = fit_reference(model, data, scouting, threads, brief)
    log_z, work = reference.trial, reference.work
    # A correction of more modes than the scouts are worth overfits, and pays only for stuck chains.
    is_overfit = len(reference.modes.means) > _worth(reference.scouts)
    misweighted = reference.close and reference.memory > (2 * SLOW if is_overfit else SLOW)
    if is_enumerable(model, _EXACT_TERMS):
        exact = exact_log_z(model)
        log_z = replace(log_z, log_z=exact, low=exact, high=exact, standard_error=0.0)
        work += 2 ** min(model.weights.shape) * max(model.weights.shape) / _TERMS_A_SECOND
    else:
        # One seed for every model, so that their errors differ little.
        how = partial(anneal, model, seed=5, threads=threads)
        if not reference.close:
            steps = int(np.clip(seconds / _RUNS / a_step, *_BROAD_STEPS))
            runs = how(reference.base_rates, base_rate_schedule(steps), _RUNS)
            broad = mean_weight(runs.log_zs, False)
            misweighted = log_z.log_z > broad.log_z + _HIDDEN  # a mode has grown unseen
            log_z = max(log_z, broad, key=lambda each: each.log_z)
            work += steps * _RUNS * a_step
        elif log_z.standard_error > _PRECISE:
            a_step = seconds_a_step(model.visible, model.hidden, len(reference.modes.means))
            steps = int(min(seconds / _CLOSE_RUNS / a_step, _CLOSE_STEPS))
            if steps > 2 * scouting:
                runs = how(reference.mixture, slowing_schedule(steps), _CLOSE_RUNS)
                log_z, work = mean_weight(runs.log_zs, True), work + steps * _CLOSE_RUNS * a_step
    return Measured(model, reference, log_z.at_least(reference.bound), misweighted, work)


def reweighed(found: Measured, data: Dataset, seconds: float, threads: int) -> Measured:
    """Correct the weights of separate modes, for as long as the training rows gain by it."""
    rows = data.rows_completed_by(found.model)
    for stiffness in _STIFFNESSES:
        model, reference = found.model, found.reference
        if not found.misweighted:
            break
        scouts = reference.scouts
        model = corrected(model, reference.modes, scouts.rows, scouts.log_zs, rows, stiffness)
        again = measured(model, data, seconds, threads)
        again = again._replace(work=found.work + again.work + reference.work / 3)
        gain = cautious_score(again, rows) - cautious_score(found, rows)
        found = again if gain > -_NO_LOSS else found._replace(work=again.work)
        if gain < _WORTH_ANOTHER or found.work > _PATIENCE * seconds:
            break
    return found


def _scouting(model: RBM, seconds: float) -> int:
    return int(np.clip(seconds / 4000 / seconds_a_step(*model.weights.shape), *_SCOUT_STEPS))


def _worth(runs: Annealed) -> float:
    weights = portable.softmax(runs.log_zs)
    return 1 / float(portable.sums(weights * weights))


def is_skewed(found: Measured, data: Dataset) -> bool:
    """Whether the scouts show a wrong frequency. Chains can forget their start and still lag."""
    scouts = found.reference.scouts
    weights = portable.softmax(scouts.log_zs)
    errors = np.abs(portable.matmul(weights[None], scouts.rows)[0] - data.means)
    return bool(errors.max() > _SKEWED + 2 / np.sqrt(_worth(scouts)))


def cautious_score(found: Measured, rows: np.ndarray) -> float:
    unnormalised = -float(found.model.free_energy(rows).mean())
    return unnormalised - found.log_z.log_z - found.log_z.standard_error


def row_scores(model: RBM, estimate: Estimate, rows: Dataset) -> Doubles:
    log_z = estimate.log_z
    return rows.scores(lambda block: -free_energies(model, block, log_z, QUICK) - log_z)

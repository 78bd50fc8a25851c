"""Annealed importance sampling of log Z (Salakhutdinov & Murray 2008), forwards and in reverse."""

import warnings
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .. import checks
from ..data.dataset import Dataset
from ..data.summary import Summary
from ..model import RBM, Doubles
from ..modes import Components
from ..runs.run import Run, model_and_summary
from .annealer import Units, anneal
from .interval import Estimate, mean_log_weight, mean_weight
from .reference import anneal_forwards, base_rates, fit_reference, schedule_for, surveyed

MAX_STEPS = 10**8
REFERENCES = "mixture", "base_rate"
_TRUSTED_SHARE = 0.1  # the least effective sample size, as a share of the runs
_TRUSTED_DISTANCE = 1.0  # nats between the estimates of AIS and reverse AIS
_SLIGHT_DISTANCE = 0.1  # nats: no cause for a warning, even if it is significant
_PROVEN_MISS = 1.0  # nats; an estimate this far below the mean-field bound has missed a mode


def ais(
    model: RBM | Run,
    base: ArrayLike | Summary | None = None,
    runs: int = 100,
    steps: int = 14_500,
    seed: int = 0,
    *,
    reference: str = "mixture",
    schedule: ArrayLike | None = None,
    threads: int = 1,
    progress: bool = False,
) -> Estimate:
    """Estimate log Z by annealing from a simple distribution to the model.

    The runs' mean weight estimates Z without bias, so its log tends to be too low and likelihoods
    too high. The result is that log, or the mean-field lower bound if that is higher. It warns when
    a few runs carry nearly all the weight, or when it may have missed some modes.

    Parameters
    ----------
    model : an RBM, or a run, which brings the modes that its training data led to.
    base : rows like the training data, from which the search for modes starts too.
    runs : the number of independent annealing runs.
    steps : the number of temperatures in each run. They lie closer together towards β = 1.
    reference : the distribution to start from. "mixture" has a component for each of the model's
        modes. If it fits the model poorly, the runs start from the data's clusters or base rates,
        and the mixture only checks their estimate. "base_rate" is independent units with the data's
        means, which can miss separate modes without a sign.
    schedule : the inverse temperatures, rising from 0 to 1, in place of `steps`.

    Examples
    --------
    >>> round(ais(RBM([[0.0]], [0.0], [0.0]), steps=3).log_z, 2)  # log 4
    1.39
    """
    path, how = _checked(reference, steps, schedule, runs, seed, threads, progress)
    model, summary = model_and_summary(model, base)

    if reference == "base_rate":
        start = base_rates(model, summary)
        annealed = anneal(model, start, schedule_for(start, path), rounded=False, **how)
        estimate = mean_weight(annealed.log_zs, False)
        bound = float(surveyed(model, summary).modes.log_masses[0])
        if bound < estimate.log_z + _PROVEN_MISS:
            return _checked_estimate(estimate, bound)
        warnings.warn(
            f"AIS from base rates is not to be trusted here: it gave log Z = {estimate.log_z:.1f}, "
            f"but one mode of the model alone has {bound:.1f}. It ran again from the model's modes",
            stacklevel=2,
        )
    fitted = fit_reference(model, summary, threads=threads)
    if fitted.doubt:
        warnings.warn(f"log Z may be too low: {fitted.doubt}", stacklevel=2)
    return _checked_estimate(anneal_forwards(model, fitted, path, **how)[0], fitted.bound)


def _checked_estimate(estimate: Estimate, bound: float) -> Estimate:
    runs = len(estimate.log_weights)
    if estimate.effective_sample_size < _TRUSTED_SHARE * runs:
        warnings.warn(
            f"AIS is not to be trusted here: its {runs} runs have an effective sample size of "
            f"{estimate.effective_sample_size:.1f}, so log Z may be too low; "
            "use more steps",
            stacklevel=3,
        )
    return estimate.at_least(bound)


def reverse_ais(
    model: RBM | Run,
    data: ArrayLike,
    base: ArrayLike | None = None,
    runs: int = 100,
    steps: int = 14_500,
    seed: int = 0,
    *,
    reference: str = "mixture",
    schedule: ArrayLike | None = None,
    threads: int = 1,
    progress: bool = False,
) -> Estimate:
    """A conservative log Z, by annealing back from `data` (Burda, Grosse & Salakhutdinov 2015).

    Each run starts at a random row, ideally held out, and gives a stochastic lower bound on its
    log-probability under the annealing process. Their mean is returned as the log Z that it
    implies, so `log_likelihood` with it is the paper's estimate with the free energy as control
    variate. Without a run, `base` defaults to `data`. The other parameters are those of `ais`.
    """
    path, how = _checked(reference, steps, schedule, runs, seed, threads, progress)
    rbm, summary = model_and_summary(model, base)
    starts = Dataset(rbm.as_units(data), units=rbm.visible, widths=rbm.widths)
    summary = starts if rbm is model and base is None else summary
    origins: list[Units | Components] = [base_rates(rbm, summary)]
    if reference == "mixture":
        fitted = fit_reference(rbm, summary, threads=threads)
        if fitted.close:
            origins = [fitted.mixture]
        elif isinstance(fitted.broad, Components):
            origins.append(fitted.broad)  # long runs can do better from base rates after all
    how["rounded"] = reference == "mixture"
    runs_to = (anneal(rbm, to, schedule_for(to, path), starts=starts, **how) for to in origins)
    return min((mean_log_weight(each.log_zs) for each in runs_to), key=lambda each: each.log_z)


def check_gap(forward: Estimate, reverse: Estimate) -> None:
    """Warn if the two estimates are over a nat apart, or clearly the wrong way round.

    Agreement proves nothing: both can miss the same mode.
    """
    distance = reverse.log_z - forward.log_z
    wrong_way = -distance > _SLIGHT_DISTANCE and reverse.high < forward.low
    if abs(distance) > _TRUSTED_DISTANCE and len(forward.log_weights):
        warnings.warn(
            f"log Z is not to be trusted: AIS and reverse AIS differ by {abs(distance):.1f} nats; "
            "use more steps",
            stacklevel=2,
        )
    if wrong_way:
        warnings.warn(
            f"reverse AIS is not to be trusted here: its likelihood lies {-distance:.1f} nats "
            "above the other, and should lie below. The runs from these rows do not reach all of "
            "the model's modes; use more steps, or rows like those of training",
            stacklevel=2,
        )


def _checked(
    reference: str,
    steps: int,
    schedule: ArrayLike | None,
    runs: int,
    seed: int,
    threads: int,
    progress: bool,
) -> tuple[int | Doubles, dict[str, Any]]:
    """The steps or the schedule, and the other arguments of `anneal`."""
    checks.one_of("reference", reference, REFERENCES)
    how = {
        "runs": checks.whole("runs", runs, 2),
        "seed": checks.whole("seed", seed, 0, checks.MAX_SEED),
        "threads": checks.whole("threads", threads, 1, checks.MAX_THREADS),
        "progress": progress,
    }
    if schedule is None:
        return checks.whole("steps", steps, 1, MAX_STEPS), how
    betas = np.array(schedule, np.float64)
    if betas.ndim != 1 or len(betas) < 2 or not (np.diff(betas) >= 0).all():
        raise ValueError("schedule must be a list of rising inverse temperatures")
    if (betas[0], betas[-1]) != (0, 1):
        raise ValueError(f"schedule must go from 0 to 1, not from {betas[0]} to {betas[-1]}")
    return betas, how

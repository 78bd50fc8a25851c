"""From the weights of annealing runs to an estimate of log Z and its interval."""

import math
from dataclasses import dataclass, field, replace

import numpy as np

from ..model import Doubles, log_sum_exp

_WELL_SPREAD = 0.5  # effective sample size per run, above which the weights' variance is reliable
_CLIP_BELOW = 4.0  # nats below log Z, where log weights are clipped for their variance


@dataclass(frozen=True)
class Estimate:
    """An estimate of log Z, with a 95% interval from `low` to `high`."""

    log_z: float
    low: float
    high: float
    standard_error: float
    effective_sample_size: float
    log_weights: Doubles = field(repr=False, compare=False)  # each run's own estimate of log Z

    def at_least(self, bound: float) -> "Estimate":
        """Return the estimate raised to a lower bound. The upper limit rises by as much."""
        rise = max(0.0, bound - self.log_z)
        low = max(self.low, bound)
        return replace(self, log_z=self.log_z + rise, low=low, high=self.high + rise)


def mean_weight(log_weights: Doubles, from_mixture: bool) -> Estimate:
    """The log of the mean weight, with an interval by the delta method.

    Weights are skewed: a sample that lacks its heavy runs has a low mean and a low variance at
    once. The upper limit therefore takes the Edgeworth term for skewness and, when few runs carry
    the weight, at least the variance that log-normal weights would have.
    """
    runs, effective = len(log_weights), effective_runs(log_weights)
    log_z = log_sum_exp(log_weights) - math.log(runs)
    weights = np.exp(log_weights - log_z)
    error, t = float(weights.std(ddof=1) / math.sqrt(runs)), student_975(runs - 1)
    skewness = float(np.mean((weights - weights.mean()) ** 3) / weights.std() ** 3) if error else 0
    above = (t + max(skewness, 0) * (2 * t**2 + 1) / (6 * math.sqrt(runs))) * error
    if effective < _WELL_SPREAD * runs:
        # Runs from components with no mass have tiny weights, which say nothing of the upper tail.
        floor = log_z - _CLIP_BELOW if from_mixture else -np.inf
        variance = float(np.maximum(log_weights, floor).var(ddof=1))
        log_error = (variance + math.log(-math.expm1(-variance) / runs)) / 2
        above = max(above, t * float(np.logaddexp(0, log_error)))
    # From a good mixture the weights hardly vary, so allow for modes too rare for any run to visit.
    unseen = 1 / runs if from_mixture else 0.0
    return Estimate(
        log_z, log_z - t * error - unseen, log_z + above + unseen, error, effective, log_weights
    )


def effective_runs(log_weights: Doubles) -> float:
    return math.exp(2 * log_sum_exp(log_weights) - log_sum_exp(2 * log_weights))


def student_975(degrees: int) -> float:
    """Student's 97.5% point, within 1%, which spares the library SciPy."""
    return {1: 12.706, 2: 4.303}.get(degrees, 1.96 + 2.372 / degrees + 3.7 / degrees**2)


def mean_log_weight(log_zs: Doubles) -> Estimate:
    """The mean of the logs, for reverse runs: each bounds the log-probability of its own row."""
    runs = len(log_zs)
    log_z, error = float(log_zs.mean()), float(log_zs.std(ddof=1) / math.sqrt(runs))
    margin = student_975(runs - 1) * error
    return Estimate(log_z, log_z - margin, log_z + margin, error, effective_runs(-log_zs), log_zs)

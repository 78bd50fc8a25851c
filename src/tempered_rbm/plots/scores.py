"""Log-likelihoods for the figures and the report: of simple rivals, and of many models quickly."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .. import checks
from ..annealing.annealer import seconds_a_step
from ..annealing.reference import anneal_forwards, fit_reference
from ..data import Dataset, Summary
from ..exact import exact_log_z, log_likelihood
from ..model import RBM, Doubles
from ..runs.run import Run

SHORT_RUNS = 64
_SHORT_SECONDS = 0.7
_TRUSTED_SHARE = 0.1  # of the runs, as effective samples


class Likelihood(NamedTuple):
    """A mean log-likelihood with its 95% interval."""

    value: float
    low: float
    high: float
    trusted: bool = True


class Rival(NamedTuple):
    name: str
    value: float
    from_training: bool  # if not, it was fitted to the very rows that it scores


def rivals(run: Run, data: Dataset, rows: NDArray[np.uint8]) -> tuple[Rival, Rival]:
    """Independent units and the Bernoulli mixture on `rows`, which are all or some of `data`."""
    kept = run._data
    source, clusters = kept or data, (kept and kept.clusters) or data.clusters
    means = (source.means * source.rows + 1) / (source.rows + 2)  # Laplace's rule
    return (
        Rival("Independent units", _mixture_score(np.ones(1), means[None], rows), bool(kept)),
        Rival(
            "Bernoulli mixture", _mixture_score(*clusters[:2], rows), bool(kept and kept.clusters)
        ),
    )


def _mixture_score(
    shares: NDArray[np.floating], means: NDArray[np.floating], rows: NDArray[np.uint8]
) -> float:
    on: Doubles = means.astype(np.float64)
    odds, offsets = np.log(on / (1 - on)).T, np.log(shares) + np.log1p(-on).sum(axis=1)
    joints = (block @ odds + offsets for _, block in checks.binary_blocks("data", rows))
    return float(sum(np.logaddexp.reduce(joint, axis=1).sum() for joint in joints) / len(rows))


def exact_score(model: RBM, rows: NDArray[np.uint8]) -> Likelihood:
    value = float(log_likelihood(model, rows, exact_log_z(model)).mean())
    return Likelihood(value, value, value)


def short_steps(model: RBM) -> int:
    return int(
        np.clip(_SHORT_SECONDS / SHORT_RUNS / seconds_a_step(*model.weights.shape), 100, 1000)
    )


def short_score(model: RBM, rows: NDArray[np.uint8], summary: Summary | None) -> Likelihood:
    """By a short AIS. `ais` itself would spend longer than this on its reference alone."""
    steps = short_steps(model)
    reference = fit_reference(model, summary, max(20, steps // 10))
    estimate, _ = anneal_forwards(model, reference, steps, runs=SHORT_RUNS, seed=0)
    unnormalised = float(log_likelihood(model, rows, 0).mean())
    trusted = (
        estimate.effective_sample_size >= _TRUSTED_SHARE * SHORT_RUNS
        and reference.bound < estimate.log_z + 1
    )
    value, low, high = (unnormalised - z for z in (estimate.log_z, estimate.high, estimate.low))
    return Likelihood(value, low, high, trusted)

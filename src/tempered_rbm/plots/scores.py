"""Log-likelihoods for the figures and the report: of RBMs, and of simple baselines."""

from typing import NamedTuple

from ..annealing.interval import Estimate
from ..annealing.likelihood import log_likelihood
from ..data.dataset import Dataset
from ..exact import exact_log_z
from ..model import RBM
from ..runs.run import Run


class Likelihood(NamedTuple):
    """A mean log-likelihood with its 95% interval."""

    value: float
    low: float
    high: float


class Rival(NamedTuple):
    name: str
    value: float
    from_training: bool  # if not, it was fitted to the very rows that it scores


def rivals(run: Run, data: Dataset, rows: Dataset) -> tuple[Rival, Rival]:
    """Return two baselines' scores on `rows`: independent columns, and a mixture of those.

    They are fitted to the training rows if the run kept their summary, and otherwise to `data`.
    """
    kept = run._data
    source, clusters = kept or data, (kept and kept.clusters) or data.clusters
    independent, mixed = map(rows.scores, (source.independent_scores, clusters.log_likelihoods))
    mixture = "Latent classes" if run.model.has_groups else "Bernoulli mixture"
    return (
        Rival("Independent units", float(independent.mean()), bool(kept)),
        Rival(mixture, float(mixed.mean()), bool(kept and kept.clusters)),
    )


def likelihood(model: RBM, rows: Dataset, estimate: Estimate | None = None) -> Likelihood:
    """Return the rows' mean log-likelihood, from an estimate of log Z or else by enumeration."""
    log_z = estimate.log_z if estimate else exact_log_z(model)
    value = float(rows.scores(lambda block: log_likelihood(model, block, log_z)).mean())
    if not estimate:
        return Likelihood(value, value, value)
    return Likelihood(*(value + log_z - each for each in (log_z, estimate.high, estimate.low)))

"""Log-likelihoods for the figures and the report: of simple baselines, and of RBMs quickly."""

from typing import NamedTuple

from ..annealing.validation import measured
from ..data.dataset import Dataset
from ..data.summary import Summary
from ..exact import exact_log_z, log_likelihood
from ..model import RBM
from ..runs.run import Run

_SHORT_SECONDS = 0.7
_TRUSTED_SHARE = 0.1  # the least effective sample size, as a share of the AIS runs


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


def mean_score(model: RBM, rows: Dataset, log_z: float) -> float:
    return float(rows.scores(lambda block: log_likelihood(model, block, log_z)).mean())


def exact_score(model: RBM, rows: Dataset) -> Likelihood:
    value = mean_score(model, rows, exact_log_z(model))
    return Likelihood(value, value, value)


def short_score(model: RBM, rows: Dataset, summary: Summary | None) -> Likelihood:
    """Return the rows' mean log-likelihood by a short AIS."""
    found = measured(model, summary, _SHORT_SECONDS)
    estimate = found.log_z
    unnormalised = mean_score(model, rows, estimate.log_z) + estimate.log_z
    trusted = estimate.effective_sample_size >= _TRUSTED_SHARE * len(estimate.log_weights)
    value, low, high = (unnormalised - z for z in (estimate.log_z, estimate.high, estimate.low))
    return Likelihood(value, low, high, trusted)

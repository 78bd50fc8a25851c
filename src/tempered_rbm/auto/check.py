"""Compares a trained model with its data by AIS samples and not by the training chains."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..annealing.validation import Measured, measured
from ..data.dataset import Dataset
from ..model import RBM, Doubles
from ..runs.advice import FitCheck
from .statistics import are_among, compared, weighted

_RUNS = 384
_FIXED_SECONDS, _SHARE_OF_TRAINING = 0.3, 0.08
_SCORED_CELLS = 2**19
# Standard deviations between the means of separate clusters. Halving a uniform cloud gives 3.5.
_SEPARATE = 4.5


class Checked(NamedTuple):
    check: FitCheck
    found: Measured


def check_fit(
    model: RBM,
    data: Dataset,
    training_seconds: float,
    threads: int = 1,
    split: tuple[Dataset, Dataset] | None = None,
    attempt: int = 0,
) -> Checked:
    """Compare the model's samples with the data, in a time that grows with `training_seconds`.

    `split` is the training rows and the held-out rows, if any were held out. Each `attempt` draws
    new samples.
    """
    seed = 4 + 10 * attempt
    seconds = _FIXED_SECONDS + _SHARE_OF_TRAINING * training_seconds
    found = measured(model, data, seconds, threads, _RUNS, seed)
    samples = weighted(found.runs)
    completed = data.rows_completed_by(model)
    rows = completed[: max(1000, _SCORED_CELLS // max(model.visible, model.hidden))]
    of_data = data.clusters.log_joint(rows).astype(np.float64)
    groups = _groups(of_data)
    of_samples = data.clusters.log_joint(samples.rows).astype(np.float64)
    members, weights = _memberships(of_samples, of_data, groups), samples.weights
    shares = weights @ members
    variances = weights**2 @ (members - shares) ** 2 / (weights @ weights) / samples.size
    gains = -model.free_energy(rows) - found.log_z.log_z - data.independent_scores(rows)
    check = FitCheck(
        data_shares=tuple((data.clusters.shares @ groups).tolist()),
        model_shares=tuple(shares.tolist()),
        errors=tuple(np.sqrt(variances).tolist()),
        gain=float(gains.mean()),
        effective_sample_size=samples.size,
        statistics=compared(samples, data, completed),
        copies=float(weights @ are_among(samples.rows, data)),
    )
    if split:
        trained, held_out = split
        check = replace(
            check,
            held_out_copies=float(are_among(held_out.some_rows(), trained).mean()),
            held_out_independent=float(held_out.scores(trained.independent_scores).mean()),
        )
    return Checked(check, found)


def _groups(of_data: Doubles) -> Doubles:
    """Return a 0/1 matrix (cluster, group) that merges each cluster with a larger one it overlaps.

    How a model divides its mass among overlapping clusters says little about its fit.
    """
    nearest, count = of_data.argmax(axis=1), of_data.shape[1]
    means, variances = np.zeros((2, count, count))  # of the log-odds between two clusters
    for cluster in np.unique(nearest):
        own = of_data[nearest == cluster]
        ratios = own[:, [cluster]] - own
        means[cluster], variances[cluster] = ratios.mean(axis=0), ratios.var(axis=0)
    seen = np.isin(np.arange(count), nearest)
    separations = (means + means.T) / np.sqrt((variances + variances.T) / 2 + 1e-9)
    separations *= np.outer(seen, seen)

    leaders, group = [0], np.zeros(count, int)
    for cluster in range(1, count):
        group[cluster] = np.argmin([*separations[cluster, leaders], _SEPARATE])
        if group[cluster] == len(leaders):
            leaders.append(cluster)
    return np.eye(len(leaders))[group]


def _memberships(of_samples: Doubles, of_data: Doubles, groups: Doubles) -> Doubles:
    """Return each sample's probability of each group, and in a last column whether it is far.

    A far sample scores below nearly every row of the data, by over two standard deviations.
    """
    usual, best = of_data.max(axis=1), of_samples.max(axis=1, keepdims=True)
    far = best < np.quantile(usual, 0.005) - 2 * usual.std() - 1
    parts = np.exp(of_samples - best) @ groups
    return np.hstack([parts / parts.sum(axis=1, keepdims=True) * ~far, far])

"""Compares a trained model with its data by annealing, which owes the training chains nothing."""

import numpy as np

from ..data import Dataset
from ..model import RBM, Doubles
from ..runs.advice import FitCheck
from ..visible import softplus
from .annealer import seconds_a_step
from .reference import SCOUT_STEPS, anneal_forwards, fit_reference

_RUNS = 512
_FIXED_SECONDS, _SHARE_OF_TRAINING = 0.4, 0.05
_MOST_STEPS = 10_000
_SCORED_CELLS = 2**19
_SEPARATE = 4.5  # deviations between two clusters' means; cutting one even cloud in two gives 3.5


def check_fit(
    model: RBM, data: Dataset, gibbs_steps: int, threads: int = 1
) -> tuple[FitCheck, np.ndarray]:
    """`gibbs_steps` is what training took, over all chains. It sets the effort."""
    allowed = (
        _FIXED_SECONDS / seconds_a_step(*model.weights.shape) + _SHARE_OF_TRAINING * gibbs_steps
    )
    steps = int(np.clip(allowed / 2 / _RUNS, 30, SCOUT_STEPS))
    reference = fit_reference(model, data, steps, threads)
    if not reference.close:
        steps = int(np.clip(allowed / 2 / _RUNS, steps, _MOST_STEPS))
    estimate, runs = anneal_forwards(model, reference, steps, runs=_RUNS, seed=4, threads=threads)

    rows = data.some_rows()[: max(1000, _SCORED_CELLS // max(model.visible, model.hidden))]
    weights = np.exp(runs.log_zs - estimate.log_z) / _RUNS
    of_data = data.clusters.log_joint(rows).astype(np.float64)
    groups = _groups(of_data)
    members = _memberships(data.clusters.log_joint(runs.rows).astype(np.float64), of_data, groups)
    shares = weights @ members
    errors = np.sqrt(weights**2 @ (members - shares) ** 2)
    odds = data.base_rates.astype(np.float64)
    independent = rows.mean(axis=0) @ odds - softplus(odds).sum()
    return FitCheck(
        data_shares=tuple((data.clusters.shares @ groups).tolist()),
        model_shares=tuple(shares.tolist()),
        errors=tuple(errors.tolist()),
        gain=float(-model.free_energy(rows).mean() - estimate.log_z - independent),
        effective_sample_size=estimate.effective_sample_size,
    ), reference.modes.means


def _groups(of_data: Doubles) -> Doubles:
    """(cluster, group) of 0/1: a cluster joins a larger one that no gap parts it from.

    How a model divides its mass among the pieces of one cloud says little about it.
    """
    nearest, count = of_data.argmax(axis=1), of_data.shape[1]

    def separation(one: int, other: int) -> float:
        ratios = of_data[:, one] - of_data[:, other]
        ours, theirs = ratios[nearest == one], ratios[nearest == other]
        if not (len(ours) and len(theirs)):
            return 0.0
        return (ours.mean() - theirs.mean()) / np.sqrt((ours.var() + theirs.var()) / 2 + 1e-9)

    leaders, group = [0], np.zeros(count, int)
    for cluster in range(1, count):
        separations = [separation(cluster, leader) for leader in leaders]
        group[cluster] = np.argmin([*separations, _SEPARATE])
        if group[cluster] == len(leaders):
            leaders.append(cluster)
    return np.eye(len(leaders))[group]


def _memberships(of_samples: Doubles, of_data: Doubles, groups: Doubles) -> Doubles:
    """Each sample's part in each group, and in a last column whether it is far from them all.

    Far is less likely than nearly every row of the data, by twice the spread among those rows.
    """
    usual, best = of_data.max(axis=1), of_samples.max(axis=1, keepdims=True)
    far = best < np.quantile(usual, 0.005) - 2 * usual.std() - 1
    parts = np.exp(of_samples - best) @ groups
    return np.hstack([parts / parts.sum(axis=1, keepdims=True) * ~far, far])

"""A mixture of independent units: what generates a clustered set, and a baseline for any other."""

from dataclasses import dataclass

import numpy as np

MOST_ROUNDS, PATIENCE = 60, 4
_NEGLIGIBLE = -40  # a log-posterior; lower ones would make slow subnormal numbers


@dataclass(frozen=True)
class BernoulliMixture:
    shares: np.ndarray  # (clusters,)
    means: np.ndarray  # (clusters, columns)

    def log_likelihood(self, rows: np.ndarray) -> float:
        return float(np.logaddexp.reduce(self._log_joint(rows), axis=1).mean())

    def shares_among(self, rows: np.ndarray) -> np.ndarray:
        """The rows' mean posterior; unlike a vote it is unbiased where clusters overlap."""
        joint = self._log_joint(rows)
        return np.exp(joint - np.logaddexp.reduce(joint, axis=1, keepdims=True)).mean(axis=0)

    def _log_joint(self, rows: np.ndarray) -> np.ndarray:
        on, off = np.log(self.means), np.log1p(-self.means)
        precision = np.float32 if rows.dtype == np.float32 else np.float64
        return rows @ (on - off).T.astype(precision) + off.sum(axis=1) + np.log(self.shares)


def fitted_mixture(
    rows: np.ndarray, validation: np.ndarray, components: int, pseudo_count: float
) -> BernoulliMixture:
    """By expectation-maximisation from random memberships; the round that validates best."""
    rows, validation = rows.astype(np.float32), validation.astype(np.float32)
    members = np.random.default_rng(0).dirichlet(np.ones(components), len(rows)).astype(np.float32)
    tried: list[BernoulliMixture] = []
    scores: list[float] = []
    while len(tried) < MOST_ROUNDS and (not tried or len(tried) - np.argmax(scores) <= PATIENCE):
        sizes = members.sum(axis=0, dtype=np.float64) + 2 * pseudo_count
        counts = np.minimum(
            members.T @ rows + np.float64(pseudo_count), sizes[:, None] - pseudo_count
        )
        tried.append(BernoulliMixture(sizes / sizes.sum(), counts / sizes[:, None]))
        scores.append(tried[-1].log_likelihood(validation))
        joint = tried[-1]._log_joint(rows)
        members = np.exp(np.maximum(joint - joint.max(axis=1, keepdims=True), _NEGLIGIBLE))
        members = (members / members.sum(axis=1, keepdims=True)).astype(np.float32)
    return tried[np.argmax(scores)]

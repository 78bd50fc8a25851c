"""Work beside the hot path: the estimator's other methods."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse
from sklearn.neural_network import BernoulliRBM

from benchmarks.table import Row, part_of
from benchmarks.timing import calls, interleave
from tempered_rbm.estimator import TemperedRBM


def estimator() -> Iterator[Row]:
    random = np.random.default_rng(0)
    wide = sparse.random_array((1000, 60_000), density=0.001, rng=random).tocsr().ceil()
    ours, theirs = (rbm(32, n_iter=1, random_state=0).fit(wide[:20]) for rbm in _ESTIMATORS)
    times = interleave(
        calls(lambda: ours.score_samples(wide)), calls(lambda: theirs.score_samples(wide))
    )
    yield part_of("`score_samples`, 1,000 × 60,000 sparse", times[0], "scikit-learn", times[1])

    rows = (random.random((10, 64)) < 0.3).astype(np.float64)
    ours, theirs = (rbm(32, random_state=0) for rbm in _ESTIMATORS)
    times = interleave(
        calls(lambda: ours.partial_fit(rows)), calls(lambda: theirs.partial_fit(rows))
    )
    yield part_of("`partial_fit` of 10 rows, 64 × 32", times[0], "scikit-learn", times[1])


_ESTIMATORS = TemperedRBM, BernoulliRBM

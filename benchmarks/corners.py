"""Work beside the hot path: reading a table, and the estimator's other methods."""

import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.neural_network import BernoulliRBM

from benchmarks.table import Row, part_of
from benchmarks.timing import Timer, elapsed, interleave
from tempered_rbm import read_table
from tempered_rbm.estimator import TemperedRBM


def reading() -> Iterator[Row]:
    random = np.random.default_rng(0)
    words = np.array(["never", "seldom", "sometimes", "often", "nearly always"])
    tables = {
        "20,000 × 784 bits": random.integers(2, size=(20_000, 784)),
        "300,000 × 30 bits": random.integers(2, size=(300_000, 30)),
        "300,000 × 30 words": words[random.integers(5, size=(300_000, 30))],
        "5,000 × 784 fractions": random.random((5000, 784)).round(6),
    }
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        for name, cells in tables.items():
            pd.DataFrame(cells).add_prefix("q").to_csv(path, index=False)
            ours, pandas = interleave(
                _calls(lambda: read_table(path)), _calls(lambda: pd.read_csv(path))
            )
            yield part_of(f"Reading {name} as text", ours, "pandas", pandas)


def estimator() -> Iterator[Row]:
    random = np.random.default_rng(0)
    wide = sparse.random_array((1000, 60_000), density=0.001, rng=random).tocsr().ceil()
    ours, theirs = (rbm(32, n_iter=1, random_state=0).fit(wide[:20]) for rbm in _ESTIMATORS)
    times = interleave(
        _calls(lambda: ours.score_samples(wide)), _calls(lambda: theirs.score_samples(wide))
    )
    yield part_of("`score_samples`, 1,000 × 60,000 sparse", times[0], "scikit-learn", times[1])

    rows = (random.random((10, 64)) < 0.3).astype(np.float64)
    ours, theirs = (rbm(32, random_state=0) for rbm in _ESTIMATORS)
    times = interleave(
        _calls(lambda: ours.partial_fit(rows)), _calls(lambda: theirs.partial_fit(rows))
    )
    yield part_of("`partial_fit` of 10 rows, 64 × 32", times[0], "scikit-learn", times[1])


_ESTIMATORS = TemperedRBM, BernoulliRBM


def _calls(work: Callable[[], object]) -> Timer:
    return lambda calls: sum(elapsed(work) for _ in range(calls)) / calls

"""The quick ways through `partial_fit` and `score_samples` give the answers of the plain ways."""

import hashlib
import pickle
import tracemalloc
from unittest.mock import patch

import numpy as np
import oracle
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

from tempered_rbm import CD, PT
from tempered_rbm.estimator import TemperedRBM

ROWS = (np.arange(60 * 7).reshape(60, 7) ** 2 % 11 < 4).astype(float)
LEARNED = "components_", "intercept_visible_", "intercept_hidden_", "h_samples_"


def assert_same(one, other):
    for name in LEARNED:
        assert_array_equal(getattr(one, name), getattr(other, name), strict=True)


def diverge(rbm):
    rate = rbm.learning_rate
    with pytest.raises(FloatingPointError):
        rbm.set_params(learning_rate=1e9).partial_fit(ROWS[:5])
    rbm.set_params(learning_rate=rate)


def interrupt(rbm):
    late = patch("tempered_rbm.engine.loop.Loop.saved", side_effect=KeyboardInterrupt)
    with late, pytest.raises(KeyboardInterrupt):
        rbm.partial_fit(ROWS[:5])


@pytest.mark.parametrize(
    "options",
    [{}, {"centred": True}, {"sampler": CD(1)}, {"sampler": PT(3, reference="base_rate")}],
    ids=["pcd", "centred", "cd", "pt"],
)
def test_neither_pickling_nor_a_failed_update_changes_what_follows(options):
    plain, troubled = (TemperedRBM(5, random_state=0, **options) for _ in range(2))
    for batch in np.split(ROWS[:15], 3):
        troubled = pickle.loads(pickle.dumps(troubled)).partial_fit(batch)
        diverge(troubled)
        interrupt(troubled)
        assert_same(plain.partial_fit(batch), troubled)


CHANGES = {
    "nothing": lambda rbm: None,
    "a weight in place": lambda rbm: rbm.components_.__setitem__((0, 0), 2),
    "the chains in place": lambda rbm: rbm.h_samples_.fill(1),
    "a new bias": lambda rbm: setattr(rbm, "intercept_hidden_", np.ones(5)),
    "a parameter": lambda rbm: rbm.set_params(learning_rate=0.5, sampler=CD(2)),
    "a smaller batch": lambda rbm: rbm.partial_fit(ROWS[:2]),
    "a fit": lambda rbm: rbm.fit(ROWS),
    "a fresh start": lambda rbm: delattr(rbm, "components_"),
}


@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.parametrize("options", [{}, {"centred": True, "optimizer": "momentum"}], ids=str)
def test_the_loop_that_is_kept_between_batches_gives_what_a_new_one_gives(change, options):
    live, pickled = (TemperedRBM(5, random_state=0, **options) for _ in range(2))
    for batch in np.split(ROWS[:20], 4):
        pickled = pickle.loads(pickle.dumps(pickled))
        assert b"Loop" not in pickle.dumps(live)
        assert_same(live.partial_fit(batch), pickled.partial_fit(batch))
        for rbm in live, pickled:
            CHANGES[change](rbm)


@pytest.mark.parametrize(
    ("centred", "digest"), [(False, "e87a2e693d7f9df6"), (True, "49d2168d58f3eaae")]
)
def test_partial_fit_gives_the_bits_of_release_1(centred, digest):
    rbm = TemperedRBM(5, random_state=0, centred=centred)
    for batch in np.split(ROWS, 6) + np.split(ROWS * 0.75, 6):
        rbm.partial_fit(batch)
    content = b"".join(getattr(rbm, name).tobytes() for name in LEARNED)
    assert hashlib.sha256(content).hexdigest()[:16] == digest


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (ROWS[:5] * np.nan, "contains NaN"),
        (ROWS[:5, :6], "6 features"),
        (ROWS[:0], "0 sample"),
        (ROWS[0], "Expected 2D"),
        (ROWS[:5] * 1j, "Complex"),
    ],
)
def test_a_later_batch_is_still_validated(rows, message):
    with pytest.raises(ValueError, match=message):
        TemperedRBM(5).partial_fit(ROWS[:5]).partial_fit(rows)


def test_a_later_batch_is_still_clipped_and_held_to_names_and_parameters():
    rbm, plain = (TemperedRBM(5, random_state=0).partial_fit(ROWS) for _ in range(2))
    with pytest.warns(UserWarning, match="clipped"):
        assert_same(rbm.partial_fit(ROWS * 2), plain.partial_fit(ROWS))
    with pytest.raises(ValueError, match="n_iter must"):
        rbm.set_params(n_iter=-1).partial_fit(ROWS)
    with pytest.warns(UserWarning, match="feature names"):
        TemperedRBM(5).partial_fit(pd.DataFrame(ROWS).add_prefix("x")).partial_fit(ROWS)


def wide(units, hidden, dtype=float, order="C"):
    random, rbm = np.random.default_rng(0), TemperedRBM(random_state=1)
    rbm.components_ = random.normal(size=(hidden, units)).astype(dtype, order)
    rbm.intercept_hidden_, rbm.intercept_visible_ = (
        random.normal(size=size).astype(dtype) for size in (hidden, units)
    )
    return rbm


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array, sparse.csc_matrix])
@pytest.mark.parametrize(("dtype", "order"), [(float, "C"), (float, "F"), (np.float32, "F")])
@pytest.mark.parametrize("density", [0, 0.01, 0.5])
def test_the_pseudo_likelihood_is_that_of_two_free_energies(
    form, dtype, order, density, monkeypatch
):
    monkeypatch.setattr("tempered_rbm.estimator.scores._CELLS_AT_ONCE", 100)
    rbm, random = wide(200, 4, dtype, order), np.random.default_rng(2)
    rows = (random.random((60, 200)) < density) * random.choice([1, 0.25], (60, 200))
    flipped, cells = rows.copy(), (np.arange(60), np.random.RandomState(1).randint(0, 200, 60))
    flipped[cells] = 1 - rows[cells]
    gaps = oracle.free_energy(rbm.model_, rows) - oracle.free_energy(rbm.model_, flipped)
    assert_allclose(rbm.score_samples(form(rows.astype(dtype))), -200 * np.logaddexp(0, gaps), 1e-9)


@pytest.mark.parametrize("dtype", [np.float32, float])
def test_sparse_rows_are_scored_without_a_dense_row_or_a_copy_of_the_weights(dtype):
    rbm, rows = wide(200_000, 4, dtype), sparse.eye_array(20, 200_000, format="csr")
    rbm.score_samples(rows[:1])
    tracemalloc.start()
    try:
        rbm.score_samples(rows)
        assert tracemalloc.get_traced_memory()[1] < 200_000
    finally:
        tracemalloc.stop()


def test_parameters_that_cannot_be_scored_are_named():
    rbm = wide(7, 4)
    rbm.components_[1] = np.nan
    with pytest.raises(ValueError, match="NaN or infinity"):
        rbm.score_samples(ROWS)
    rbm.intercept_hidden_ = np.zeros(1)
    with pytest.raises(ValueError, match=r"intercept_hidden_ of shape \(1,\)"):
        rbm.score_samples(ROWS)

"""TemperedRBM's updates, chains and likelihood, against exact answers."""

import pickle
from itertools import product

import numpy as np
import oracle
import pytest
from library.support import FIXTURES, binary_rows
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone

from tempered_rbm import CD, PCD, PT, PTEE, train
from tempered_rbm.estimator import TemperedRBM

ROWS = (np.random.default_rng(0).random((25, 7)) < np.linspace(0.1, 0.9, 7)).astype(float)
METHODS = [
    (PCD(1), False),
    (CD(2), True),
    (PT(3), False),
    (PTEE(4, 2, reference="base_rate"), True),
    (PT(4, reference="matched", adaptive=True, weighted=True), True),
]


def digest(rbm):
    parts = rbm.components_, rbm.intercept_visible_, rbm.intercept_hidden_, rbm.h_samples_
    return b"".join(part.tobytes() for part in parts)


def assigned(weights, **parameters):
    rbm = TemperedRBM(random_state=0, **parameters)
    rbm.components_ = np.array(weights, float)
    rbm.intercept_hidden_, rbm.intercept_visible_ = map(np.zeros, rbm.components_.shape)
    return rbm


@pytest.mark.parametrize(("sampler", "centred"), [(None, None), ("ptee", None), *METHODS[1:]])
def test_fit_is_train_at_a_constant_rate(sampler, centred):
    rbm = TemperedRBM(5, n_iter=50, random_state=4, sampler=sampler, centred=centred)
    run = train(
        ROWS,
        {None: PCD(1), "ptee": PTEE()}.get(sampler, sampler),
        hidden=5,
        updates=50 * 3,
        batch_size=10,
        learning_rate=0.1,
        final_learning_rate=0.1,
        seed=4,
        centred=bool(centred),
    )
    assert rbm.fit(ROWS.astype(np.float32)).model_.digest == run.model.digest
    assert rbm.h_samples_.shape == (10, 5)


@pytest.mark.parametrize(("sampler", "centred"), METHODS)
def test_partial_fit_after_fit_and_pickling_is_one_unbroken_run(sampler, centred):
    rows = np.vstack([ROWS, 1 - ROWS])  # means of 1/2 give the same base rates for any count

    def fitted(passes):
        options = {"sampler": sampler, "centred": centred, "random_state": 1}
        return TemperedRBM(5, batch_size=len(rows), n_iter=passes, **options).fit(rows)

    rbm = fitted(35)
    for _ in range(10):  # across an adaptation, at update 40
        rbm = pickle.loads(pickle.dumps(rbm)).partial_fit(rows)
    assert digest(rbm) == digest(fitted(45)) != digest(fitted(44))


@pytest.mark.parametrize("rows", [1, 3, 10, 25])
@pytest.mark.parametrize("sampler", [PCD(1), PT(2, ladder=[1, 0.999])])
def test_partial_fit_is_one_step_along_the_mean_gradient(rows, sampler):
    rbm = assigned(np.random.default_rng(1).normal(size=(3, 7)), sampler=sampler)
    negative = np.arange(7) % 2.0
    rbm.intercept_visible_ = 80 * negative - 40  # every chain then shows this state
    before = rbm.model_
    expected = oracle.ascend(before, oracle.gradient(before, ROWS[:rows], negative[None]), 0.1)
    rbm.partial_fit(ROWS[:rows])
    assert_allclose(rbm.components_.T, expected.weights, atol=1e-5)
    assert_allclose(rbm.intercept_visible_, expected.visible_bias, atol=1e-5)
    assert_allclose(rbm.intercept_hidden_, expected.hidden_bias, atol=1e-5)


def test_chains_last_through_batches_of_any_size_and_can_be_assigned():
    rbm = assigned([[80.0]], learning_rate=1e-3, batch_size=4)  # v and h copy each other
    rbm.intercept_hidden_ -= 40
    rbm.intercept_visible_ -= 40
    for chains in [[0], [1], [1], [0]], [[1], [0], [1], [1]]:
        rbm.h_samples_ = np.array(chains)
        for rows in 1, 9, 4:
            assert_array_equal(rbm.partial_fit(np.ones((rows, 1))).h_samples_, chains)


@pytest.mark.parametrize(("sampler", "centred"), METHODS)
def test_parameters_may_change_between_calls_of_partial_fit(sampler, centred):
    rbm = TemperedRBM(5, learning_rate=1e-4, random_state=0).fit(ROWS)
    weights = rbm.components_
    rbm.set_params(sampler=sampler, centred=centred, batch_size=4)
    for rows in 1, 17, 4:
        rbm.partial_fit(ROWS[:rows])
    assert rbm.h_samples_.shape == (4, 5)
    assert 0 < abs(rbm.components_ - weights).max() < 1e-3


def test_centring_in_partial_fit_uses_the_means_of_all_rows_so_far():
    rbm = TemperedRBM(3, n_iter=0, centred=True, random_state=0).fit(ROWS)
    negative = np.arange(7) % 2.0
    rbm.intercept_visible_ = 80 * negative - 40
    before, offsets = rbm.model_, (np.vstack([ROWS, ROWS[:2]]).mean(axis=0), np.full(3, 0.5))
    step = oracle.gradient(before, ROWS[:2], negative[None], offsets=offsets)
    expected = oracle.ascend(before, step, 0.1).weights
    assert_allclose(rbm.partial_fit(ROWS[:2]).components_.T, expected, atol=1e-6)


def test_weights_alone_are_a_warm_start():
    rbm = TemperedRBM(learning_rate=1e-4)
    rbm.components_ = np.full((2, 7), 3.0)
    with pytest.raises(ValueError, match="6 columns, but the model has 7"):
        rbm.partial_fit(ROWS[:, :6])
    assert_allclose(rbm.partial_fit(ROWS).components_, 3, atol=1e-3)


def test_a_failed_partial_fit_loses_nothing():
    rbm, untouched = (TemperedRBM(5, random_state=0).fit(ROWS) for _ in range(2))
    with pytest.raises(FloatingPointError):
        rbm.set_params(learning_rate=1e9).partial_fit(ROWS)
    rbm.set_params(learning_rate=0.1)
    assert digest(rbm.partial_fit(ROWS)) == digest(untouched.partial_fit(ROWS))


def test_log_likelihood_is_exact_where_a_layer_is_small():
    rbm = TemperedRBM(300, random_state=0).fit(ROWS)
    assert_allclose(rbm.log_likelihood(ROWS), oracle.log_likelihood(rbm.model_, ROWS))
    assert_allclose(rbm.log_likelihood(ROWS, log_z=0), -oracle.free_energy(rbm.model_, ROWS))


@pytest.mark.parametrize("fit_first", [False, True])
def test_log_likelihood_of_a_large_model_is_close_by_ais(fit_first):
    # Ten unconnected copies of a small model: too large to enumerate, but of known likelihood.
    random = np.random.default_rng(2)
    part = oracle.Model(random.normal(size=(4, 4)), np.zeros(4), np.zeros(4))
    rows = random.integers(0, 2, (5, 40)).astype(float)
    rbm = assigned(np.eye(40), n_components=40, n_iter=0)
    if fit_first:
        rbm.fit(rows)
    rbm.components_ = np.kron(np.eye(10), part.weights.T)
    exact = oracle.log_likelihood(part, rows.reshape(5, 10, 4)).sum(axis=1)
    assert_allclose(rbm.log_likelihood(rows), exact, atol=0.05)


def test_the_score_of_probabilities_is_the_expected_log_likelihood():
    rbm, on = TemperedRBM(3, random_state=0).fit(ROWS), np.linspace(0.8, 0.3, 7)
    states = oracle.all_states(7)
    chances = np.where(states, on, 1 - on).prod(axis=1)
    expected = chances @ oracle.log_likelihood(rbm.model_, states)
    assert rbm.score(np.tile(on, (40_000, 1))) == pytest.approx(expected, abs=0.04)


@pytest.mark.filterwarnings("ignore")  # of scikit-learn's version, and of auto's advice
@pytest.mark.parametrize(
    ("release", "name"),
    [(1, "pcd"), (2, "ptee"), (2, "recommended"), *product((2, 3), ("pcd", "pt", "auto"))],
)
def test_an_estimator_that_an_earlier_release_pickled_carries_on_as_it_did_there(release, name):
    kept = pickle.loads((FIXTURES / f"estimators-of-release-{release}.pickle").read_bytes())
    rbm, fitted, after_three_more = kept[name]
    rows, updates = binary_rows(12, 6), rbm._progress.updates
    assert rbm.model_.digest == fitted
    assert_allclose(rbm.log_likelihood(rows), oracle.log_likelihood(rbm.model_, rows))
    for _ in range(3):
        rbm.partial_fit(rows)
    if name == "auto":  # whose mixture and rounds give other bits than then
        assert rbm.model_.digest != fitted and rbm._progress.updates == updates + 3
    else:
        assert rbm.model_.digest == after_three_more
        assert clone(rbm).fit(rows).model_.digest == fitted

"""Optimisers and penalties against plain NumPy; validation; starting from another run."""

from dataclasses import dataclass

import numpy as np
import oracle
import pytest
from library.cases import assert_same_run
from library.support import binary_rows, clustered_rows, flat, random_model
from numpy.testing import assert_allclose, assert_array_equal

from tempered_rbm import PCD, PT, Sampler, exact_log_z, load_run, log_likelihood, train
from tempered_rbm.data import binarize
from tempered_rbm.estimator import TemperedRBM
from tempered_rbm.runs.run import Score, best_of

DATA, NEGATIVES = binary_rows(8, 19), binary_rows(8, 19, seed=1)
QUIET = {"check": False, "hidden": 18, "batch_size": 8}


@dataclass(frozen=True)
class Fixed(Sampler):
    def start(self, model, count, rng):
        return {}

    def step(self, model, state, batch, rng):
        return state, NEGATIVES


def by_the_book(model, updates, rate, centred, optimizer, weight_decay=0.0, l1=0.0, student=0.0):
    """Each optimiser on the centred parameters, from which the plain ones follow."""
    model = oracle.Model(*(np.float64(getattr(model, name)) for name in oracle.Model._fields))
    data, mean, square = 1.0 * DATA, [0, 0, 0], [0, 0, 0]
    mu, lam = data.mean(axis=0) * centred, np.full(18, 0.5) * centred
    for t in range(1, updates + 1):
        plain = oracle.gradient(model, data, 1.0 * NEGATIVES)
        slope = oracle.gradient(model, data, 1.0 * NEGATIVES, offsets=(mu, lam)).weights
        slope -= weight_decay * model.weights + l1 * np.sign(model.weights)
        slope += oracle.student_slope(model.weights, student, 0.3)
        slope /= 1 + rate * student / (0.3**2 + model.weights**2)  # which makes its step implicit
        steps = []
        for i, g in enumerate([slope, plain.visible_bias, plain.hidden_bias]):
            mean[i], square[i] = 0.9 * mean[i] + 0.1 * g, 0.999 * square[i] + 0.001 * g**2
            adam = mean[i] / (1 - 0.9**t) / (np.sqrt(square[i] / (1 - 0.999**t)) + 1e-8)
            steps.append({"sgd": g, "momentum": mean[i], "adam": adam}[optimizer])
        direction = steps[0], steps[1] - steps[0] @ lam, steps[2] - mu @ steps[0]
        lam = (0.99 * lam + 0.01 * oracle.hidden_probabilities(model, data).mean(axis=0)) * centred
        model = oracle.ascend(model, direction, rate)
    return model


@pytest.mark.parametrize("centred", [False, True])
@pytest.mark.parametrize(
    "method",
    [
        {"optimizer": "sgd", "weight_decay": 0.3},
        {"optimizer": "sgd", "l1": 0.1},
        {"optimizer": "sgd", "student": 0.2},
        {"optimizer": "momentum"},
        {"optimizer": "momentum", "student": 0.2},
        {"optimizer": "adam", "student": 0.05},
        {"optimizer": "adam", "weight_decay": 0.1, "l1": 0.01},
    ],
    ids=str,
)
def test_the_steps_follow_the_equations(method, centred):
    start = random_model(19, 18, 0.3)
    rates = {"learning_rate": 0.01, "final_learning_rate": 0.01}
    run = train(DATA, Fixed(), init=start, updates=12, centred=centred, **method, **rates, **QUIET)
    expected = by_the_book(start, 12, 0.01, centred, **method)
    assert np.abs(flat(expected) - flat(start)).max() > 0.01
    assert_allclose(flat(run.model), flat(expected), atol=2e-5)


@pytest.mark.parametrize("rounded", [False, True])
def test_training_ends_where_the_student_penalty_balances_the_exact_gradient(rounded):
    rows, penalty = clustered_rows(units=6, noise=0.1), {"student": 0.02, "student_scale": 0.7}
    how = {"hidden": 2, "updates": 20_000, "batch_size": 50, "learning_rate": 0.3, "check": False}
    model = train(rows, PCD(5), rounded=rounded, centred=True, **penalty, **how).model
    pull = oracle.student_slope(model.weights, *penalty.values())
    states = oracle.all_states(6)
    chances = np.exp(oracle.log_likelihood(model, states))
    of_data = rows.T @ oracle.hidden_probabilities(model, rows) / len(rows)
    of_model = (states.T * chances) @ oracle.hidden_probabilities(model, states)
    assert np.abs(pull).max() > 0.008
    assert_allclose(of_data - of_model, -pull, atol=0.002)


def test_the_estimator_carries_its_moments_through_partial_fit():
    options = {"optimizer": "adam", "weight_decay": 0.1, "learning_rate": 0.01, "batch_size": 8}
    parts = TemperedRBM(18, random_state=0, **options)
    for _ in range(5):
        parts.partial_fit(DATA)
    run = train(DATA, PCD(1), updates=5, final_learning_rate=0.01, **QUIET | options)
    assert_array_equal(parts.components_.T, run.model.weights)


NOISE = binarize(np.full((220, 30), 0.3))
OVERFITTING = {"data": NOISE[:20], "sampler": PCD(1), "validation": NOISE[20:], "check": False}
OVERFITTING |= {"hidden": 10, "updates": 2000, "learning_rate": 0.05}


def test_validation_keeps_the_best_model_and_changes_no_step():
    run, unwatched = train(**OVERFITTING), train(**OVERFITTING | {"validation": None})
    models = [snapshot.model for snapshot in unwatched.snapshots[1:]]
    exact = [oracle.log_likelihood(model, 1.0 * NOISE[20:]).mean() for model in models]
    assert_allclose([score.log_likelihood for score in run.validation], exact, atol=1e-3)
    assert run.digest == models[np.argmax(exact)].digest != unwatched.digest
    assert run.best_update == 200 * (1 + np.argmax(exact)) and unwatched.best_update == 2000
    assert run.snapshots[-1].model.digest == unwatched.digest


def test_a_settled_model_wins_a_near_tie_and_no_more():
    settings = train(**OVERFITTING, settling=0.25, stop_after=0).settings
    for lead, kept in (0.09, 2000), (0.11, 1000):
        scores = Score(1000, lead, lead, lead), Score(1500, 0.07, 0.07, 0.07), Score(2000, 0, -1, 1)
        assert best_of(scores, settings).update == kept


def test_settling_starts_from_the_best_model():
    run = train(**OVERFITTING, settling=0.25, stop_after=1500)
    assert run.best_update < 1500 and run._latest.digest == run.digest


@pytest.mark.parametrize("settling", [0, 0.25])
def test_a_validated_run_resumes_from_its_latest_model_and_with_no_other_rows(settling, tmp_path):
    path, arguments = tmp_path / "run.h5", OVERFITTING | {"settling": settling}
    for stop in 150, 1500, 1700:
        train(**arguments, path=path, stop_after=stop)
    with pytest.raises(ValueError, match="validation="):
        train(**arguments | {"validation": NOISE[21:]}, path=path)
    resumed, whole = train(**arguments, path=path), train(**arguments)
    assert_same_run(resumed, whole)
    assert load_run(path).validation == whole.validation and load_run(path).digest == whole.digest


def test_validation_by_ais_brackets_the_exact_score():
    rows = clustered_rows(units=80)
    run = train(
        rows, "auto", hidden=20, updates=300, snapshots=0, validation=rows[::3], check=False
    )
    *_, score = (each for each in run.validation if each.update == run.best_update)
    exact = log_likelihood(run.model, rows[::3], exact_log_z(run.model)).mean()
    assert score.low < exact < score.high < score.low + 0.5


def test_a_run_is_continued_with_its_chains_and_settings(tmp_path):
    sampler = PT(3, adaptive=True)
    first = train(DATA, sampler, updates=200, learning_rate=0.2, centred=True, **QUIET)
    more = {"data": DATA, "sampler": sampler, "init": first, "updates": 50, "check": False}
    begun = train(**more, path=tmp_path / "run.h5", stop_after=0)
    assert (begun.digest, begun.round_trips) == (first.digest, 0) and first.round_trips > 0
    assert (begun.settings.learning_rate, begun.settings.centred) == (0.2, True)
    for name in "hidden", "rows", "betas", "hidden_means":
        assert_array_equal(begun._state[name], first._state[name])
    assert_same_run(train(**more, path=tmp_path / "run.h5"), train(**more))
    with pytest.raises(ValueError, match="init="):
        train(**more | {"init": train(**more)}, path=tmp_path / "run.h5")
    other = train(**more | {"sampler": PCD(1)}, stop_after=0)
    assert (other.digest, other.settings.learning_rate) == (first.digest, 0.01)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"init": random_model(5, 3)}, "5 visible units"),
        ({"init": random_model(19, 3), "hidden": 4}, "3 hidden units"),
        ({"init": "run.h5"}, "load_run"),
        ({"validation": DATA[:, :3]}, "validation has 3 columns"),
        ({"optimizer": "rmsprop"}, "optimizer must be"),
        ({"weight_decay": -1}, "weight_decay must be"),
        ({"l1": np.nan}, "l1 must be"),
        ({"student": -1}, "student must be"),
        ({"student_scale": 0}, "student_scale must be"),
    ],
)
def test_bad_arguments(options, message):
    with pytest.raises(ValueError, match=message):
        train(DATA, PCD(1), **options)

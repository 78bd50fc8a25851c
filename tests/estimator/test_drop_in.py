"""TemperedRBM against BernoulliRBM, and inside scikit-learn's tools."""

import inspect
import pickle
import re
import subprocess
import sys

import numpy as np
import oracle
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.datasets import load_digits
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import RidgeClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.neural_network import BernoulliRBM
from sklearn.pipeline import make_pipeline
from sklearn.utils import estimator_checks

from tempered_rbm import PT, PTEE
from tempered_rbm.estimator import TemperedRBM

DIGITS = load_digits()
GREY, LABELS = DIGITS.data / 16, DIGITS.target
BITS = (GREY > 0.5).astype(float)
PARAMETERS = "components_", "intercept_hidden_", "intercept_visible_"
RANDOM_UNIT = "score_samples flips a unit chosen by the row's position, as BernoulliRBM's does"
EXPECTED_FAILURES = {
    "check_methods_sample_order_invariance": RANDOM_UNIT,
    "check_methods_subset_invariance": RANDOM_UNIT,
}


def small(**parameters):
    return TemperedRBM(**{"n_components": 6, "n_iter": 2, "random_state": 0} | parameters)


def exact_score(rbm, rows):
    model = oracle.Model(rbm.components_.T, rbm.intercept_visible_, rbm.intercept_hidden_)
    return oracle.log_likelihood(model, rows).mean()


@pytest.mark.filterwarnings("ignore:X has values")
@estimator_checks.parametrize_with_checks(
    [small(), small(sampler=PTEE(3, 2), centred=True)],
    expected_failed_checks=lambda _: EXPECTED_FAILURES,
)
def test_estimator_checks(estimator, check):
    check(estimator)


@pytest.mark.filterwarnings("ignore:X has values", "ignore:X .* feature names")
@pytest.mark.parametrize(
    "check",
    [
        "check_dataframe_column_names_consistency",
        "check_transformer_get_feature_names_out",
        "check_transformer_get_feature_names_out_pandas",
        "check_get_feature_names_out_error",
        "check_set_output_transform_pandas",
    ],
)
def test_checks_of_column_names(check):
    getattr(estimator_checks, check)("TemperedRBM", small())


@pytest.mark.parametrize("method", ["transform", "log_likelihood"])
def test_rows_are_independent_in_the_methods_that_the_failing_checks_hide(method):
    apply, rows = getattr(small().fit(BITS), method), [7, 3, 11]
    assert_allclose(apply(BITS[rows]), apply(BITS)[rows])


def test_parameters_have_the_same_order_kind_and_default():
    def described(kind):
        return [(p.name, p.kind, p.default) for p in inspect.signature(kind).parameters.values()]

    theirs = described(BernoulliRBM)
    assert described(TemperedRBM)[: len(theirs)] == theirs


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_assigned_parameters_give_the_same_answers(form):
    theirs, ours = BernoulliRBM(8, n_iter=2, random_state=3).fit(GREY), TemperedRBM(random_state=3)
    for name in PARAMETERS:
        setattr(ours, name, getattr(theirs, name))
    rows = form(GREY[:200])
    assert_allclose(ours.transform(rows), theirs.transform(rows))
    assert_allclose(ours.score_samples(rows), theirs.score_samples(rows), rtol=1e-9, atol=1e-9)
    for state in rows, rows, GREY[0]:
        assert_array_equal(ours.gibbs(state), theirs.gibbs(state), strict=True)
    assert list(ours.get_feature_names_out()) == [f"temperedrbm{i}" for i in range(8)]


def by_fit(rbm):
    return rbm.fit(BITS)


def by_partial_fit(rbm):
    for batch in np.split(BITS[np.random.default_rng(0).integers(len(BITS), size=4000)], 400):
        rbm.partial_fit(batch)
    return rbm


@pytest.mark.parametrize("learn", [by_fit, by_partial_fit])
def test_learns_as_well_as_bernoulli_rbm(learn):
    def mean_score(kind):
        fitted = (learn(kind(12, learning_rate=0.05, random_state=seed)) for seed in range(4))
        return np.mean([exact_score(rbm, BITS) for rbm in fitted])

    # Both gain about 20 nats. Being much better would mean that a parameter had another meaning.
    assert mean_score(TemperedRBM) == pytest.approx(mean_score(BernoulliRBM), abs=0.5)


def test_features_of_grey_images_classify_as_well():
    def accuracy(kind, seed):
        pipeline = make_pipeline(kind(64, random_state=seed), RidgeClassifier())
        return pipeline.fit(GREY[:1200], LABELS[:1200]).score(GREY[1200:], LABELS[1200:])

    ours, theirs = (
        np.mean([accuracy(kind, seed) for seed in range(3)]) for kind in (TemperedRBM, BernoulliRBM)
    )
    assert ours > theirs - 0.02 > 0.8


@pytest.mark.parametrize("method", ["fit", "partial_fit"])
@pytest.mark.parametrize(
    "form",
    [
        sparse.csr_matrix,
        sparse.csc_array,
        sparse.lil_array,
        lambda rows: sparse.coo_array(rows.astype(bool)),
        pd.DataFrame,
        lambda rows: pd.DataFrame(rows).astype({0: bool, 1: "Int64"}).add_prefix("pixel"),
        np.ndarray.tolist,
        np.asfortranarray,
        lambda rows: rows.astype(bool),
        lambda rows: rows.astype(np.uint8),
    ],
)
def test_every_form_of_input_gives_the_same_model(form, method):
    rows = BITS[:40]
    plain, other = getattr(small(), method)(rows), getattr(small(), method)(form(rows))
    assert_array_equal(other.components_, plain.components_, strict=True)
    for use in "transform", "score_samples", "log_likelihood", "gibbs":
        assert_allclose(getattr(other, use)(form(rows)), getattr(plain, use)(rows), err_msg=use)


@pytest.mark.parametrize("method", ["fit", "partial_fit"])
def test_float32_is_preserved(method):
    rows = GREY[:40].astype(np.float32)
    rbm = getattr(small(), method)(rows).partial_fit(GREY[:3])
    arrays = [rbm.transform(rows), rbm.h_samples_, *(getattr(rbm, name) for name in PARAMETERS)]
    assert {array.dtype for array in arrays} == {np.dtype(np.float32)}


@pytest.mark.filterwarnings("error")
def test_gibbs_takes_back_its_own_output_after_a_data_frame():
    frame = pd.DataFrame(BITS[:20]).add_prefix("pixel")
    rbm = small().fit(frame)
    assert rbm.gibbs(rbm.gibbs(frame)).shape == frame.shape
    with pytest.raises(ValueError, match="same order"):
        rbm.gibbs(frame.iloc[:, ::-1])
    with pytest.raises(ValueError, match="3 columns, but the model has 64"):
        rbm.gibbs([0, 1, 0])


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
@pytest.mark.parametrize(
    "method", ["fit", "partial_fit", "transform", "gibbs", "score_samples", "log_likelihood"]
)
def test_values_outside_the_unit_interval_are_clipped_with_a_warning(method, form):
    def result(rows):
        found = getattr(small().fit(BITS[:20]), method)(rows)
        return getattr(found, "components_", found)

    raw = GREY[:20] * 3 - 1
    given = form(raw)
    with pytest.warns(UserWarning, match="from -1 to 2; .* clipped") as caught:
        assert_allclose(result(given), result(raw.clip(0, 1)))
    assert len(caught) == 1
    assert abs(given - form(raw)).max() == 0


@pytest.mark.filterwarnings("error")
def test_a_scalers_rounding_draws_no_warning():
    assert_array_equal(
        small().fit(BITS * (1 + 1e-15)).components_, small().fit(BITS).components_, strict=True
    )


def test_random_state_takes_a_generator_or_none():
    def weights(state):
        return small(random_state=state).fit(BITS[:20]).components_

    shared = np.random.RandomState(1)
    assert_array_equal(weights(shared), weights(np.random.RandomState(1)))
    assert (weights(shared) != weights(shared)).any()
    assert (weights(None) != weights(None)).any()


def test_verbose_reports_each_pass_and_changes_nothing(capsys):
    quiet, loud = small().fit(BITS), small(verbose=True).fit(BITS)
    line = r"\[TemperedRBM\] Iteration (\d), pseudo-likelihood = (\S+), time = [\d.]+s"
    found = [re.fullmatch(line, text).groups() for text in capsys.readouterr().out.splitlines()]
    assert [number for number, _ in found] == ["1", "2"]
    assert found[1][1] == f"{quiet.score_samples(BITS).mean():.2f}"
    assert_array_equal(loud.components_, quiet.components_)


def test_grid_search_maximises_the_likelihood_over_samplers_and_their_options():
    grid = [
        {"sampler": [None, "cd"], "learning_rate": [1e-6]},
        {"sampler": [PT(adaptive=True)], "sampler__chains": [3], "learning_rate": [1e-6, 0.1]},
    ]
    search = GridSearchCV(small(), grid, cv=2, error_score="raise").fit(BITS[:400])
    best = pickle.loads(pickle.dumps(search.best_estimator_))
    assert (best.sampler, best.learning_rate) == (PT(3, adaptive=True), 0.1)
    assert best.score(BITS) == pytest.approx(exact_score(best, BITS))


def test_sampler_options_are_set_through_a_pipeline():
    pipeline = make_pipeline(small(sampler="ptee")).set_params(temperedrbm__sampler__rings=3)
    assert pipeline[0].sampler == PTEE(rings=3)
    with pytest.raises(ValueError, match="option of PCD must be one of steps, not 'rings'"):
        small().set_params(sampler__rings=3)


@pytest.mark.parametrize("method", ["fit", "partial_fit"])
@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("n_components", 0),
        ("n_components", 2.5),
        ("learning_rate", 0),
        ("learning_rate", np.nan),
        ("batch_size", 0),
        ("n_iter", -1),
        ("verbose", "yes"),
        ("random_state", -1),
        ("sampler", "gibbs"),
        ("sampler", PT),
        ("centred", "no"),
    ],
)
def test_a_bad_parameter_is_named(name, value, method):
    with pytest.raises(ValueError, match=f"^{name} must"):
        getattr(small(**{name: value}), method)(BITS[:5])


@pytest.mark.parametrize("method", ["transform", "gibbs", "score_samples", "score"])
def test_a_failed_first_fit_leaves_it_unfitted(method):
    rbm = small(learning_rate=1e9)
    with pytest.raises(FloatingPointError, match="lower the learning rate"):
        rbm.fit(BITS)
    with pytest.raises(NotFittedError):
        getattr(rbm, method)(BITS)


def test_without_scikit_learn_the_error_names_the_extra():
    code = "import sys; sys.modules['sklearn'] = None; import tempered_rbm.estimator"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert re.match(r"ImportError: .*tempered-rbm\[sklearn\]", done.stderr.splitlines()[-1])

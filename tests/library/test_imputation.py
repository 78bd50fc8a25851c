"""Filled gaps and samples around fixed units, against enumeration where Gibbs steps are stuck."""

import numpy as np
import oracle
import pytest
from library.support import clustered_rows, patterns, random_model
from numpy.testing import assert_allclose, assert_array_equal

from tempered_rbm import PCD, impute, sample, train
from tempered_rbm.annealing import imputation

pytestmark = pytest.mark.filterwarnings("error")
UNITS = 120


@pytest.fixture(scope="module")
def run():
    return train(clustered_rows((0.75, 0.2, 0.05), UNITS, 600), "auto", hidden=8, updates=2000)


def rows_with_gaps():
    """From no known cell to many; the second row's fit the two larger clusters alike."""
    first, second, third = 1.0 * patterns(3, UNITS)
    columns = np.arange(UNITS)
    known = [columns < 0, (first == second) & (columns < 30), columns < 3, columns % 2 == 0]
    return np.where(known, [first, first, third, third], np.nan)


def exactly(model, row):
    gaps, h = np.isnan(row), oracle.all_states(model.hidden)
    rest = oracle.Model(
        model.weights[gaps].T,
        model.hidden_bias + row[~gaps] @ model.weights[~gaps],
        model.visible_bias[gaps],
    )
    chances = np.exp(oracle.log_likelihood(rest, h))
    return np.where(gaps, chances @ oracle.visible_probabilities(model, h), row)


def test_enumeration_is_the_sum_over_the_gaps():
    model, row = random_model(5, 9), np.array([1, np.nan, 0, np.nan, np.nan])
    states = oracle.all_states(5)
    chances = np.exp(oracle.log_likelihood(model, states)) * (states[:, [0, 2]] == [1, 0]).all(1)
    rows = np.tile(row, (5000, 1))  # so many that the states come in several blocks
    assert_allclose(impute(model, rows)[-1], chances @ states / chances.sum())


@pytest.mark.parametrize(("terms", "tolerance"), [(2**27, 1e-4), (0, 0.08)], ids=["exact", "ais"])
def test_gaps_are_filled_across_separate_modes(run, terms, tolerance, monkeypatch):
    monkeypatch.setattr(imputation, "_EXACT_TERMS", terms)
    rows = np.r_[np.tile(rows_with_gaps(), (3, 1)), patterns(1, UNITS)]
    found, known = impute(run, rows), ~np.isnan(rows)
    assert_allclose(
        found,
        [exactly(run.model, row) if np.isnan(row).any() else row for row in rows],
        atol=tolerance,
    )
    assert_array_equal(found[known], rows[known])


@pytest.mark.parametrize(("terms", "tolerance"), [(2**27, 1e-9), (0, 0.08)], ids=["exact", "ais"])
def test_a_few_gaps_of_a_model_with_many_hidden_units(terms, tolerance, monkeypatch):
    monkeypatch.setattr(imputation, "_EXACT_TERMS", terms)
    monkeypatch.setattr(imputation, "fit_reference", None)  # no row needs a search for its modes
    model, states = random_model(11, 40, 0.4), oracle.all_states(11)
    random = np.random.default_rng(0)
    rows = np.where(random.random((12, 11)) < np.linspace(0.2, 1, 12)[:, None], np.nan, states[:12])
    fits = ((states == rows[:, None]) | np.isnan(rows[:, None])).all(axis=2)
    chances = fits * np.exp(-model.free_energy(states))
    assert_allclose(impute(model, rows), chances @ states / chances.sum(1)[:, None], atol=tolerance)


def test_annealing_that_cannot_tell_warns(monkeypatch):
    for name, value in {"_EXACT_TERMS": 0, "_STEPS": 1, "_ROUNDS": 1}.items():
        monkeypatch.setattr(imputation, name, value)
    model, rows, unsure = random_model(200, 100, 0.3), [[1] * 200, [1] * 50 + [np.nan] * 150], []
    with pytest.warns(
        UserWarning, match="1 of 2 rows are not to be trusted.* from 0, they are: 1$"
    ):
        impute(model, rows, unsure=unsure)
    assert unsure == [1]


def test_samples_hold_the_given_units_and_reach_the_modes_that_gibbs_steps_miss(run):
    row = rows_with_gaps()[1]
    rows, known, expected = (
        sample(run, "auto", 3000, given=row),
        ~np.isnan(row),
        exactly(run.model, row),
    )
    assert (rows[:, known] == row[known]).all()
    assert_allclose(rows.mean(axis=0), expected, atol=0.06)
    assert np.abs(sample(run, PCD(1), 1000, given=row).mean(axis=0) - expected).max() > 0.12
    assert_array_equal(sample(run, "auto", 2, given=rows[0]), rows[[0, 0]])


def test_only_bits_and_gaps_are_taken(run):
    masked = np.ma.masked_invalid(rows_with_gaps())
    assert_array_equal(impute(run, masked), impute(run, rows_with_gaps()))
    with pytest.raises(ValueError, match=r"data\[0, 0\] is 0.5"):
        impute(run, np.full((1, UNITS), 0.5))
    with pytest.raises(ValueError, match="one row"):
        sample(run, "auto", 1, given=rows_with_gaps())
    with pytest.raises(ValueError, match="every cell of the data is a gap"):
        train(rows_with_gaps() * np.nan, "auto")

"""The check is silent about a model's own exact samples, and speaks of data that differ."""

import dataclasses
import json

import h5py
import numpy as np
import oracle
import pytest
from library.support import clustered_rows, random_model

from tempered_rbm import CD, RBM, load_run, train
from tempered_rbm.auto.check import check_fit
from tempered_rbm.auto.statistics import Samples, compared
from tempered_rbm.data.dataset import Dataset
from tempered_rbm.runs.advice import FitCheck, fit_advice
from tempered_rbm.runs.file import save_run


def exact_rows(model, count, seed=0):
    rng, h = np.random.default_rng(seed), oracle.all_states(model.hidden)
    mirrored = oracle.Model(model.weights.T, model.hidden_bias, model.visible_bias)
    chosen = rng.choice(len(h), count, p=np.exp(oracle.log_likelihood(mirrored, h)))
    return rng.random((count, model.visible)) < model.visible_probabilities(h[chosen])


def centred_model(visible, hidden, scale, seed=0):
    weights = random_model(visible, hidden, scale, seed).weights
    return RBM(weights, -weights.sum(axis=1) / 2, -weights.sum(axis=0) / 2)


@pytest.mark.parametrize(("rows", "scale"), [(30, 1.0), (300, 0.3), (300, 2.0), (2000, 1.0)])
def test_a_model_matches_its_own_rows(rows, scale):
    for seed in range(1, 4):  # each check has a false alarm about once in 200
        model = centred_model(60, 8, scale, seed)
        check = check_fit(model, Dataset(exact_rows(model, rows, seed)), 0).check
        assert check.conclusive and check.mismatches == []


def test_a_wrong_frequency_is_named():
    model = centred_model(60, 8, 0.5)
    rows = exact_rows(model, 2000)
    rows[:600, 6] = 1  # from 0.5 to 0.65
    check = check_fit(model, Dataset(rows), 0).check
    assert (check.statistics[0].columns, check.effective_sample_size > 300) == ((6,), True)
    finding, remedy = fit_advice(check, ())
    assert "frequency of column 7 is 0.6" in finding and "higher effort" in remedy
    assert "more updates" in fit_advice(check, ("updates", "hidden"))[-1]
    assert "more rows" in fit_advice(check, (), short_of_rows=True)[-1]


def ring(correlation, seed, count=2000, units=200):
    """An Ising chain, whose neighbours have this correlation."""
    flips = np.random.default_rng(seed).random((count, units)) < (1 - correlation) / 2
    flips[::2, 0], flips[1::2, 0] = 0, 1
    return (flips.cumsum(axis=1) % 2).astype(np.uint8)


def differing(samples, rows):
    side = Samples(samples, np.full(len(samples), 1 / len(samples)), len(samples))
    return [each.name for each in compared(side, Dataset(rows), rows) if each.differs]


def test_a_wrong_energy_shows_though_no_single_pair_does():
    assert differing(ring(0.68, 1, 500), ring(0.73, 0)) == ["strength"]
    assert differing(ring(0.73, 1, 500), ring(0.73, 0)) == []


def test_rows_with_a_fixed_number_of_ones_are_told_from_independent_units():
    rng = np.random.default_rng(0)
    rows = rng.permuted(np.tile(np.arange(100) < 30, (1000, 1)), axis=1).astype(np.uint8)
    assert differing((rng.random((1000, 100)) < 0.3).astype(np.uint8), rows) == ["spread"]


@pytest.mark.parametrize("samples", [100, 500, 2000])
def test_chance_alone_does_not_fault_hundreds_of_clusters(samples):
    rng = np.random.default_rng(0)
    data = rng.dirichlet(np.full(300, 2.0))
    for _ in range(50):
        model = np.append(rng.multinomial(samples, data) / samples, 0)
        errors = np.sqrt(model * (1 - model) / samples)
        assert FitCheck(data, model, errors, 1.0, samples).mismatches == []
    half = np.append(np.where(np.arange(300) < 30, 0.5 / 30, 0.5 * data / data[30:].sum()), 0)
    assert FitCheck(data, half, np.sqrt(half / 2000), 1.0, 2000).mismatches


@pytest.mark.parametrize(("error", "matches"), [(0.04, True), (0.06, False)])
def test_a_share_or_a_frequency_may_be_off_by_a_twentieth(error, matches):
    check = FitCheck((0.5, 0.5), (0.5 + error, 0.5 - error, 0), (0.005, 0.005, 0), 1.0, 10_000)
    assert (check.mismatches == []) == matches
    rows, samples = (np.arange(10_000)[:, None] < 10_000 * on for on in (0.5, 0.5 + error))
    assert ("frequency" not in differing(samples, rows)) == matches


def test_copies_are_counted_among_samples_and_held_out_rows():
    model, states = random_model(6, 3), oracle.all_states(6)
    trained, held_out = Dataset(states[:20].repeat(3, axis=0)), Dataset(states[15:35])
    check = check_fit(model, trained, 0, split=(trained, held_out)).check
    exact = np.exp(oracle.log_likelihood(model, states[:20])).sum()
    assert (check.copies, check.held_out_copies) == (pytest.approx(exact, abs=0.04), 0.25)


@pytest.mark.filterwarnings("ignore")
def test_a_check_of_version_2_opens_whole(tmp_path):
    run = train(clustered_rows(), CD(), hidden=2, updates=5)
    save_run(run, tmp_path / "run.h5")
    assert load_run(tmp_path / "run.h5")._check == run._check
    old = dict(list(dataclasses.asdict(run._check).items())[:5])
    with h5py.File(tmp_path / "run.h5", "r+") as file:
        file.attrs.update(format_version=2, check=json.dumps(old))
    assert load_run(tmp_path / "run.h5")._check == FitCheck(**old)
